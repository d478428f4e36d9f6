import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { parseSeconds } from '../../cli/options';
import type { TopOptions } from './run';

export const top: CommandDefinition<TopOptions> = {
  name: 'top',
  question: 'usage',
  summary: 'what the GPUs are really doing, and for whom',
  description:
    'What the GPUs are really doing, and for whom, until q or Ctrl-C. It creates no context and needs no root. If the driver hangs or a GPU is lost, it says so and goes on.',
  options: [
    new Option('--once', 'measure for one interval, print that and end'),
    new Option('--interval <seconds>', 'the time between samples').argParser(parseSeconds).default(1),
    new Option('-o, --output <file>', 'replace this file at each sample; the default format is then prometheus'),
  ],
  commonOptions: [...listingOptions, '--device'],
  extraFormats: ['prometheus'],
  examples: [
    ['top', 'a live view'],
    ['top --once --json', 'one sample, on one line'],
    ['top --interval 15 -o gpu.prom', 'metrics for node_exporter'],
    ['top --demo', 'one frame of a recorded machine'],
  ],
  run: async (options) => (await import('./run')).runTop(options),
};
