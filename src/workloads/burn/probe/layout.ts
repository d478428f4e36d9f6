import { formats, wordBytesOf } from './formats';
import type { Instruction } from './instructions';
import { laneCount } from './shapes';

/** Two warps for each of a multiprocessor's four schedulers, so that one works while the other branches. */
export const warpsPerBlock = 8;
export const threadsPerBlock = warpsPerBlock * laneCount;

/**
 * A cycle has four steps, each with operands of its own. The last two take away what the first two added, so the sums
 * stay small and exact however long the kernel runs, while an error in any step stays in them. The kernel ends in the
 * middle of a cycle, with the product of the first two steps.
 */
export const stepCount = 4;
export const addingSteps = 2;

/** What each warp writes before its sums, by offset. The first two have 32 bits, and the others 64. */
export const header = { launchNumber: 0, multiprocessor: 4, clocks: 8, nanoseconds: 16 };
export const headerBytes = 128;

/** Operands lie by step, tile, register and lane, all of A before all of B. Sums lie by tile, register and lane. */
export function layoutOf({ type, shape, tiles: [down, across] }: Instruction) {
  const wordBytes = wordBytesOf(formats[type]);
  const registerBytes = laneCount * wordBytes;
  const [aCount, bCount] = [down * shape.a.registerCount, across * shape.b.registerCount];
  const sumCount = down * across * shape.d.registerCount;
  const valuesPerWord = wordBytes / formats[type].bytes;
  return {
    wordBytes,
    registerBytes,
    valuesPerWord,
    /** The registers of A and of B in one step, and of the sums. */
    ...{ aCount, bCount, sumCount },
    bOffset: stepCount * aCount * registerBytes,
    operandBytes: stepCount * (aCount + bCount) * registerBytes,
    warpBytes: headerBytes + sumCount * registerBytes,
    operationsPerStep: 2 * sumCount * threadsPerBlock * shape.wordCount * valuesPerWord,
  };
}
