import { hostFact, type Machine } from '../../../machine';
import { field, known } from '../../../snapshot/reading';
import type { Builder, ToolLack } from '../../../snapshot/schema';
import { majorOf, releaseOf } from '../../../snapshot/version';
import { asRoot, withVariable } from '../../fixes';
import { condaCommand, installCommand } from '../../install/installers';
import { type Remedy, rule } from '../../rule';
import { shellWord } from '../../shell';
import { cudaBuildsOf, distinct, namesOf, titleOf } from '../frameworks/support/builds';
import { withNvidiaWheels } from '../frameworks/support/fixes';
import { buildersOf, describeBuilders, getToolkit, installXlaCompiler } from './builders';

type Tool = ToolLack['tool'];

const tools: Record<Tool, { noun: string; absence: string }> = {
  'c-compiler': { noun: 'C compiler', absence: 'CC is not set, and neither gcc nor clang is on PATH' },
  'c++-compiler': { noun: 'C++ compiler', absence: 'CXX is not set, and neither c++ nor g++ is on PATH' },
  ninja: { noun: 'ninja', absence: 'ninja, which runs the compiler, is not on PATH' },
  'python-headers': { noun: 'Python.h for the compiler', absence: "Python's headers are not installed" },
  nvcc: { noun: 'nvcc', absence: 'nvcc, the compiler of the CUDA toolkit, is in no folder that is searched' },
  'cuda-headers': {
    noun: 'CUDA headers',
    absence: 'No wheel or toolkit that it searches has cuda.h or cuda_runtime.h',
  },
  nvvm: {
    noun: 'libnvvm',
    absence: "libnvvm and libdevice, of the toolkit's compiler, are in no folder that is searched",
  },
  cc1plus: { noun: 'C++ compiler', absence: 'The g++ of the same release is not installed' },
  'library-link': {
    noun: 'library of the toolkit to link with',
    absence: 'is missing, or is a link to a file that is gone',
  },
  ptxas: { noun: 'ptxas', absence: 'ptxas is neither on PATH nor beside libdevice' },
};

function describeLack({ tool, namedBy, path }: ToolLack): string {
  if (namedBy === 'CC' && path?.includes(' ')) return `CC is "${path}", all of which is taken for one program's name`;
  if (namedBy) return `${namedBy} names ${path}, where there is no ${tools[tool].noun}`;
  if (tool === 'library-link') return `${path} ${tools[tool].absence}`;
  if (tool === 'cc1plus') return `nvcc runs ${path}, which has no cc1plus. ${tools[tool].absence}`;
  if (tool === 'cuda-headers' && path) return `${path} has nvcc, and no cuda_runtime.h`;
  return path ? `${path} does not exist` : tools[tool].absence;
}

/** Inside a container too, these packages come from the distribution that the program runs on. */
function systemCommand(machine: Machine, names: { apt: string; dnf: string }): string | undefined {
  const distribution = hostFact(machine, 'distribution');
  const family = distribution ? [distribution.id, ...distribution.like] : [];
  if (family.includes('debian') || family.includes('ubuntu'))
    return `${asRoot(machine, 'apt-get update')} && ${asRoot(machine, `apt-get install ${shellWord(names.apt)}`)}`;
  return family.includes('fedora') ? asRoot(machine, `dnf install ${shellWord(names.dnf)}`) : undefined;
}

function remedyFor(machine: Machine, builder: Builder, { tool, namedBy, path }: ToolLack): Remedy {
  if (namedBy === 'CC' || namedBy === 'CXX')
    return {
      text: `Unset ${namedBy}, or set it to just the name of a compiler that exists`,
      command: withVariable(machine, namedBy, undefined).command,
    };
  const build = cudaBuildsOf(machine).find(({ name }) => name === builder.name);
  const installed = build ?? known(machine.snapshot.packages)?.find(({ name }) => name === builder.name);
  switch (tool) {
    case 'c-compiler':
    case 'c++-compiler':
      return {
        text: 'Install gcc and g++',
        command: systemCommand(machine, { apt: 'build-essential', dnf: 'gcc-c++' }),
      };
    case 'library-link':
      return {
        text: `Make ${path} a link to that library, or install conda's package of it and its -dev package in one release`,
      };
    case 'cc1plus':
      return { text: `Install the g++ of the release that "${path} --version" prints` };
    case 'python-headers': {
      const python = `python${releaseOf(known(field(machine.snapshot.python, 'version')) ?? '3')}`;
      const command = systemCommand(machine, { apt: `${python}-dev`, dnf: `${python}-devel` });
      return {
        text: 'Install the headers of this Python',
        command: path?.includes('/usr/include/') ? command : undefined,
      };
    }
    case 'ninja':
      return {
        text: "Install ninja, and keep the environment's bin folder on PATH",
        command: installed && installCommand(machine, installed, { install: ['ninja'], conda: ['ninja'] }),
      };
    case 'cuda-headers':
      if (path) return { text: "Install the runtime's headers", command: condaCommand(machine, ['cuda-cudart-dev']) };
      return {
        text: "Install the runtime's headers, or set CUDA_PATH to a toolkit",
        command:
          build &&
          installCommand(machine, build, {
            install:
              withNvidiaWheels(machine, build) ?? (majorOf(build.cuda) === 12 ? ['nvidia-cuda-runtime-cu12'] : []),
            conda: ['cuda-cudart-dev', `cuda-version=${majorOf(build.cuda)}`],
          }),
      };
    case 'ptxas':
      return build ? installXlaCompiler(machine, build) : getToolkit(machine, false);
    case 'nvcc':
    case 'nvvm':
      return getToolkit(machine, builder.extendsTorch === true);
  }
}

export const buildToolMissing = rule({
  id: 'build-tool-missing',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  dependsOn: ['package'],
  about: {
    meaning:
      'A package compiles code at first use, and would not find a compiler, headers or another tool. It is an error for CuPy, which compiles every kernel, and a note for a package that is mostly used on the CPU.',
    causes: [
      'A slim or "runtime" image has no gcc, no nvcc and no headers.',
      'CC, CXX or CUDA_HOME names something that is not there.',
    ],
    actions: ['Install the tool, or correct the variable.'],
  },
  detect(machine, explained) {
    const all = buildersOf(machine).filter(({ name, lacks }) => lacks.length > 0 && !explained.has('package', name));
    const forGpu = all.filter(({ isMostlyForCpu }) => !isMostlyForCpu);
    const builders = forGpu.length > 0 ? forGpu : all;
    const [first] = builders;
    const [lack] = first?.lacks ?? [];
    if (!first || !lack) return undefined;
    const lacks = builders.flatMap((builder) => builder.lacks.map((each) => ({ builder, each })));
    const fixes = lacks.map(({ builder, each }) => remedyFor(machine, builder, each));
    return {
      title: `${titleOf(first)} would find no ${tools[lack.tool].noun}${first.isMostlyForCpu ? ' for its CUDA target' : ''}`,
      severity: first.name === 'cupy' ? 'error' : forGpu.length > 0 ? 'warning' : 'info',
      packages: namesOf(builders.filter(({ isByHand }) => !isByHand)),
      evidence: [describeBuilders(builders), ...distinct(lacks.map(({ each }) => describeLack(each)))],
      fix: [...new Map(fixes.map((fix) => [fix.text, fix])).values()],
    };
  },
});
