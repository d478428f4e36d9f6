import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import type { Listing } from '../../inspection/listing';
import { runListing, sectionOf } from '../../inspection/run-listing';

const devicesListing: Listing = {
  command: 'devices',
  plan: { nvml: ['usage'], driver: 'devices', systemMemory: true },
  needsOneOf: ['nvml', 'driver'],
  topics: ['driver'],
  loadView: async () => (await import('./view')).devicesView,
};

const detailedListing: Listing = {
  ...devicesListing,
  plan: { ...devicesListing.plan, nvml: ['usage', 'details'], driver: 'attributes' },
  loadView: async () => (await import('./view')).detailedDevicesView,
};

export const devices: CommandDefinition<{ all?: true }> = {
  name: 'devices',
  question: 'usage',
  summary: 'which GPUs are here, under which numbers, and what each can do',
  options: [new Option('--all', 'every attribute, with clocks, link, ECC and throttling')],
  commonOptions: [...listingOptions, '--device'],
  examples: [
    ['devices', 'one row for each GPU'],
    ['devices --all -d 0', 'everything about CUDA device 0'],
    ['devices --demo', 'the output for a recorded GPU'],
  ],
  loadReportSection: () => sectionOf(devicesListing),
  run: (options) => runListing(options.all ? detailedListing : devicesListing, options),
};
