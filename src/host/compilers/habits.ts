import { basename, join } from 'node:path';
import { textOrEmpty } from '../files';
import type { Examiner } from '../packages/examiner';
import type { Package } from '../packages/installed';
import { type InstalledFile, isModule } from '../python/distributions';
import { filesOf } from '../python/package-files';

/** What a package does at first use, as its files show. */
export interface Habits {
  /** It compiles a C module that talks to the driver, as Triton does. */
  compilesC: boolean;
  /** Triton does not, and runs all of `CC="ccache gcc"` as one program. */
  splitsCc: boolean;
  includesPythonHeaders: boolean;
  /** Its C includes a cuda.h that it does not bring. */
  needsCudaHeader?: boolean;
  linksLibcuda: boolean;
  /** The toolkit's math libraries that it links with, as -l names them. */
  links: string[];
  /** How it finds nvcc, if it runs it: as PyTorch does, from CUDA_HOME on, or through PATH alone. */
  nvccFrom: 'home' | 'path' | undefined;
  extendsTorch: boolean;
  usesCppExtension: boolean;
  runsNinja: boolean;
  obeysArchList: boolean;
  /** It compiles kernels with libnvvm, as Numba does. */
  loadsNvvm: boolean;
  isMostlyForCpu: boolean;
}

export const noHabits: Habits = {
  compilesC: false,
  splitsCc: false,
  includesPythonHeaders: false,
  linksLibcuda: false,
  links: [],
  nvccFrom: undefined,
  extendsTorch: false,
  usesCppExtension: false,
  runsNinja: false,
  obeysArchList: false,
  loadsNvvm: false,
  isMostlyForCpu: false,
};

const aside = /(?:^|\/)(?:tests?|testing|examples?|samples?|docs?|benchmarks?|include|distutils)\/|(?:^|\/)setup\.py$/;
const source = /\.(?:cu|c|cc|cpp)$|\/cuda\/[^/]+\.(?:cuh|hpp)$/;
const ofCuda = /(?:^|[/_])(?:cuda|nvidia)[/_.]|\.cu$/;
const likelyBuilder = /^_?(?:cpp_ext\w*|(?:op_)?build(?:er)?|compiler?|backend|driver|jit|load\w*|custom_ops|ops)\.py$/;
const possibleBuilder = /build|compil|jit|backend|nvcc|ext|load|wrapper|cuda/;

const limits = { modules: 32, bytes: 256 * 1024 };
/** With fewer sources than this for each module, they are the extras of a few features, as in Transformers. */
const leastShare = 0.03;

const callsCppExtension =
  /cpp_extension(?:\.load| import [^\n]*\b_?(?:load|jit_compile)| import \([^)]*\b_?(?:load|jit_compile))/;
