import { dirname, join, resolve } from 'node:path';
import { known } from '../../snapshot/reading';
import type { Builder, CompilersSection, Framework, ToolLack } from '../../snapshot/schema';
import { compareVersions } from '../../snapshot/version';
import type { HostContext } from '../context';
import { isFile, isFolder, isProgram, textOrEmpty } from '../files';
import type { Examiner } from '../packages/examiner';
import { fileNamed, type Package } from '../packages/installed';
import { folderList, variable } from '../variables';
import { parseArchList } from './arch-list';
import { cc1plusLack, gccOf, refusedCompilerOf } from './gcc-limit';
import { type Habits, habitsOf } from './habits';
import { projectHere } from './project';
import { assemblersAt, ownAssemblersOf } from './ptxas';
import { Tools } from './tools';

interface Installation {
  examiner: Examiner;
  frameworks: Framework[];
  /** The packages that make up the frameworks. */
  parts: Package[];
}

const maxBuilders = 64;
/** Later releases link a PTX compiler into the plugin. */
const lastJaxToNeedPtxas = '0.4.30';

function torchBuildsWithNinja({ host, installed }: Examiner): boolean {
  const site = installed.byName.get('torch')?.root;
  return site !== undefined && textOrEmpty(host, join(site, 'torch/utils/cpp_extension.py')).includes('ninja');
}

/** What keeps an nvcc that is there from compiling anything. */
function lacksOfToolkit(tools: Tools, toolkit: string, isForTorch: boolean): ToolLack[] {
  // conda has the compiler and the headers in separate packages.
  const lacksHeaders = isFolder(tools.host, join(toolkit, 'conda-meta')) && !tools.hasCudaHeaders(toolkit);
  const ofGcc = cc1plusLack(tools, toolkit, isForTorch);
  return [...(lacksHeaders ? [{ tool: 'cuda-headers', path: toolkit } as const] : []), ...(ofGcc ? [ofGcc] : [])];
}

function builderOf(
  tools: Tools,
  examiner: Examiner | undefined,
  own: Pick<Package, 'name' | 'nativeFiles'>,
  habits: Habits,
): Builder {
  const { host } = tools;
  const toolkit = habits.nvccFrom && tools.toolkit(habits.nvccFrom);
  const needsNinja =
    habits.runsNinja || (habits.usesCppExtension && examiner !== undefined && torchBuildsWithNinja(examiner));
  const lacks: (ToolLack | false | undefined)[] = [
    typeof toolkit === 'object' && toolkit,
    ...(typeof toolkit === 'string' ? lacksOfToolkit(tools, toolkit, habits.extendsTorch) : []),
    ...(typeof toolkit === 'string' && habits.extendsTorch
      ? ['cudart', ...habits.links].map((library) => tools.linkLack(toolkit, library))
      : []),
    habits.compilesC && tools.compilerLack('c-compiler', habits.splitsCc),
    (toolkit !== undefined || habits.usesCppExtension) && tools.compilerLack('c++-compiler'),
    habits.needsCudaHeader &&
      ![...tools.searchedRoots(), host.systemPath('/usr')].some((root) => tools.hasCudaHeaders(root)) && {
        tool: 'cuda-headers',
      },
    habits.includesPythonHeaders && tools.pythonHeadersLack(),
    needsNinja && !tools.program('ninja') && { tool: 'ninja' },
    habits.loadsNvvm && tools.nvvmLack(!habits.isMostlyForCpu),
  ];
  const linkFolders = ['LIBRARY_PATH', 'TRITON_LIBCUDA_PATH'].flatMap((name) => folderList(host, name));
  const hasLink = () =>
    fileNamed(own, 'libcuda.so') || linkFolders.some((folder) => isFile(host, join(folder, 'libcuda.so')));
  return {
    name: own.name,
    lacks: lacks.flatMap((lack) => lack || []),
    toolkit: typeof toolkit === 'string' ? { path: toolkit } : undefined,
    extendsTorch: habits.extendsTorch,
    gcc: typeof toolkit === 'string' && habits.extendsTorch ? gccOf(tools, toolkit, true) : undefined,
    obeysArchList: habits.obeysArchList,
    needsLibcudaLink: habits.linksLibcuda && !hasLink(),
    isMostlyForCpu: habits.isMostlyForCpu,
  };
}

/**
 * CuPy compiles no kernel without the runtime's headers: from 14 on, and in 13 with NVRTC 12.2 or later, whose
 * cuda_fp16.h includes them. It also looks beside the NVRTC that it gets.
 */
function headersLack(tools: Tools, { installed }: Examiner, { version, libraries }: Framework): ToolLack | undefined {
  const nvrtc = known(libraries)?.find(({ soname }) => soname.startsWith('libnvrtc.'))?.taken;
  const first = compareVersions(known(nvrtc?.version) ?? '0', '12.2') >= 0 ? '13' : '14';
  if (compareVersions(known(version) ?? '0', first) < 0) return undefined;
  if (installed.all.some(({ name }) => /^nvidia-cuda-runtime(?:-cu\d+)?$/.test(name))) return undefined;
  const besideNvrtc = (known(libraries) ?? []).flatMap(({ taken }) => (taken ? dirname(dirname(taken.path)) : []));
  const roots = [...tools.searchedRoots(), ...besideNvrtc, tools.host.systemPath('/usr')];
  return roots.some((root) => tools.hasCudaHeaders(root)) ? undefined : { tool: 'cuda-headers' };
}

