import { basename } from 'node:path';
import { CodeTally } from '../../formats/fatbin/tally';
import { cudaMajorAmong, frameworkOfLibrary, isCudaLibrary } from '../../snapshot/cuda-libraries';
import { isKnown, known } from '../../snapshot/reading';
import type { Extension, Linkage } from '../../snapshot/schema';
import type { GpuCode } from '../../snapshot/schema/gpu-code';
import { textOrEmpty } from '../files';
import type { Entry } from '../libraries/entry';
import type { LinkMap } from '../libraries/link-map';
import type { Route } from '../libraries/loader';
import type { Examiner } from './examiner';
import { runtimeSoughtBy } from './from-python';
import { readGpuCode } from './gpu-code';
import { fileNamed, type Package, versionSourceOf } from './installed';
import { partsOf, variantsFor } from './parts';
import { staticCudaOf } from './strings';
import { isMarkedForGpu } from './ties';

/** A framework that is imported before the package's libraries are loaded. */
export interface Base {
  process(): LinkMap | undefined;
  cuda: string | undefined;
  packages: Package[];
}

interface Loaded extends Linkage {
  root: Entry;
  /** The files that came with this one, and are not NVIDIA's or a framework's. The largest is first. */
  files: Entry[];
  opened: string[];
}

const hasFault = ({ libraries, undefinedSymbol, damage }: Linkage) =>
  Boolean(undefinedSymbol ?? damage) || libraries.some(({ taken, lacks }) => !taken || lacks);

const sizeOf = ({ files }: Loaded) => files.reduce((sum, { size }) => sum + size, 0);

/** Examines the native code of one package that is not a framework, as its import would load it. */
export class ExtensionReader {
  private readonly ownFiles: Map<string, Entry>;
  private readonly sourceMatches = new Map<string, boolean>();

  constructor(
    private readonly examiner: Examiner,
    private readonly own: Package,
    private readonly bases: Base[],
  ) {
    const entries = own.nativeFiles.flatMap(({ path }) => examiner.disk.entry(path) ?? []);
    const libraries = entries.filter((entry) => examiner.disk.contents(entry).dynamic);
    this.ownFiles = new Map(libraries.map((entry) => [entry.identity, entry]));
  }

