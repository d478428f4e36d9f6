import * as v from 'valibot';
import { count, flag, reading, text } from './reading';

const source = v.picklist([
  'option',
  'LD_PRELOAD',
  'ld.so.preload',
  'LD_LIBRARY_PATH',
  'loader-cache',
  'system-folder',
  'PATH',
  'CUDA_HOME',
  'CUDA_PATH',
  'conda',
  'wheel',
  'known-folder',
  // The search path built into a framework's library, where it leads out of the Python environment.
  'rpath',
  // The real loader took it, by a way that the files do not show.
  'loader',
]);

const defect = v.picklist([
  'empty',
  'truncated',
  'not-a-library',
  'wrong-architecture',
  'dangling-link',
  'link-loop',
  'not-a-file',
  'unreadable',
]);

/** One file, however many links and folders lead to it. */
export const libraryCopy = v.object({
  /** The catalogue's name, the same on every platform: `libcuda`, `libnvidia-ml`, `libcudart`. */
  name: text,
  /** The name that programs ask the loader for: `libcuda.so.1`, `cudart64_12.dll`. */
  soname: text,
  /** The way the loader reaches it if it does, else the first way it was found. */
  path: text,
  realPath: text,
  version: reading(text),
  kind: v.picklist(['driver', 'compat', 'stub', 'toolkit', 'broken']),
  /** Set exactly when the kind is `broken`. */
  defect: v.nullable(v.object({ kind: defect, detail: text })),
  /** Every way it was found; the first is the one that gives `path`. */
  foundVia: v.array(source),
  /** Who gets this copy on asking for the soname. */
  selectedBy: v.array(v.picklist(['system', 'python'])),
  /** The distribution that installed it, for a wheel or a conda package. */
  package: v.nullable(text),
  /** From the note in a libcuda: the CUDA it offers, and the kernel driver branches it can run on. */
  forwardCompatibility: v.nullable(v.object({ cudaVersion: text, driverBranches: v.array(count) })),
});

const pythonEnvironment = v.object({
  prefix: text,
  kind: v.picklist(['venv', 'conda', 'system']),
  chosenBy: v.picklist(['option', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'PATH', 'process']),
  version: reading(text),
  /** The folders, in the order in which Python searches them. */
  sitePackages: v.array(text),
  /** Such an environment has no pip. */
  isMadeByUv: v.optional(flag),
});

export const pythonSection = pythonEnvironment;

export const librariesSection = v.object({
  /** `driver`: only libcuda and NVML were looked for. */
  scope: v.picklist(['driver', 'all']),
  copies: v.array(libraryCopy),
  unreadableFolders: v.array(v.object({ path: text, detail: text })),
  /** What a request for `libcuda.so` gets, and whether the selected libcuda has that name in its folder. */
  unversionedLibcuda: reading(
    v.object({ taken: v.nullable(v.object({ path: text, realPath: text, source })), isBesideSelected: flag }),
  ),
});

const toolkit = v.object({
  path: text,
  version: reading(text),
  nvcc: v.nullable(text),
  foundVia: v.array(source),
});

export const toolkitsSection = v.array(toolkit);

export type Source = v.InferOutput<typeof source>;
export type LibraryCopy = v.InferOutput<typeof libraryCopy>;
export type LibrariesSection = v.InferOutput<typeof librariesSection>;
export type PythonEnvironment = v.InferOutput<typeof pythonEnvironment>;
export type Toolkit = v.InferOutput<typeof toolkit>;