/** The toolkit folder of a framework whose XLA runs ptxas. Null if it finds none. */
const rootOfXlaPtxas = ({ name, version, libdevice }: Framework) =>
  name === 'jax' && compareVersions(known(version) ?? '1', lastJaxToNeedPtxas) > 0
    ? undefined
    : known(libdevice)?.found;

/** XLA looks for ptxas on PATH, and in the folders that it searches for libdevice. */
function ptxasLack(tools: Tools, framework: Framework): ToolLack | undefined {
  const root = rootOfXlaPtxas(framework);
  if (root === undefined) return undefined;
  const holdsIt = (folder: string) => isProgram(tools.host, join(folder, 'bin/ptxas'));
  // A whole toolkit has it beside nvcc.
  const hasNvcc = root && isProgram(tools.host, join(root, 'bin/nvcc'));
  return hasNvcc || tools.program('ptxas') || [root ?? [], tools.searchedRoots()].flat().some(holdsIt)
    ? undefined
    : { tool: 'ptxas' };
}

/** Releases of XLA differ in which of these comes first, so any of them may be the one. */
function assemblersOfXla(tools: Tools, framework: Framework): Builder['assemblers'] {
  const root = rootOfXlaPtxas(framework);
  if (!root) return undefined;
  const paths = [tools.program(join(root, 'bin/ptxas')), tools.program('ptxas')];
  return assemblersAt(tools.host, [...new Set(paths.flatMap((path) => path ?? []))]);
}

/** How a package that is no part of a framework compiles at first use. Undefined if it does not. */
export function compilingOf(examiner: Examiner, own: Package) {
  const habits = habitsOf(examiner, own);
  const assemblers = own.isImportable ? ownAssemblersOf(examiner.host, own) : undefined;
  return habits || assemblers ? { own, habits, assemblers } : undefined;
}

function buildersIn(tools: Tools, { examiner, frameworks, parts }: Installation): Builder[] {
  const ofFrameworks = frameworks
    .filter(({ cuda }) => known(cuda))
    .flatMap((framework) => {
      const lack = framework.name === 'cupy' ? headersLack(tools, examiner, framework) : ptxasLack(tools, framework);
      const assemblers = assemblersOfXla(tools, framework);
      return lack || assemblers ? { name: framework.name, lacks: lack ? [lack] : [], assemblers } : [];
    });
  const others = [...examiner.installed.byName.values()].filter((own) => !parts.includes(own));
  const ofPackages = others
    .flatMap((own) => compilingOf(examiner, own) ?? [])
    .map(
      ({ own, habits, assemblers }): Builder => ({
        ...(habits ? builderOf(tools, examiner, own, habits) : { name: own.name, lacks: [] }),
        assemblers,
      }),
    );
  // PyTorch builds a program's own extensions with ninja. One that came with another package tells nothing.
  const ninja = examiner.installed.byName.get('ninja');
  const mayBuildOwn =
    ninja &&
    examiner.installed.dependentsOf(ninja).length === 0 &&
    frameworks.some(({ name, cuda }) => name === 'torch' && known(cuda));
  const toolkit = mayBuildOwn && !ofPackages.some(({ extendsTorch }) => extendsTorch) && tools.toolkit('home');
  const ofProgram =
    typeof toolkit === 'string' ? [{ name: 'torch', lacks: [], toolkit: { path: toolkit }, extendsTorch: true }] : [];
  return [...ofFrameworks, ...ofProgram, ...ofPackages];
}

/** What compiles at first use, and the state of the tools that it would get. For Linux. */
export function readCompilers(host: HostContext, installation?: Installation): CompilersSection {
  const tools = new Tools(host, installation?.examiner.python);
  const project = projectHere(host);
  const ofProject =
    project && builderOf(tools, installation?.examiner, { name: project.name, nativeFiles: [] }, project.habits);
  const home = variable(host, 'CUDA_HOME');
  const usual = tools.toolkit('home');
  const byHand =
    !project && typeof usual === 'string' && tools.program('nvcc') ? lacksOfToolkit(tools, usual, false) : [];
  const builders: Builder[] = [
    ...(ofProject ? [{ ...ofProject, isProject: true, capabilities: project.capabilities }] : []),
    ...(installation ? buildersIn(tools, installation) : []),
    ...(byHand.length > 0 ? [{ name: 'nvcc', lacks: byHand, isByHand: true }] : []),
  ].slice(0, maxBuilders);
  const toolkits = new Set([...builders.flatMap(({ toolkit }) => toolkit?.path ?? []), usual]);
  const clashing = [...toolkits].flatMap((path) =>
    typeof path === 'string' && tools.clashesWithGlibc(path) ? { path } : [],
  );
  const isForTorch = (path: string) => builders.some((each) => each.toolkit?.path === path && each.extendsTorch);
  return {
    builders,
    refusedCompilers: [...toolkits].flatMap((path) =>
      typeof path === 'string' ? refusedCompilerOf(tools, path, isForTorch(path)) : [],
    ),
    clashingToolkits: clashing.length > 0 ? clashing : undefined,
    isHomeMissing: home ? !isFolder(host, resolve(host.cwd, home)) : undefined,
    archList: parseArchList(variable(host, 'TORCH_CUDA_ARCH_LIST')),
  };
}
