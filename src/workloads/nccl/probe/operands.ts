import type { Collective } from '../../../snapshot/collectives';
import { Pattern } from '../../bandwidth/probe/pattern';

/** A prime, so that a chunk which lands in another's place does not match. */
const periodWords = 65_521;

function mixed(value: number): number {
  const spread = Math.imul(value ^ (value >>> 15), 0x9e3779b1);
  return Math.imul(spread ^ (spread >>> 13), 0x9e3779b1) ^ (spread >>> 16);
}

/**
 * The sum of what some ranks send. Rank r sends a + r·b in each word, so any rank can work out every result alone.
 * The sums wrap around at 32 bits, which is exact in whatever order they are taken.
 */
function sumOf(seed: number, rankCount: number, sumOfRanks: number): Pattern {
  const words = new Uint32Array(periodWords);
  for (let at = 0; at < periodWords; at++) {
    const a = mixed(seed + at);
    words[at] = Math.imul(a, rankCount) + Math.imul(mixed(a) | 1, sumOfRanks);
  }
  return new Pattern(Buffer.from(words.buffer));
}

export const sentBy = (seed: number, rank: number): Pattern => sumOf(seed, 1, rank);

/** What a rank must receive, as equal parts in their order. */
export function dueTo(collective: Collective, seed: number, rank: number, rankCount: number): (() => Pattern)[] {
  switch (collective) {
    case 'all-reduce':
      return [() => sumOf(seed, rankCount, (rankCount * (rankCount - 1)) / 2)];
    case 'all-gather':
      return Array.from({ length: rankCount }, (_, sender) => () => sentBy(seed, sender));
    case 'send-receive':
      return [() => sentBy(seed, (rank + rankCount - 1) % rankCount)];
  }
}
