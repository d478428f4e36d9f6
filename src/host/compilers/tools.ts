import { basename, dirname, join, resolve } from 'node:path';
import { known } from '../../snapshot/reading';
import type { PythonEnvironment, ToolLack } from '../../snapshot/schema';
import { releaseOf } from '../../snapshot/version';
import type { HostContext } from '../context';
import { isFile, isFolder, isProgram, namesIn, pathsIn, realPathOf, textOrEmpty } from '../files';
import { knownPlaces, multiarchTriple, toolkitTargets } from '../libraries/places';
import { interpreterOf, prefixOf } from '../python/layouts';
import { toolkitRoots, wheelRoots } from '../toolkits/roots';
import { folderList, pathVariable, variable } from '../variables';

const compilers = {
  'c-compiler': { namedBy: 'CC', usual: ['gcc', 'clang'], ofConda: /-conda.*-gcc$/ },
  'c++-compiler': { namedBy: 'CXX', usual: ['c++', 'g++', 'clang++'], ofConda: /-conda.*-[cg]\+\+$/ },
} as const;

/** Finds each tool of a build where packages look for it. A method that ends in `Lack` gives nothing if it is there. */
export class Tools {
  /** An environment that is not active would be by the time that it is used. */
  private readonly inactivePrefix: string | undefined;
  /** Asking a gcc for its release takes a process. */
  readonly gccMajors = new Map<string, number | undefined>();

  constructor(
    readonly host: HostContext,
    readonly python: PythonEnvironment | undefined,
  ) {
    const isActive = python && folderList(host, 'PATH').includes(join(python.prefix, 'bin'));
    this.inactivePrefix = isActive ? undefined : python?.prefix;
  }

  get searchPath(): string[] {
    const own = this.inactivePrefix && this.python?.kind !== 'system' ? [join(this.inactivePrefix, 'bin')] : [];
    return [...own, ...folderList(this.host, 'PATH')];
  }

  /** As a shell finds a command. */
  program(name: string): string | undefined {
    const paths = name.includes('/') ? [resolve(this.host.cwd, name)] : this.searchPath.map((each) => join(each, name));
    return paths.find((path) => isProgram(this.host, path));
  }

  compilerLack(tool: keyof typeof compilers, isSplit = true): ToolLack | undefined {
    const { namedBy, usual, ofConda } = compilers[tool];
    const value = variable(this.host, namedBy);
    const named = isSplit ? value?.trim().split(/\s+/)[0] : value;
    if (named) return this.program(named) ? undefined : { tool, namedBy, path: named };
    // Activating a conda environment sets the variable to its own compiler.
    const ownOnes = this.inactivePrefix ? pathsIn(this.host, join(this.inactivePrefix, 'bin'), ofConda) : [];
    return ownOnes.length > 0 || usual.some((name) => this.program(name)) ? undefined : { tool };
  }

  /** A venv has no headers of its own, and uses those of the Python that it was made from. */
  pythonHeadersLack(): ToolLack | undefined {
    const { host, python } = this;
    const version = known(python?.version);
    if (!python || !version) return undefined;
    const tag = `python${releaseOf(version)}`;
    const home = /^home *= *(.*?)\s*$/m.exec(textOrEmpty(host, join(python.prefix, 'pyvenv.cfg')))?.[1];
    const interpreters = [
      ...(home ? [tag, 'python3'].map((name) => join(home, name)) : []),
      known(interpreterOf(host, python)),
    ];
    const real = interpreters.map((path) => path && known(realPathOf(host, path))).find(Boolean);
    const base = python.kind === 'venv' && real ? prefixOf(host, real) : python.prefix;
    const folders = [
      ...pathsIn(host, join(base, 'include'), new RegExp(`^(?:${tag}[dmt]*|pypy.*)$`)),
      ...['CPATH', 'C_INCLUDE_PATH', 'CPLUS_INCLUDE_PATH'].flatMap((name) => folderList(host, name)),
    ];
    if (folders.some((folder) => isFile(host, join(folder, 'Python.h')))) return undefined;
    return { tool: 'python-headers', path: join(base, 'include', tag, 'Python.h') };
  }

  /** The first variable that names a toolkit ends the search, whatever it points at. */
  namedToolkit(): { namedBy: 'CUDA_HOME' | 'CUDA_PATH'; path: string } | undefined {
    const namedBy = (['CUDA_HOME', 'CUDA_PATH'] as const).find((name) => variable(this.host, name));
    const path = namedBy && pathVariable(this.host, namedBy);
    return path ? { namedBy, path } : undefined;
  }

