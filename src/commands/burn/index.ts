import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { adding, parseSeconds } from '../../cli/options';
import { parseLoads } from '../../cli/values';
import { loadIds, usualBurnSeconds } from '../../snapshot/loads';
import type { BurnOptions } from './run';

export const burn: CommandDefinition<BurnOptions> = {
  name: 'burn',
  question: 'node',
  summary: 'whether each GPU is as fast as it should be, and computes right',
  description: `Load every GPU at once, at full power, in each number type that it supports, and test its free memory. The host checks every result. Ctrl-C stops with the results so far. The loads are ${loadIds.join(', ')}.`,
  options: [
    new Option('--seconds <seconds>', `the time for all loads together (default: ${usualBurnSeconds})`).argParser(
      parseSeconds,
    ),
    new Option('--only <loads>', 'run only these loads, and require each to pass').argParser(adding(parseLoads)),
    new Option('--force', 'also load a GPU that others are using, and take its free memory'),
  ],
  commonOptions: [...listingOptions, '--device'],
  isVerdict: true,
  suggestions: { '--only': loadIds },
  examples: [
    ['burn', 'every GPU, for a minute'],
    ['burn --only bf16,memory -d 0', 'two loads on one GPU'],
    ['burn --seconds 3600 --json', 'for an hour'],
  ],
  run: async (options) => (await import('./run')).runBurn(options),
};
