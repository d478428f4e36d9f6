import { Argument } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';

export const pools: CommandDefinition = {
  name: 'pools',
  question: 'program',
  summary: 'what the CUDA memory pools of a program hold',
  description:
    'Run a program unchanged, and show what its memory pools and plain allocations held. --timeout does not limit the program. With no program, show which pool features this GPU has, and try a pool briefly.',
  arguments: [new Argument('[program...]', 'after --, the program and its arguments')],
  commonOptions: [...listingOptions, '--device'],
  examples: [
    ['pools', 'support, settings and a short check'],
    ['pools -- python train.py', "the program's own pools"],
    ['pools --json -- ./app', 'the answer as JSON'],
  ],
  run: async (options, program) => (await import('./run')).runPools(options, program),
};
