import type { NcclRun } from '../../../snapshot/schema';

const MiB = 2 ** 20;

export const smallestBytes = MiB;

/** Bus bandwidth levels off at about a gibibyte. */
const steps = [smallestBytes, 32 * MiB, 1024 * MiB];

/** Without a link there is no figure worth the time. */
export const defaultLargestBytes = (provesLinks: boolean): number => (provesLinks ? 1024 : 8) * MiB;

/** The sizes to try, rising. Two buffers take at most half of the free memory, and each rank's part is aligned. */
export function sizesFor(largestBytes: number, freeBytes: number, rankCount: number): number[] {
  const largest = Math.max(smallestBytes, Math.min(largestBytes, 2 ** Math.floor(Math.log2(freeBytes / 4))));
  const unit = 16 * rankCount;
  const sizes = [...steps.filter((bytes) => bytes < largest), largest];
  return [...new Set(sizes.map((bytes) => Math.floor(bytes / unit) * unit))];
}

const timedSeconds = 0.5;
const longestOperationSeconds = 2;
const firstRepeats = 5;
const mostRepeats = 20;

/** How often to time a size, going by the one before. Zero where a slow link would make it look like a hang. */
export function repeatsFor(bytes: number, previous: NcclRun | undefined): number {
  if (!previous) return firstRepeats;
  const expectedSeconds = (previous.seconds * bytes) / previous.bytes;
  if (expectedSeconds > longestOperationSeconds) return 0;
  return Math.min(Math.ceil(timedSeconds / expectedSeconds), mostRepeats);
}