const namesNvcc = /["'/]nvcc["' ]/;
const startsPrograms = /\bsubprocess\b|\bprefork\b|os\.(?:system|popen)|which\(/;
const picksCCompiler = /(?:which\(|\[)["'](?:gcc|cc|clang)["']|(?:environ|getenv)\S{0,6}["']CC["']/;

/** The modules in which a package would keep its build, the likeliest first. Reading all would take too long. */
function buildModules(modules: string[]): string[] {
  const depthOf = (path: string) => path.split('/').length;
  const rankOf = (path: string) =>
    (likelyBuilder.test(basename(path))
      ? 0
      : /^[^/]+\/__init__\.py$/.test(path)
        ? 1
        : possibleBuilder.test(path)
          ? 20
          : 40) + depthOf(path);
  return modules
    .map((path) => ({ path, rank: rankOf(path) }))
    .sort((left, right) => left.rank - right.rank)
    .slice(0, limits.modules)
    .map(({ path }) => path);
}

/** Sources beside built kernels are seldom compiled again. A companion such as `NAME-jit-cache` may hold those. */
function hasBuiltKernels({ disk, installed }: Examiner, own: Package, modules: string[]): boolean {
  const hasKernels = ({ nativeFiles }: Package) =>
    nativeFiles.slice(0, 16).some(({ path }) => disk.hasGpuCode(disk.entry(path)));
  const stem = `${own.name.replace(/-python$/, '')}-`;
  const companions = installed.all.filter((each) => each !== own && each.name.startsWith(stem));
  return companions.some(hasKernels) || (!modules.some((path) => /^[^/]+\/jit\//.test(path)) && hasKernels(own));
}

/** Before 2.1, Triton kept its C within its Python. */
function habitsOfEmbeddedC({ host }: Examiner, own: Package): Habits | undefined {
  const path = own.nativeFiles.length > 0 && own.topSources.find((each) => each.endsWith('/compiler.py'));
  const text = path ? textOrEmpty(host, path, limits.bytes) : '';
  if (!text.includes('#include <Python.h>') || !/["']-lcuda["']/.test(text)) return undefined;
  const needsCudaHeader = !filesOf(host, own).files.some((file) => file.path.endsWith('/cuda.h'));
  return { ...noHabits, compilesC: true, includesPythonHeaders: true, linksLibcuda: true, needsCudaHeader };
}

/** Undefined for a package that compiles nothing for the GPU, whatever sources it ships. */
export function habitsOf(examiner: Examiner, own: Package): Habits | undefined {
  const { host } = examiner;
  const requiresTorch = own.requirements.some(({ name, condition }) => name === 'torch' && condition !== 'extra');
  if (!own.sources || (own.sources === 'other' && !requiresTorch)) return habitsOfEmbeddedC(examiner, own);
  const { root, files } = filesOf(host, own);
  const pathsOf = (isWanted: (file: InstalledFile) => boolean) =>
    files.filter((file) => isWanted(file) && !aside.test(file.path)).map(({ path }) => path);
  const sources = pathsOf(({ path }) => source.test(path));
  const modules = pathsOf(isModule);
  const read = (path: string) => textOrEmpty(host, join(root, path), limits.bytes);

  const glue = sources.filter((path) => path.endsWith('.c') && ofCuda.test(path));
  const mayRunNvcc =
    sources.length > modules.length * leastShare &&
    (requiresTorch || sources.some((path) => ofCuda.test(path))) &&
    !hasBuiltKernels(examiner, own, modules);
  const texts = glue.length > 0 || mayRunNvcc ? buildModules(modules).map(read) : [];
  const says = (...patterns: RegExp[]) => texts.some((text) => patterns.every((pattern) => pattern.test(text)));

  const compilesC = glue.length > 0 && says(picksCCompiler);
  const usesCppExtension = mayRunNvcc && says(callsCppExtension);
  const hasKernelSources = sources.some((path) => path.endsWith('.cu'));
  // The build may lie in a module that was not read. Kernels for PyTorch that were never built have no other use.
  const hasOnlySources =
    requiresTorch && own.nativeFiles.length === 0 && sources.some((path) => /\/csrc\/.*\.cu$/.test(path));
  const runsNvcc =
    mayRunNvcc &&
    !compilesC &&
    (hasOnlySources || says(namesNvcc, startsPrograms) || (usesCppExtension && hasKernelSources));
  const loadsNvvm = modules.some(
    (path) => /\/cuda\/(?:.*\/)?nvvm\.py$/.test(path) && /libdevice|libnvvm/i.test(read(path)),
  );
  if (!compilesC && !runsNvcc && !usesCppExtension && !loadsNvvm) return habitsOfEmbeddedC(examiner, own);
  const extendsTorch = usesCppExtension || (runsNvcc && requiresTorch);
  return {
    compilesC,
    splitsCc: compilesC && says(/["']CC["']/, /shlex|shell *= *True|\bcc\b.*\.split\(/i),
    includesPythonHeaders:
      usesCppExtension || (compilesC && glue.slice(0, 8).some((path) => read(path).includes('Python.h'))),
    linksLibcuda: compilesC && says(/["']-lcuda["']|libraries *= *\[["']cuda["']\]/),
    links: ['cublas', 'curand', 'cusparse', 'cusolver', 'cufft'].filter((name) =>
      says(new RegExp(`["']-l${name}["']`)),
    ),
    nvccFrom: runsNvcc ? (extendsTorch || says(/CUDA_HOME/) ? 'home' : 'path') : undefined,
    extendsTorch,
    usesCppExtension,
    runsNinja: (runsNvcc || usesCppExtension) && says(/["']ninja["' ]/, startsPrograms),
    // DeepSpeed sets the variable to suit the GPUs that it sees.
    obeysArchList:
      runsNvcc &&
      (usesCppExtension || says(/TORCH_CUDA_ARCH_LIST/)) &&
      !says(/environ\[["']TORCH_CUDA_ARCH_LIST["']\] *=[^=]/),
    loadsNvvm,
    isMostlyForCpu: loadsNvvm && modules.filter((path) => path.includes('/cuda/')).length * 2 < modules.length,
  };
}
