import { Argument, Option } from 'commander';
import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import type { SymbolsOptions } from './run';

export const symbols: CommandDefinition<SymbolsOptions> = {
  name: 'symbols',
  question: 'broken',
  summary: 'which API functions the driver and the runtime export',
  description:
    'Which API functions this driver and runtime export, since which release, and what replaced those that are ' +
    'gone. It reads the files and loads none. Given a whole name, it exits 1 unless that name is exported.',
  arguments: [
    new Argument(
      '[pattern...]',
      'a name or part of one, a glob, a family such as graphs, or an "undefined symbol" error',
    ),
  ],
  options: [new Option('--missing', 'list the names that these libraries lack')],
  commonOptions: [...listingOptions.filter((option) => option !== '--libnvml'), ...toolkitOptions],
  examples: [
    ['symbols', 'a summary by family'],
    ['symbols cudaThreadExit', 'is it here, and if not, what now?'],
    ["symbols 'cuMemPool*'", 'every name that fits'],
    ['symbols graphs --missing', 'the gaps in one family'],
  ],
  run: async (options, words) => (await import('./run')).runSymbols(options, words.join(' ').trim()),
};
