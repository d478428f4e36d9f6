import { join } from 'node:path';
import type { HostContext } from '../context';
import { namesIn, textOrEmpty } from '../files';

/** An installed wheel or conda package. */
export interface Distribution {
  /** A wheel's name is normalised as pip does: `nvidia-cublas-cu12`. */
  name: string;
  version: string;
  /** The site-packages folder or conda prefix that its files are relative to. */
  root: string;
  /** Its dist-info or egg-info folder, or its file in conda-meta. */
  metadata: string;
  /** The name that it is imported by, for a package without metadata. */
  top?: string;
  /** Given for a package that was built here from its sources, and so may be on no index. */
  sourceFolder?: string | undefined;
}

export interface InstalledFile {
  /** With `/` on every platform. */
  path: string;
  /** As recorded at installation. */
  size?: number | undefined;
}

const maxListBytes = 16 * 1024 * 1024;
/** A line with a hash takes some 80 bytes, so a real list reaches the limit on bytes first. */
const maxListedFiles = 250_000;

export const normalizedName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

export const isNativeFile = (file: string) => /\.(?:so(?:\.\d+)*|pyd|dll)$/.test(file);

/** An empty file only marks a folder as a package. */
export const isModule = ({ path, size }: InstalledFile) => size !== 0 && /\.py$/.test(path);

/** Listing the wheels opens no file: the names and versions are in the folders' names. */
export function wheelsIn(host: HostContext, sitePackages: string): Distribution[] {
  return namesIn(host, sitePackages).flatMap((folder) => {
    // pip renames what it is removing to `~ame`, and an interrupted run leaves that behind.
    const [, name, version] = /^([a-z0-9].*?)-(\d[^-]*?)(?:\.dist-info|(?:-py[\d.]+)?\.egg-info)$/i.exec(folder) ?? [];
    if (!name || !version) return [];
    return [{ name: normalizedName(name), version, root: sitePackages, metadata: join(sitePackages, folder) }];
  });
}

export function recordedFiles(host: HostContext, wheel: Distribution): InstalledFile[] {
  const record = textOrEmpty(host, join(wheel.metadata, 'RECORD'), maxListBytes);
  const files: InstalledFile[] = [];
  for (const line of record.split('\n', maxListedFiles)) {
    // Of path, hash and size, only the path can hold a comma, and then it is quoted.
    const sizeAt = line.lastIndexOf(',');
    const hashAt = line.lastIndexOf(',', sizeAt - 1);
    if (hashAt <= 0) continue;
    const path = line[0] === '"' ? line.slice(1, hashAt - 1).replaceAll('""', '"') : line.slice(0, hashAt);
    const size = Number.parseInt(line.slice(sizeAt + 1), 10);
    files.push({ path, size: Number.isNaN(size) ? undefined : size });
  }
  return files;
}

export const sizesByPath = (files: InstalledFile[]) => new Map(files.map(({ path, size }) => [path, size]));

export function condaPackages(host: HostContext, prefix: string): Distribution[] {
  const folder = join(prefix, 'conda-meta');
  return namesIn(host, folder).flatMap((file) => {
    const [, name, version] = /^(.+)-([^-]+)-[^-]+\.json$/.exec(file) ?? [];
    return name && version ? [{ name, version, root: prefix, metadata: join(folder, file) }] : [];
  });
}

export function condaFiles(host: HostContext, condaPackage: Distribution): InstalledFile[] {
  try {
    const files: unknown[] = JSON.parse(textOrEmpty(host, condaPackage.metadata, maxListBytes)).files;
    return files.slice(0, maxListedFiles).map((path) => ({ path: String(path).replaceAll('\\', '/') }));
  } catch {
    return [];
  }
}
