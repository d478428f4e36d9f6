import { Argument } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { apiIds } from '../../snapshot/graphics-apis';

export const interop: CommandDefinition = {
  name: 'interop',
  question: 'node',
  summary: 'whether CUDA can share memory with a graphics API',
  description:
    'Share real buffers and textures between CUDA and each graphics API, compare the data, and name the cause where that fails. An API that you name must work. If you name none, an API that is absent is no failure. --timeout bounds each step.',
  arguments: [new Argument('[api...]', `any of ${apiIds.join(', ')}`)],
  commonOptions: [...listingOptions, '--device'],
  isVerdict: true,
  suggestions: { operands: apiIds },
  examples: [
    ['interop', 'every API that can exist here'],
    ['interop opengl', 'why does registering a buffer fail?'],
    ['interop vulkan egl -d 0', 'both must work on this GPU'],
  ],
  run: async (options, names) => (await import('./run')).runInterop(options, names),
};
