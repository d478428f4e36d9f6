import { Argument, InvalidArgumentError, Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { asArgumentParser } from '../../cli/options';
import { parseCapability } from '../../cli/values';

function parseArchs(text: string, earlier: string[] = []): string[] {
  const words = text.split(/[,;\s]+/).filter(Boolean);
  if (words.length === 0) throw new InvalidArgumentError('Name an architecture, such as sm_90.');
  return [...new Set([...earlier, ...words.map(asArgumentParser(parseCapability))])];
}

export const binary: CommandDefinition<{ arch?: string[] }> = {
  name: 'binary',
  question: 'broken',
  summary: 'whether a library, program or wheel will run on this GPU',
  arguments: [new Argument('<file>', 'a library, program, object, archive, cubin, fatbin, PTX file, wheel or folder')],
  options: [
    new Option(
      '--arch <list>',
      'judge for these architectures, not for the GPUs here; write sm_90, 9.0 or 90',
    ).argParser(parseArchs),
  ],
  commonOptions: [...listingOptions, '--device'],
  isVerdict: true,
  examples: [
    ['binary libkernels.so', 'will it run here?'],
    ['binary my.whl --arch sm_80,sm_120', 'or on A100 and RTX 5090?'],
    ['binary site-packages/torch', 'every binary in a package'],
  ],
  run: async (options, [path = '']) => (await import('./run')).runBinary(options, path),
};
