import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { parseSeconds } from '../../cli/options';
import type { Listing } from '../../inspection/listing';
import { runListing, sectionOf } from '../../inspection/run-listing';

const memoryListing: Listing = {
  command: 'memory',
  // Loading libcuda shows a stub or a damaged file at no cost; cuInit would double the time.
  plan: { nvml: ['processes'], driver: 'load', systemMemory: true },
  needsOneOf: ['nvml', 'driver'],
  topics: ['driver'],
  loadView: async () => (await import('./view')).memoryView,
};

const watchedListing: Listing = {
  ...memoryListing,
  loadView: async () => (await import('./view')).memoryFrame,
};

export const memory: CommandDefinition<{ watch?: number }> = {
  name: 'memory',
  question: 'usage',
  summary: 'how much GPU memory is free, and who holds the rest',
  description: 'How much GPU memory is free, and who holds the rest. It creates no context, so it takes none itself.',
  options: [
    new Option('--watch [seconds]', 'redraw at this interval until Ctrl-C (default: 1)')
      .preset('1')
      .argParser(parseSeconds),
  ],
  commonOptions: [...listingOptions, '--device'],
  examples: [
    ['memory', 'memory and processes of each GPU'],
    ['memory --watch 0.5', 'redraw twice a second'],
    ['memory --watch --json', 'one line of JSON each second'],
  ],
  loadReportSection: () => sectionOf(memoryListing),
  async run(options) {
    if (options.watch === undefined) return runListing(memoryListing, options);
    return (await import('./watch')).watch(watchedListing, options, options.watch);
  },
};
