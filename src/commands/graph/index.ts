import { Argument, Option } from 'commander';
import { type CommandDefinition, outputOptions } from '../../cli/definition';
import { drawingFormats } from '../../cli/formats';

const groupSummary = 'save, show and compare the CUDA graphs of a program';

const graphDump: CommandDefinition<{ output: string }> = {
  name: 'graph dump',
  question: 'program',
  groupSummary,
  summary: 'save the CUDA graphs that a program builds',
  description:
    'Run a program unchanged, save each CUDA graph that it instantiates, and summarise them. --timeout does not limit the program. With no program, build, run and save a sample graph on this GPU.',
  arguments: [new Argument('[program...]', 'after --, the program and its arguments')],
  options: [new Option('-o, --output <folder>', 'where to save; nothing is overwritten').default('cuda-graphs')],
  commonOptions: [...outputOptions, '--libcuda', '--device'],
  examples: [
    ['graph dump -- python train.py', 'into ./cuda-graphs'],
    ['graph dump -o before -- ./app', 'for a later graph diff'],
    ['graph dump', 'a sample graph'],
  ],
  run: async (options, program) => (await import('./dump/run')).runGraphDump(options, program),
};

const graphShow: CommandDefinition<{ output?: string }> = {
  name: 'graph show',
  question: 'program',
  groupSummary,
  summary: 'summarise or draw a saved CUDA graph',
  description:
    'Summarise or draw what graph dump or cudaGraphDebugDotPrint wrote, with each repeated part shown once. It needs no GPU and no Graphviz.',
  arguments: [new Argument('<file...>', 'a DOT file or a folder of them; - is standard input')],
  options: [
    new Option('-o, --output <file>', 'write here; a name ending in .svg, .dot or .mmd also chooses the format'),
  ],
  commonOptions: outputOptions,
  extraFormats: [...drawingFormats],
  examples: [
    ['graph show step.dot', 'what is in this graph?'],
    ['graph show cuda-graphs', 'all the graphs in a folder'],
    ['graph show step.dot -o step.svg', 'draw it'],
  ],
  run: async (options, paths) => (await import('./run-files')).runGraphShow(paths, options),
};

const graphDiff: CommandDefinition<{ exitCode?: true }> = {
  name: 'graph diff',
  question: 'program',
  groupSummary,
  summary: 'what changed between two saved CUDA graphs',
  description:
    'Show the kernels added, removed or reshaped between two dumps, and changes of structure. Addresses and handles are ignored.',
  arguments: [
    new Argument('<before>', 'a DOT file or a folder of them; - is standard input'),
    new Argument('<after>', 'the file or folder to compare it with'),
  ],
  options: [new Option('--exit-code', 'exit with 1 if they differ')],
  commonOptions: outputOptions,
  examples: [
    ['graph diff old.dot new.dot', 'what changed?'],
    ['graph diff run1 run2 --exit-code', 'fail if any graph changed'],
  ],
  run: async (options, [before = '', after = '']) => (await import('./run-files')).runGraphDiff(before, after, options),
};

export const graph = [graphDump, graphShow, graphDiff];