  /** `tied` are its files that have to do with CUDA or a framework. */
  read(tied: Entry[]): Extension | undefined {
    const neededBy = (file: Entry) => this.examiner.disk.contents(file).dynamic?.needed ?? [];
    const neededByOwn = new Set(tied.flatMap(neededBy));
    const sonameOf = (file: Entry) => this.examiner.disk.contents(file).dynamic?.soname ?? basename(file.path);
    const roots = tied.filter((file) => !neededByOwn.has(sonameOf(file)) && !isCudaLibrary(basename(file.path)));
    const sought = runtimeSoughtBy(this.examiner, this.own);
    const frameworkCuda = sought?.release ?? this.bases.find(({ cuda }) => cuda)?.cuda;
    const parts = partsOf(roots.length > 0 ? roots : tied)
      .flatMap((variants) => {
        const { candidates, isExact } = variantsFor(variants, frameworkCuda);
        const loaded = candidates.map((file) => this.load(file));
        const best = loaded.find((each) => !hasFault(each)) ?? loaded.at(-1);
        return best ? { ...best, isExact } : [];
      })
      .sort((left, right) => sizeOf(right) - sizeOf(left));
    const [main] = parts;
    if (!main) return undefined;

    // Lesser parts are often optional, and may need libraries that few people have. Built for another framework or
    // another CUDA, they can never load.
    const canNeverLoad = ({ libraries }: Loaded) =>
      libraries.some(({ soname, taken, lacks }) => (taken ? lacks : /^lib(?:cudart|c10|torch)\b/.test(soname)));
    const decisive = hasFault(main) ? main : (parts.find(canNeverLoad) ?? main);
    const { libraries, undefinedSymbol, damage, opened, root } = decisive;
    const gpuCode = parts.slice(0, 16).flatMap(({ files }) => this.codeOf(files));
    return {
      libraries:
        sought && !sought.library.taken
          ? [{ ...sought.library, isOpenedLater: true }]
          : libraries.map((each) => (opened.includes(each.soname) ? { ...each, isOpenedLater: true } : each)),
      undefinedSymbol,
      damage,
      file: root.path,
      linksFramework: main.files.some((file) => neededBy(file).some(frameworkOfLibrary)),
      isMainPart: decisive === main,
      cuda: this.cudaOf(main, known(gpuCode[0])),
      gpuCode,
      // Some packages compare even the minor release with their framework's as they are imported.
      exactCuda: this.statedCuda && this.says(/compiled with different CUDA versions/) ? this.statedCuda : undefined,
      // A package that lists its folder can settle for another release. One that does not has built the file's name.
      lacksVariantFor: main.isExact || this.says(/\.glob\(|iterdir\(|listdir\(/) ? undefined : frameworkCuda,
    };
  }

  private load(root: Entry): Loaded {
    const { examiner } = this;
    const before = this.bases.flatMap((base) => base.process() ?? []);
    const process = examiner.startProcess({ last: (soname) => this.foundByPackage(soname) }, before);
    const wasLoaded = new Set([...process.links].flatMap(([soname, { route }]) => (route ? soname : [])));
    const sonames = process.load(root);
    // A conda package keeps its GPU code in a library of the environment, which no wheel lists.
    const isOwn = (soname: string, file: Entry) =>
      this.ownFiles.has(file.identity) || (!wasLoaded.has(soname) && examiner.disk.hasGpuCode(file));
    const files = sonames
      .flatMap((soname) => {
        const file = process.fileOf(soname);
        return file && (soname === sonames[0] || (!isCudaLibrary(soname) && isOwn(soname, file))) ? file : [];
      })
      .sort((left, right) => right.size - left.size);

    const opened = this.openedLater(process, sonames, files[0]);
    const nearby = () => [...this.ownFiles.values()];
    // What is wrong inside the framework is the framework's fault, and is told there.
    const direct = new Set(files.flatMap((file) => process.neededBy(file)));
    const ofPackage = sonames.filter((soname) => direct.has(soname) || !before.some(({ links }) => links.has(soname)));
    const linkage = examiner.linkageOf(process, [...ofPackage, ...opened], nearby, wasLoaded);
    return { ...linkage, root, files, opened };
  }

  private openedLater(process: LinkMap, linked: string[], largest: Entry | undefined): string[] {
    const isGpuLibrary = (file: Entry) =>
      !isCudaLibrary(basename(file.path)) && (isMarkedForGpu(this.own) || this.examiner.disk.hasGpuCode(file));
    return this.examiner.openLater(process, linked, largest && isGpuLibrary(largest) ? largest : undefined);
  }

  /**
   * Python code can load a library by its path before anything asks the loader for it. A package is taken to do that
   * for its own files and those of the importable packages that it requires, and for NVIDIA's wheels if its source
   * shows it.
   */
  private foundByPackage(soname: string): Route | undefined {
    const { installed, disk } = this.examiner;
    const holders = installed.holdersOf(soname).filter(({ isImportable }) => isImportable);
    const isHolder = (each: Package) => holders.includes(each);
    const inReach = () => [...installed.withRequired(this.own), ...this.bases.flatMap(({ packages }) => packages)];
    const holder = holders.length === 0 ? undefined : ([this.own].find(isHolder) ?? inReach().find(isHolder));
    const file = holder && fileNamed(holder, soname);
    const entry = file && disk.entry(file.path);
    if (entry) return { entry, source: 'wheel' };
    const loadsWheels = () =>
      this.own.requirements.some(({ name }) => name === 'cuda-pathfinder') ||
      (this.own.requirements.some(({ name }) => name.startsWith('nvidia-')) && this.says(/['"/]nvidia['"/.]/)) ||
      this.says(/\bnvidia\b|pathfinder/, /CDLL|LoadLibrary|load_nvidia_dynamic_lib/);
    return isCudaLibrary(soname) && loadsWheels() ? this.examiner.inWheels(soname) : undefined;
  }

  /** Whether one of its top Python files has all of these patterns. */
  private says(...patterns: RegExp[]): boolean {
    const key = patterns.join();
    const hasAll = (path: string) => {
      const source = textOrEmpty(this.examiner.host, path);
      return patterns.every((pattern) => pattern.test(source));
    };
    const answer = this.sourceMatches.get(key) ?? this.own.topSources.some(hasAll);
    this.sourceMatches.set(key, answer);
    return answer;
  }

  /** `0.15.1+cu118` is for CUDA 11.8. */
  private get statedCuda(): string | undefined {
    // An index that allows no local versions leaves the build's own in its version file.
    const stated = `${this.own.version}\n${versionSourceOf(this.examiner.host, this.own)}`;
    return /\d\+\w*cu(1\d)(\d)(?!\d)/.exec(stated)?.slice(1).join('.');
  }

  private cudaOf({ files, opened }: Loaded, code: GpuCode | undefined): string | null {
    const needed = files.flatMap((file) => this.examiner.disk.contents(file).dynamic?.needed ?? []);
    const linked = cudaMajorAmong([...needed, ...opened]) ?? this.statedCuda?.replace(/\..*/, '');
    return linked ?? staticCudaOf(this.examiner.host, files[0]?.path, code);
  }

  private codeOf(files: Entry[]): Extension['gpuCode'] {
    const readings = files.map(({ path }) => readGpuCode(this.examiner.host, path));
    const tally = new CodeTally();
    for (const code of readings.filter(isKnown)) tally.addCode(code);
    const code = readings.find((each) => !isKnown(each)) ?? tally.code();
    return known(code)?.modules.length === 0 ? [] : [code];
  }
}
