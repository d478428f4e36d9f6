import { basename, join } from 'node:path';
import { satisfies, valid, validRange } from '@renovatebot/pep440';
import { isNamedForCpu } from '../../snapshot/cuda-libraries';
import { maxPackages } from '../../snapshot/format';
import { known, type Reading, unavailable } from '../../snapshot/reading';
import type { InstalledPackage } from '../../snapshot/schema';
import { majorOf, releaseOf } from '../../snapshot/version';
import { textOrEmpty } from '../files';
import type { Entry } from '../libraries/entry';
import { installerOf } from '../python/installer';
import { rivalryAmong } from '../python/rivalry';
import { unstatedRequirementsOf } from '../python/unstated-requirements';
import type { Examiner } from './examiner';
import { type Base, ExtensionReader } from './extension';
import { bindingsBeyondDriver } from './from-python';
import { type Package, versionSourceOf } from './installed';
import { saysItLacksCuda, tellsWhetherItHasCuda } from './strings';
import { cpuBackend, isMarkedForGpu, otherBackend, TieFinder, type Ties } from './ties';

interface Survey {
  /** The framework that the package is a part of. */
  framework: string | undefined;
  files: (Entry & Ties)[];
  usesCuda: boolean;
}

const isCutShort = (defect: { kind: string } | undefined) => defect?.kind === 'truncated' || defect?.kind === 'empty';

class PackageReader {
  private readonly ties: TieFinder;
  private readonly surveys = new Map<Package, Survey>();

  constructor(
    private readonly examiner: Examiner,
    private readonly frameworks: Map<string, Base>,
  ) {
    this.ties = new TieFinder(examiner);
  }

  read(own: Package, compiles: (own: Package) => boolean): InstalledPackage | undefined {
    const { host, python, installed } = this.examiner;
    const { framework, files, usesCuda } = this.survey(own);
    // A package with a part for each of several frameworks loads only those of the installed ones.
    const servesInstalled = (file: Ties) => file.frameworks.some((name) => this.frameworks.has(name));
    const hasPartInUse = files.some(servesInstalled);
    const withTies = files.filter((file) =>
      file.frameworks.length > 0 ? !hasPartInUse || servesInstalled(file) : file.usesCuda,
    );
    // A library with a static runtime and no kernel shows no tie, but its package's name can.
    const tied = withTies.length === 0 && isMarkedForGpu(own) ? files : withTies;
    const linked = [...new Set(tied.flatMap(({ frameworks }) => frameworks))];
    const isCpuBuild = !framework && !usesCuda && this.isCpuBuild(own, tied);
    const hidden = installed.all.find((each) => each.name === own.name && each !== own && this.survey(each).usesCuda);
    const hides = !usesCuda && hidden ? { version: hidden.version, site: hidden.root } : undefined;
    const required = own.requirements.filter(({ condition }) => condition !== 'extra').map(({ name }) => name);
    // A library that was cut short no longer shows what it links to.
    const hidesItsTies = () => required.some((name) => this.frameworks.has(name)) && this.largestOf(own)?.isCutShort;
    const isConcerned = framework || tied.length > 0 || isCpuBuild || hides || hidesItsTies() || compiles(own);
    const bindings = tied.length === 0 ? bindingsBeyondDriver(this.examiner, own) : undefined;
    if (!isConcerned && !bindings && !(own.nativeFiles.length > 0 && isMarkedForGpu(own))) return undefined;

    const isExtension = !framework && own.isImportable;
    const before = [...linked, ...required, ...(isExtension && tied.length > 0 ? this.importsOf(own) : [])];
    const bases = [...this.frameworks].filter(([name]) => before.includes(name));
    const readCode = () => new ExtensionReader(this.examiner, own, [...new Map(bases).values()]).read(tied);
    return {
      name: own.name,
      version: own.version,
      site: own.root,
      sourceFolder: own.sourceFolder,
      installer: installerOf(host, python, own),
      role: framework ? 'framework' : isExtension ? 'extension' : 'library',
      framework: framework ?? linked[0] ?? bases[0]?.[0] ?? null,
      usesCuda,
      neededBy: installed.dependentsOf(own).slice(0, 16),
      conflicts: own.isImportable ? this.conflictsOf(own).slice(0, 16) : [],
      code: isExtension ? (bindings ?? readCode()) : undefined,
      damage: isExtension ? this.damageOf(own) : undefined,
      rivalry: isExtension ? this.rivalryOf(own) : undefined,
      isCpuBuild: isCpuBuild || undefined,
      hides,
    };
  }

