import { dirname, join, relative, sep } from 'node:path';
import type { HostContext } from '../context';
import {
  condaFiles,
  condaPackages,
  type Distribution,
  recordedFiles,
  sizesByPath,
  wheelsIn,
} from '../python/distributions';
import { componentOf, type LibraryRow } from './catalogue';
import type { Entry } from './entry';

/** How far below a conda prefix a library can be: `targets/x86_64-linux/lib/stubs`. */
const maxCondaDepth = 5;
/** Conda packages that hold libraries other than their namesake. */
const condaBundles = /^(cudatoolkit|cuda-(compat|driver|nvml)\b)/;

/** Finds the package that installed a file, in any environment. It reads only the file lists that could name it. */
export class Owners {
  private readonly packages = new Map<string, Distribution[]>();
  private readonly files = new Map<Distribution, Map<string, number | undefined>>();

  constructor(private readonly host: HostContext) {}

  of(row: LibraryRow, entry: Entry): Distribution | undefined {
    // An installer that links from a cache leaves the records beside the link.
    return this.wheel(entry.realPath, entry) ?? this.wheel(entry.path, entry) ?? this.condaPackage(row, entry);
  }

  private wheel(path: string, entry: Entry): Distribution | undefined {
    const site = /^.*[/\\](?:site|dist)-packages(?=[/\\])|^.*(?=[/\\]nvidia[/\\]\w+[/\\](?:lib|bin)[/\\])/.exec(
      path,
    )?.[0];
    if (!site) return undefined;
    const file = relative(site, path).replaceAll(sep, '/');
    const family = file.toLowerCase().replace(/[/_.].*/, '');
    const candidates = this.packagesIn(site, wheelsIn).filter(({ name }) => name.includes(family));
    const claims = candidates.filter((wheel) => this.filesOf(wheel, recordedFiles).has(file));
    // The wheels for two CUDA majors can write one path, and the last one installed wins.
    const bySize = claims.filter((wheel) => this.filesOf(wheel, recordedFiles).get(file) === entry.size);
    const owners = claims.length > 1 ? bySize : claims;
    return owners.length === 1 ? owners[0] : undefined;
  }

  private condaPackage(row: LibraryRow, entry: Entry): Distribution | undefined {
    const couldOwn = ({ name }: Distribution) =>
      condaBundles.test(name) || row.components?.some((component) => componentOf(name).startsWith(component));
    let prefix = dirname(entry.realPath);
    for (let depth = 0; depth < maxCondaDepth; depth++) {
      prefix = dirname(prefix);
      const file = relative(prefix, entry.realPath).replaceAll(sep, '/');
      const candidates = this.packagesIn(prefix, condaPackages).filter(couldOwn);
      const owner = candidates.find((candidate) => this.filesOf(candidate, condaFiles).has(file));
      if (owner) return owner;
    }
    return undefined;
  }

  private packagesIn(folder: string, list: typeof wheelsIn): Distribution[] {
    const key = join(folder, list === wheelsIn ? '' : 'conda-meta');
    const packages = this.packages.get(key) ?? list(this.host, folder);
    this.packages.set(key, packages);
    return packages;
  }

  private filesOf(owner: Distribution, read: typeof recordedFiles): Map<string, number | undefined> {
    const files = this.files.get(owner) ?? sizesByPath(read(this.host, owner));
    this.files.set(owner, files);
    return files;
  }
}
