import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { shapeOf } from '../../cli/formats';
import { formatOf } from '../../cli/options';
import { InputError } from '../../snapshot/input-error';

export const peers: CommandDefinition<{ verify?: true }> = {
  name: 'peers',
  question: 'node',
  summary: 'which GPUs reach each other, and whether data arrives',
  description:
    'Which GPUs reach each other, and over what link. It creates no context, unless you add --verify. Then --timeout bounds each step, and a machine with no pair of GPUs to try does not pass.',
  options: [new Option('--verify', 'copy and check data for each pair that the driver says has peer access')],
  commonOptions: [...listingOptions, '--device'],
  isVerdict: true,
  examples: [
    ['peers', 'links and peer access, as a matrix'],
    ['peers --verify', 'does the data arrive, and how fast?'],
    ['peers --verify -d 0,1', 'only between these two'],
  ],
  async run(options) {
    const format = formatOf(options);
    if (!options.verify && shapeOf(format) === 'checks')
      throw new InputError(`the format ${format} is for a verdict; add --verify`);
    return options.verify
      ? (await import('./verify')).verifyPeers(options)
      : (await import('./run')).listPeers(options);
  },
};
