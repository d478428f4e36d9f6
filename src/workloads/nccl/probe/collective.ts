import { ncclApi, ncclConstants, type ncclRows } from '../../../cuda/nccl/rows';
import { describeStatus } from '../../../cuda/tables/status';
import { expect } from '../../../probes/gpu/must';
import type { Insisting, Session } from '../../../probes/gpu/session';
import type { Collective } from '../../../snapshot/collectives';
import type { Pattern } from '../../bandwidth/probe/pattern';
import { dueTo, sentBy } from './operands';

export interface Rank {
  cuda: Session['cuda'];
  nccl: Insisting<typeof ncclRows>;
  rank: number;
  rankCount: number;
  communicator: bigint;
  stream: bigint;
  from: bigint;
  to: bigint;
}

export interface Order {
  collective: Collective;
  /** The size of the result. It divides into whole words for each rank. */
  bytes: number;
  repeats: number;
  seed: number;
}

const window = Buffer.alloc(8 * 2 ** 20);

function* windowsOver(bytes: number): Generator<[position: number, piece: Buffer]> {
  for (let position = 0; position < bytes; position += window.length)
    yield [position, window.subarray(0, Math.min(window.length, bytes - position))];
}

function upload({ cuda, from }: Rank, pattern: Pattern, bytes: number): void {
  for (const [position, piece] of windowsOver(bytes)) {
    pattern.write(piece, position);
    cuda.copyToDevice({ to: from + BigInt(position), from: piece, bytes: piece.length });
  }
  // A copy may return once its data is staged.
  cuda.synchronize();
}

function firstWrongByte({ cuda, to, rank, rankCount }: Rank, { collective, bytes, seed }: Order): number | null {
  const parts = dueTo(collective, seed, rank, rankCount);
  const partBytes = bytes / parts.length;
  for (const [place, part] of parts.entries()) {
    const due = part();
    for (const [position, piece] of windowsOver(partBytes)) {
      const start = place * partBytes + position;
      // With one rank the window still holds what is due, which a copy that does nothing would leave there.
      cuda.copyToHost({ to: piece.fill(0), from: to + BigInt(start), bytes: piece.length });
      const difference = due.firstDifference(piece, position);
      if (difference !== undefined) return start + difference;
    }
  }
  return null;
}

function enqueue(own: Rank, collective: Collective, sentBytes: number): void {
  const { nccl, rank, rankCount } = own;
  const inputs = { ...own, count: sentBytes / 4, type: ncclConstants.ncclUint32 };
  if (collective === 'all-reduce') nccl.allReduce({ ...inputs, operation: ncclConstants.ncclSum });
  else if (collective === 'all-gather') nccl.allGather(inputs);
  else {
    nccl.startGroup();
    nccl.send({ ...inputs, peer: (rank + 1) % rankCount });
    nccl.receive({ ...inputs, peer: (rank + rankCount - 1) % rankCount });
    nccl.endGroup();
  }
}

/** Runs a collective once, which also connects the ranks, and then times it. Both results are checked in full. */
export function runCollective(own: Rank, order: Order): { seconds: number; firstWrongByte: number | null } {
  const { cuda, nccl, stream, communicator } = own;
  const { collective, bytes, repeats, seed } = order;
  const sentBytes = collective === 'all-gather' ? bytes / own.rankCount : bytes;
  const clearResult = () => cuda.fillAsync({ to: own.to, value: 0, count: bytes / 4, stream });

  upload(own, sentBy(seed, own.rank), sentBytes);
  clearResult();
  enqueue(own, collective, sentBytes);
  cuda.synchronizeStream({ stream });
  const wrongAtFirst = firstWrongByte(own, order);

  // An all-reduce of one word waits for every rank, so that no clock runs while another rank is still checking.
  enqueue(own, 'all-reduce', 4);
  clearResult();
  cuda.synchronizeStream({ stream });
  const startedAt = performance.now();
  for (let done = 0; done < repeats; done++) enqueue(own, collective, sentBytes);
  cuda.synchronizeStream({ stream });
  const seconds = (performance.now() - startedAt) / 1000 / repeats;

  const { status } = nccl.getAsyncError({ communicator });
  expect(status === 0, `ncclCommGetAsyncError gave ${describeStatus(ncclApi.name, status)}`);
  return { seconds, firstWrongByte: wrongAtFirst ?? firstWrongByte(own, order) };
}
