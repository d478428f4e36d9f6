import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import { forbidWithPid, pidOption } from '../../cli/options';
import type { Listing } from '../../inspection/listing';
import { runListing, sectionOf } from '../../inspection/run-listing';

const libsListing: Listing = {
  command: 'libs',
  plan: { nvml: [], driver: 'devices', python: true, libraries: 'all' },
  needsOneOf: ['libraries'],
  topics: ['driver', 'libraries'],
  loadView: async () => (await import('./view')).libsView,
};

export const libs: CommandDefinition<{ pid?: number }> = {
  name: 'libs',
  question: 'broken',
  summary: 'every copy of each CUDA library, and which one loads',
  options: [pidOption('only the copies that this running process has loaded')],
  commonOptions: [...listingOptions, '--device', ...toolkitOptions],
  examples: [
    ['libs', 'with the active Python environment'],
    ['libs --format csv', 'whole paths, one copy a line'],
    ['libs --pid 4242', 'what a running process has loaded'],
  ],
  loadReportSection: () => sectionOf(libsListing, 'Libraries'),
  async run(options) {
    if (options.pid === undefined) return runListing(libsListing, options);
    forbidWithPid(options, 'python', 'device');
    return (await import('./process')).libsOfProcess(options.pid, options);
  },
};