  /** What the modules that start a package or load its libraries import. Not every package declares its framework. */
  private importsOf({ topSources }: Package): string[] {
    const loaders = topSources.filter((path) => /\/(?:__init__|\w*extension\w*|\w*setup\/\w+)\.py$/.test(path));
    const sources = loaders.map((path) => textOrEmpty(this.examiner.host, path));
    return sources.flatMap((source) => source.match(/(?<=^(?:import|from) )\w+/gm) ?? []);
  }

  private survey(own: Package): Survey {
    const earlier = this.surveys.get(own);
    if (earlier) return earlier;
    const { disk, python } = this.examiner;
    const framework = [...this.frameworks].find(([, { packages }]) => packages.includes(own))?.[0];
    const tag = releaseOf(known(python.version) ?? '').replace('.', '');
    const isForOtherPython = (path: string) => tag !== '' && (/\.cpython-(\d+)/.exec(path)?.[1] ?? tag) !== tag;
    // A framework has been examined already, and has hundreds of libraries.
    const paths = framework ? [] : own.nativeFiles.map(({ path }) => path).filter((path) => !isForOtherPython(path));
    const files = paths.flatMap((path) => {
      const entry = disk.entry(path);
      return entry && disk.contents(entry).dynamic ? { ...entry, ...this.ties.of(entry) } : [];
    });
    const usesCuda = framework ? Boolean(this.frameworks.get(framework)?.cuda) : files.some((file) => file.usesCuda);
    const survey = { framework, files, usesCuda };
    this.surveys.set(own, survey);
    return survey;
  }

