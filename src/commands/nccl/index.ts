import { Option } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { asArgumentParser, libraryOption } from '../../cli/options';
import { parseBandwidth, parseRankCount, parseSize } from '../../cli/values';
import type { OwnOptions } from './options';

export const nccl: CommandDefinition<OwnOptions> = {
  name: 'nccl',
  question: 'node',
  summary: 'whether NCCL works between GPUs or nodes, and how fast',
  description:
    'Run all-reduce, all-gather and send/receive with one rank for each GPU, check the data, and give the bus bandwidth and the route. Under srun, torchrun or mpirun each process is one rank, and rank 0 writes the answer. --timeout bounds each stage.',
  options: [
    new Option('--min-bandwidth <GB/s>', 'the bus bandwidth that the largest all-reduce must reach').argParser(
      asArgumentParser(parseBandwidth),
    ),
    new Option('--max-size <size>', 'the largest collective (default: 1GiB)').argParser(asArgumentParser(parseSize)),
    new Option('--ranks <count>', 'start this many ranks here; more ranks than GPUs share the GPUs').argParser(
      asArgumentParser(parseRankCount),
    ),
    new Option('--local', "test this node alone, whatever a launcher's variables say"),
    new Option('--rendezvous <host:port>', "where a launcher's ranks meet rank 0").conflicts(['local', 'ranks']),
    libraryOption('libnccl'),
  ],
  commonOptions: [...listingOptions, '--device', '--python'],
  isVerdict: true,
  examples: [
    ['nccl', 'between the GPUs of this node'],
    ['nccl --python .venv', "with that environment's NCCL"],
    ['nccl --min-bandwidth 400', 'accept or reject a node'],
    ['nccl --ranks 2 -d 0', 'two ranks on one GPU'],
  ],
  run: async (options) => (await import('./run')).runNccl(options),
};
