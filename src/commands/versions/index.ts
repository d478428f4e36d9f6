import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import type { Listing } from '../../inspection/listing';
import { runListing, sectionOf } from '../../inspection/run-listing';

const versionsListing: Listing = {
  command: 'versions',
  plan: {
    nvml: [],
    driver: 'devices',
    host: true,
    moduleOnDisk: true,
    python: true,
    libraries: 'all',
    toolkits: true,
    runtimes: true,
  },
  needsOneOf: ['nvml', 'driver', 'host', 'libraries'],
  topics: ['driver', 'libraries', 'runtime'],
  loadView: async () => (await import('./view')).versionsView,
};

export const versions: CommandDefinition = {
  name: 'versions',
  question: 'broken',
  summary: 'the driver, runtimes and toolkits, and whether they fit together',
  commonOptions: [...listingOptions, '--device', ...toolkitOptions],
  examples: [
    ['versions', 'with the active Python environment'],
    ['versions --python .venv', 'with another one'],
  ],
  loadReportSection: () => sectionOf(versionsListing),
  run: (options) => runListing(versionsListing, options),
};