  /** The real folder of the toolkit whose nvcc would run, or why there is none. */
  toolkit(from: 'home' | 'path'): string | ToolLack {
    const { host } = this;
    const named = from === 'home' ? this.namedToolkit() : undefined;
    const onPath = toolkitRoots(host, undefined).find(({ source }) => source === 'PATH')?.path;
    const candidates = named
      ? [named.path]
      : [
          this.python?.kind === 'system' ? undefined : this.inactivePrefix,
          onPath,
          from === 'home' ? host.systemPath('/usr/local/cuda') : undefined,
        ];
    const root = candidates.find((path) => path && isProgram(host, join(path, 'bin/nvcc')));
    // A wrapper such as ccache hides the toolkit behind it.
    const wrapper = named ? undefined : this.program('nvcc');
    const found = root ?? (wrapper && dirname(dirname(wrapper)));
    return found ? (known(realPathOf(host, found)) ?? found) : { tool: 'nvcc', ...named };
  }

  /** The toolkits that a search for libraries or headers reaches: not those that merely lie in /usr/local or /opt. */
  searchedRoots(): string[] {
    const { host, python } = this;
    const roots = toolkitRoots(host, python).filter(
      ({ source, path }) => source !== 'known-folder' || basename(path) === 'cuda',
    );
    return [...roots, ...wheelRoots(host, python)].map(({ path }) => path);
  }

  includeFolders(root: string): string[] {
    return ['', ...toolkitTargets(this.host)].map((target) => join(root, target, 'include'));
  }

  hasCudaHeaders(root: string): boolean {
    return this.includeFolders(root).some((folder) =>
      ['cuda_runtime.h', 'cuda.h'].some((name) => isFile(this.host, join(folder, name))),
    );
  }

  /**
   * PyTorch links an extension with -lcudart and its like, from the toolkit's lib64 if there is one. conda keeps that name in lib,
   * and leaves it dangling when the runtime and its development files come from different releases.
   */
  linkLack(toolkit: string, library: string): ToolLack | undefined {
    const { host } = this;
    const path = join(toolkit, `lib/lib${library}.so`);
    // NVIDIA's installers always give a toolkit that name.
    if (!isFolder(host, join(toolkit, 'conda-meta')) || !this.hasCudaHeaders(toolkit)) return undefined;
    const own = isFolder(host, join(toolkit, 'lib64')) ? join(toolkit, 'lib64') : dirname(path);
    // The flags of conda's own Python add its lib folder.
    const ofPython = this.python?.kind === 'conda' ? [join(this.python.prefix, 'lib')] : [];
    const folders = [
      own,
      ...ofPython,
      ...folderList(host, 'LIBRARY_PATH'),
      ...knownPlaces(host).flatMap(({ path, role }) => (role === 'system' ? path : [])),
    ];
    const isFound = folders.some((folder) => isFile(host, join(folder, basename(path))));
    return isFound ? undefined : { tool: 'library-link', path: join(own, basename(path)) };
  }

  /** glibc 2.41 added functions that older toolkits declare too, without its `noexcept`. conda's compilers bring an older glibc. */
  clashesWithGlibc(toolkit: string): boolean {
    const { host } = this;
    const says = (folders: string[], file: string, text: string) =>
      folders.some((folder) => textOrEmpty(host, join(folder, file)).includes(text));
    const ofSystem = ['', multiarchTriple(host)].map((folder) => host.systemPath(join('/usr/include', folder)));
    return (
      says(ofSystem, 'bits/mathcalls.h', '(cospi,') &&
      !isFolder(host, join(toolkit, 'conda-meta')) &&
      says(this.includeFolders(toolkit), 'crt/math_functions.h', ' cospi(double x);')
    );
  }

  /** `hasOwnSearch` is for the packages that also look in wheels and beside the nvcc on PATH. */
  nvvmLack(hasOwnSearch: boolean): ToolLack | undefined {
    const { host, python } = this;
    const named = this.namedToolkit();
    const roots = [
      ...(python?.kind === 'conda' ? [python.prefix] : []),
      named?.path ?? host.systemPath('/usr/local/cuda'),
      host.systemPath('/usr/lib/cuda'),
      ...(hasOwnSearch ? this.searchedRoots() : []),
    ];
    const folders = roots.flatMap((root) => ['nvvm/lib64', 'lib'].map((folder) => join(root, folder)));
    const ofDebian = pathsIn(host, host.systemPath('/usr/lib'), /-linux-gnu$/);
    const holdsIt = (folder: string) => namesIn(host, folder).some((name) => name.startsWith('libnvvm.so'));
    return [...folders, ...ofDebian].some(holdsIt) ? undefined : { tool: 'nvvm', ...named };
  }
}
