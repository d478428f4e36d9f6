import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { known } from '../../snapshot/reading';
import type { HostContext } from '../context';
import { inspect, namesIn, textOrEmpty } from '../files';
import { type Distribution, type InstalledFile, isNativeFile, recordedFiles } from './distributions';

/** A walk stops here. A source tree can hold anything. */
const limits = { entries: 20_000, depth: 6 };

/** What a source tree keeps beside its modules. A library in one of these still counts if a module links to it. */
const aside = /^(?:\..*|__pycache__|node_modules|(?:third|3rd)[-_]?party|(?:lib|temp)\.linux-.*)$/;

/** The folder of the sources of a package that was installed with `pip install -e`. */
function editableSources(host: HostContext, { metadata }: Distribution): string | undefined {
  const origin = textOrEmpty(host, join(metadata, 'direct_url.json'));
  const url = /"editable": *true/.test(origin) ? /"url": *"(file:\/\/\/[^"]*)"/.exec(origin)?.[1] : undefined;
  return url && known(inspect(host, metadata, () => fileURLToPath(url)));
}

function walk(host: HostContext, root: string, tops: string[]): InstalledFile[] {
  const files: InstalledFile[] = [];
  const isOfPackage = (name: string) => tops.includes(name.replace(/\..*/, ''));
  for (const name of namesIn(host, root)) if (isOfPackage(name) && isNativeFile(name)) files.push({ path: name });
  const folders = [...tops];
  for (const folder of folders) {
    const entries = known(inspect(host, join(root, folder), (path) => readdirSync(path, { withFileTypes: true })));
    for (const entry of entries ?? []) {
      if (files.length + folders.length > limits.entries) return files;
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) files.push({ path });
      else if (!aside.test(entry.name) && path.split('/').length < limits.depth) folders.push(path);
    }
  }
  return files;
}

/** A package's files, relative to `root`. Without a list of them, as after `setup.py install`, its folders are walked. */
export function filesOf(host: HostContext, wheel: Distribution): { root: string; files: InstalledFile[] } {
  const files = recordedFiles(host, wheel);
  const origin = `${wheel.metadata.slice(wheel.root.length + 1)}/direct_url.json`;
  const sources = files.some(({ path }) => path === origin) ? editableSources(host, wheel) : undefined;
  if (files.length > 0 && !sources) return { root: wheel.root, files };
  const listed = textOrEmpty(host, join(wheel.metadata, 'top_level.txt')).match(/^\w+(?=\r?$)/gm) ?? [];
  const tops = [...new Set([...listed, wheel.top ?? wheel.name.replaceAll('-', '_')])];
  const holdsPackage = (folder: string) => namesIn(host, folder).some((name) => tops.includes(name));
  const root = sources ? ([join(sources, 'src'), join(sources, 'python')].find(holdsPackage) ?? sources) : wheel.root;
  return { root, files: walk(host, root, tops) };
}