  private isCpuBuild(own: Package, tied: Entry[]): boolean {
    const names = own.nativeFiles.map(({ path }) => basename(path));
    if (names.some((name) => otherBackend.test(name))) return false;
    if (isNamedForCpu(own)) return names.length > 0;
    // One of many modules can have `cpu` in its name for any reason, unless it extends a framework.
    const isBackend = (name: string) =>
      cpuBackend.test(name) && (name.startsWith('lib') || tied.length > 0 || names.length === 1);
    if (names.some(isBackend)) return true;
    const statesNone = /^cuda(?:_version)? *= *['"]?(?:False|None)\b/m;
    if (names.length > 0 && statesNone.test(versionSourceOf(this.examiner.host, own))) return true;
    if (tied.length === 0 && this.wasCompiledWithoutCuda(own)) return true;
    const saysSo = ({ path }: Entry) => saysItLacksCuda(this.examiner.host, path);
    return tied.length > 0 && (/\+.*cpu/.test(own.version) || tied.some(saysSo));
  }

  /** Of a published wheel without CUDA there is often no other build, but what pip compiled here had the choice. */
  private wasCompiledWithoutCuda(own: Package): boolean {
    const { host, python } = this.examiner;
    const largest = this.largestOf(own);
    if (!largest || /manylinux|musllinux/.test(textOrEmpty(host, join(own.metadata, 'WHEEL')))) return false;
    const installer = installerOf(host, python, own);
    return (installer === 'pip' || installer === 'uv') && tellsWhetherItHasCuda(host, largest.path);
  }

  /** Only requirements on packages whose code it calls count: NVIDIA's libraries are held to their symbols. */
  private conflictsOf(own: Package): InstalledPackage['conflicts'] {
    const ownFramework = this.survey(own).framework;
    const unstated = unstatedRequirementsOf(own);
    const names = [...own.requirements, ...unstated].map(({ name }) => name);
    // The first conflict gives the title and the fix, and that with a framework matters most.
    return [...new Set([...names.filter((name) => this.frameworks.has(name)), ...names])].flatMap((name) => {
      const other = this.examiner.installed.byName.get(name);
      const { framework, usesCuda } = other ? this.survey(other) : { framework: undefined, usesCuda: false };
      // Native code calls NumPy's C interface, which changes with its major release.
      const isNumpy = name === 'numpy' && own.nativeFiles.length > 0;
      if (!other?.isImportable || !(framework || usesCuda || other.sources === 'cuda' || isNumpy)) return [];
      if (!valid(other.version)) return [];
      // Markers are not evaluated, so one line that allows the version is enough.
      const lines = own.requirements.filter(
        (each) => each.name === name && (each.condition !== 'extra' || (framework && framework === ownFramework)),
      );
      const ofItsMajor = () => Array.from({ length: 40 }, (_, minor) => `${majorOf(other.version)}.${minor}.9`);
      const versions = isNumpy ? [other.version, ...ofItsMajor()] : [other.version];
      const forbids = (specifier: string) =>
        specifier !== '' &&
        validRange(specifier) &&
        !versions.some((version) => satisfies(version, specifier, { prereleases: true }));
      const [broken] =
        lines.length > 0 && lines.every(({ specifier }) => forbids(specifier))
          ? lines
          : unstated.filter((each) => each.name === name && forbids(each.specifier));
      return broken ? { name, required: broken.specifier, installed: other.version } : [];
    });
  }

  /** One wheel can hold the libraries of several platforms. Those of another count only if it has no others. */
  private largestOf({ nativeFiles }: Package) {
    const { disk } = this.examiner;
    const libraries = nativeFiles
      .filter(({ path, size }) => size && !/\.(?:dll|pyd)$/.test(path))
      .sort((left, right) => (right.size ?? 0) - (left.size ?? 0));
    const defectAt = (path: string) => {
      const entry = disk.entry(path);
      return entry ? disk.contents(entry).defect : { kind: 'missing', detail: 'missing' };
    };
    const largest = libraries.find(({ path }) => defectAt(path)?.kind !== 'wrong-architecture') ?? libraries[0];
    const defect = largest && defectAt(largest.path);
    return largest && { path: largest.path, defect, isCutShort: isCutShort(defect) };
  }

  /** Its largest library, if that is gone or cannot be loaded, or any module that was cut short. */
  private damageOf(own: Package): InstalledPackage['damage'] {
    const { path, defect } = this.largestOf(own) ?? {};
    if (path && defect) return { path, problem: defect.detail };
    const { disk } = this.examiner;
    const [cutShort] = own.nativeFiles.flatMap(({ path }) => {
      const entry = /\.(?:cpython-[\w-]+|abi3)\.so$/.test(path) ? disk.entry(path) : undefined;
      const defect = entry && disk.contents(entry).defect;
      return defect && isCutShort(defect) ? { path, problem: defect.detail } : [];
    });
    return cutShort;
  }

  private rivalryOf(own: Package): InstalledPackage['rivalry'] {
    const { host, installed } = this.examiner;
    const differs = (path: string, size: number | undefined) => (other: Package) =>
      other.name !== own.name && other.nativeFiles.some((file) => file.path === path && file.size !== size);
    const rivals = own.nativeFiles.flatMap(({ path, size }) => installed.ownersOf(path).filter(differs(path, size)));
    return rivalryAmong(host, [own, ...rivals]);
  }
}

/** Each installed package that has CUDA code, links to a framework or `compiles`. `frameworks` have been examined already. */
export function readPackages(
  examiner: Examiner,
  frameworks: Map<string, Base>,
  compiles: (own: Package) => boolean = () => false,
): Reading<InstalledPackage[]> {
  const reader = new PackageReader(examiner, frameworks);
  const packages = [...examiner.installed.byName.values()].flatMap((each) => reader.read(each, compiles) ?? []);
  // A list that was cut short would pass the packages that it leaves out.
  return packages.length > maxPackages
    ? unavailable('failed', `more than the limit of ${maxPackages} packages use CUDA`)
    : packages;
}
