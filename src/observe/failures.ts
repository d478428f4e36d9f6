import { formatBytes } from '../snapshot/bytes';
import type { Allocations, Failures, ObservedProcess } from './observation';

/** A call to the driver that failed in a wrapped program. */
interface ProgramFailure {
  text: string;
  /** The program made up for it, as an allocator does that empties its cache and asks again. */
  recovered: boolean;
}

function allocationFailure(pid: number, source: string, { failedCount, lastFailure }: Allocations): ProgramFailure[] {
  if (!lastFailure) return [];
  const { bytes, status, recovered, largestSinceBytes } = lastFailure;
  const request = `${formatBytes(bytes)} ${source}`;
  if (recovered) {
    const earlier = failedCount > 1 ? ` It was the last of ${failedCount} refusals.` : '';
    return [
      {
        recovered,
        text: `Process ${pid} recovered: it was refused ${request} with status ${status}, and later got as much.${earlier}`,
      },
    ];
  }
  const which = failedCount > 1 ? `${failedCount} allocations failed, the last` : 'an allocation failed,';
  const since = largestSinceBytes > 0 ? ` The most that it got afterwards was ${formatBytes(largestSinceBytes)}.` : '';
  return [{ recovered, text: `In process ${pid}, ${which} of ${request}: ${status}.${since}` }];
}

const failedText = (what: string, { count, lastStatus }: Failures) =>
  count > 1 ? `${count} ${what}s failed, the last with ${lastStatus}` : `a ${what} failed with ${lastStatus}`;

function graphFailures({ pid, failedCaptures, failedInstantiations, openCaptures }: ObservedProcess): string[] {
  const usualCause =
    'The usual cause is a call that a capture forbids, such as a synchronise, a blocking copy or cudaMalloc.';
  return [
    failedCaptures && `In process ${pid}, ${failedText('capture', failedCaptures)}. ${usualCause}`,
    openCaptures > 0 && `In process ${pid}, a capture was begun and never ended, so it gave no graph.`,
    failedInstantiations && `In process ${pid}, ${failedText('graph instantiation', failedInstantiations)}.`,
  ].filter((text) => typeof text === 'string');
}

function failuresOf(process: ObservedProcess): ProgramFailure[] {
  const { pid, initFailure, pools, plain } = process;
  const start = `CUDA did not start in process ${pid}: libcuda returned ${initFailure}. "cuda-inspect doctor" tells why.`;
  return [
    ...[...(initFailure ? [start] : []), ...graphFailures(process)].map((text) => ({ text, recovered: false })),
    ...pools.flatMap(({ kind, allocations }) => allocationFailure(pid, `from the ${kind} pool`, allocations)),
    ...plain.flatMap(({ allocations }) => allocationFailure(pid, 'of plain memory', allocations)),
  ];
}

/** Those that the program did not recover from come first. */
export const failuresIn = (processes: ObservedProcess[]): ProgramFailure[] =>
  processes.flatMap(failuresOf).sort((left, right) => Number(left.recovered) - Number(right.recovered));
