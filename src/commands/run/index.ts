import { Argument, Option } from 'commander';
import { type CommandDefinition, outputOptions } from '../../cli/definition';
import { parseSeconds } from '../../cli/options';
import type { RunOptions } from './run';

export const run: CommandDefinition<RunOptions> = {
  name: 'run',
  question: 'program',
  summary: 'why a program fails or hangs: in which kernel, on which line',
  description:
    'Run a program unchanged. If CUDA fails in it, name the cause, the kernel and the line of the program. The program ends as it would have alone, and its exit status is passed on. --timeout does not limit the program.',
  arguments: [new Argument('[program...]', 'after --, the program and its arguments')],
  options: [
    new Option(
      '--dump',
      'take a GPU core dump at a fault, to name the kernel and its thread for certain; risky where several processes fault on one GPU',
    ),
    new Option('--no-dump', 'take no dump, not even for --stop-if-stuck, and add no kernel to the program'),
    new Option(
      '--stop-if-stuck <seconds>',
      'end the program once it has waited this long for the GPU; implies --dump',
    ).argParser(parseSeconds),
    new Option('-o, --output <folder>', 'keep the dump of a fault or a hang in this folder; implies --dump'),
  ],
  commonOptions: [...outputOptions, '--libcuda'],
  examples: [
    ['run -- python train.py', 'why does it fail?'],
    ['run --dump -- ./app', 'in exactly which kernel?'],
    ['run --stop-if-stuck 60 -- ./app', 'where does it hang?'],
    ['run --json -- ./app', 'the answer as JSON'],
  ],
  run: async (options, program) => (await import('./run')).runProgram(options, program),
};
