import { type CommandDefinition, listingOptions } from '../../cli/definition';

export const bandwidth: CommandDefinition = {
  name: 'bandwidth',
  question: 'node',
  summary: 'how fast memory copies are, and whether that is normal',
  description:
    'Time copies to the GPU, from it, both ways at once and within it, and check the data. Each figure is compared with the most that the PCIe link or the memory bus can carry. GPUs are measured one at a time, and one that is nearly full is left alone. --timeout bounds each step.',
  commonOptions: [...listingOptions, '--device'],
  examples: [
    ['bandwidth', 'every GPU in turn'],
    ['bandwidth -d 0', 'one GPU'],
    ['bandwidth --format csv', 'a row for each GPU and copy'],
  ],
  run: async (options) => (await import('./run')).runBandwidth(options),
};
