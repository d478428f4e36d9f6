import { basename, join } from 'node:path';
import { known } from '../../snapshot/reading';
import type { PythonEnvironment } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { textOrEmpty } from '../files';
import { type Distribution, isModule, isNativeFile, sizesByPath, wheelsIn } from '../python/distributions';
import { filesOf } from '../python/package-files';
import { type Requirement, requirementsOf } from '../python/requirements';
import { cachedExtensions, eggsIn, foldersAddedTo, loosePackagesIn } from '../python/source-installs';
import { folderList } from '../variables';

export interface NativeFile {
  path: string;
  /** As recorded at installation. */
  size: number | undefined;
}

export interface Package extends Distribution {
  nativeFiles: NativeFile[];
  /** The Python files at the top of its folders, where a package loads its libraries. */
  topSources: string[];
  /** False for a package that only holds libraries for others, as NVIDIA's do. */
  isImportable: boolean;
  /** It has C, C++ or CUDA files, which it may compile at first use. `cuda` if the path of one speaks of CUDA. */
  sources?: 'cuda' | 'other';
  /** The copies of ptxas that it brings, from its root. */
  assemblers: string[];
  requirements: Requirement[];
}

const maxTopSources = 100;
const topSource = /^[^/]+(?:\/(?:_ext[^/]*|version|\w*setup))?(?:\/[^/]+)?\.py$/;
const source = /\.(?:cu|c|cc|cpp|cuh|hpp)$|\/nvvm\.py$/;
const nativeModule = /\.(?:cpython-[\w-]+|abi3)\.so$|\.pyd$|^(?!lib)\w+\.so$/;
/** An environment has a hundred thousand files, and this one pattern sets most of them aside. */
const notable = /\.(?:so|pyd|dll|c|hpp)|\/nvvm\.|\/bin\/ptxas/;

/** Adds to `claimed` the paths of the package's top folders and files. */
function readPackage(host: HostContext, wheel: Distribution, claimed: Set<string>): Package {
  const { root, files } = filesOf(host, wheel);
  let folder: string | undefined;
  for (const { path } of files) {
    // Most files are in the same top folder as the one before.
    if (folder && path.startsWith(folder)) continue;
    const [top = ''] = path.split('/', 1);
    claimed.add(join(root, top));
    folder = `${top}/`;
  }
  const others = files.filter(({ path }) => notable.test(path));
  const paths = others.map(({ path }) => path);
  const native = others.filter(({ path }) => isNativeFile(path));
  const sources = paths.filter((path) => source.test(path));
  return {
    ...wheel,
    sourceFolder: root === wheel.root ? wheel.sourceFolder : root,
    nativeFiles: [...sizesByPath(native)].map(([path, size]) => ({ path: join(root, path), size })),
    topSources: files
      .filter(({ path, size }) => size !== 0 && topSource.test(path))
      .slice(0, maxTopSources)
      .map(({ path }) => join(root, path)),
    isImportable: files.some(isModule) || native.some(({ path }) => nativeModule.test(path)),
    ...(sources.length > 0 && { sources: sources.some((path) => /cuda|nvidia|\.cu$/.test(path)) ? 'cuda' : 'other' }),
    assemblers: paths.filter((path) => /\/bin\/ptxas[\w-]*(?:\.exe)?$/.test(path)).slice(0, 4),
    requirements: requirementsOf(host, wheel),
  };
}

function addTo<T>(sets: Map<string, Set<T>>, key: string, value: T): void {
  sets.set(key, (sets.get(key) ?? new Set<T>()).add(value));
}

/** The distributions of one Python environment, and how they refer to each other. */
export class InstalledPackages {
  /** In import order. A name can come twice, from two site folders. */
  readonly all: Package[];
  /** The first of each name, which is the one that Python imports. */
  readonly byName = new Map<string, Package>();
  private readonly claims = new Map<string, Package[]>();
  private readonly holders = new Map<string, Set<Package>>();
  private readonly dependents = new Map<string, Set<string>>();

  constructor(host: HostContext, python: PythonEnvironment) {
    const sites = python.sitePackages;
    const added = [...folderList(host, 'PYTHONPATH'), ...sites.flatMap((site) => foldersAddedTo(host, site))];
    const others = [...new Set(added)].filter((folder) => !sites.includes(folder));
    const claimed = new Set<string>();
    const read = (wheel: Distribution) => readPackage(host, wheel, claimed);
    const recorded = [
      ...sites.flatMap((site) => wheelsIn(host, site)),
      ...others.flatMap((folder) => eggsIn(host, folder)),
    ].map(read);
    const torch = recorded.find(({ name }) => name === 'torch');
    const cuda =
      torch && /^cuda\b.*= *['"]([\d.]+)/m.exec(textOrEmpty(host, join(torch.root, 'torch/version.py')))?.[1];
    const cached = cuda ? cachedExtensions(host, known(python.version) ?? '', cuda) : [];
    this.all = [
      ...recorded,
      ...[...sites, ...others].flatMap((folder) => loosePackagesIn(host, folder, claimed)).map(read),
      ...cached.map(read),
    ];
    for (const each of this.all) {
      if (!this.byName.has(each.name)) this.byName.set(each.name, each);
      for (const { path } of each.nativeFiles) {
        this.claims.set(path, [...this.ownersOf(path), each]);
        addTo(this.holders, basename(path), each);
      }
    }
    for (const { name: dependent, requirements } of this.byName.values())
      for (const { name, condition } of requirements)
        if (condition !== 'extra' && name !== dependent) addTo(this.dependents, name, dependent);
  }

  /** More than one where packages have overwritten each other's file. */
  ownersOf(path: string): Package[] {
    return this.claims.get(path) ?? [];
  }

  /** The packages that have a native file of this name, in any folder. */
  holdersOf(fileName: string): Package[] {
    return [...(this.holders.get(fileName) ?? [])];
  }

  /** The package itself, and all that it requires, directly or not. An extra counts if it is installed. */
  withRequired(start: Package): Package[] {
    const reached = new Set([start]);
    for (const each of reached) {
      const wanted = each.requirements.filter(
        ({ condition }) => condition !== 'extra' || each === start || !each.isImportable,
      );
      for (const required of wanted.flatMap(({ name }) => this.byName.get(name) ?? [])) reached.add(required);
    }
    return [...reached];
  }

  /** The names of the installed packages that cannot do without this one. */
  dependentsOf({ name }: Package): string[] {
    return [...(this.dependents.get(name) ?? [])];
  }
}

export const fileNamed = ({ nativeFiles }: Pick<Package, 'nativeFiles'>, name: string) =>
  nativeFiles.find(({ path }) => basename(path) === name);

/** The text of the file in which a package's build notes its version and options. */
export function versionSourceOf(host: HostContext, { topSources }: Package): string {
  const path = topSources.find((each) => /\/_?version(?:\/__init__)?\.py$/.test(each));
  return path ? textOrEmpty(host, path) : '';
}
