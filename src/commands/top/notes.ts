import { hidesSomething } from '../../inspection/hardware-gaps';
import { field, isKnown, known, type Reading } from '../../snapshot/reading';
import type { GpuActivity, GpuProcess } from '../../snapshot/schema';

export type Utilization = Record<'gpuPercent' | 'memoryPercent', number>;

/** What one sample tells of a GPU or a MIG instance. */
export interface Moment {
  /** The time that the sample stands for. */
  seconds: number;
  /** The share of that time in which some kernel ran. */
  kernelPercent: number;
  /** The share of the multiprocessors that had work, or else the same as above. */
  loadPercent: number;
  isIdle: boolean;
  seesPcie: boolean;
  holdsMemory: boolean;
}

export const noteIds = [
  'slowed',
  'idle-holder',
  'waiting',
  'small-kernels',
  'tensor-bound',
  'fp64-bound',
  'fp32-bound',
  'fp16-bound',
  'memory-bound',
] as const;

export interface Note {
  id: (typeof noteIds)[number];
  text: string;
}

/** Less than this is a display server's, or a bare context's on a small GPU. */
const heldBytes = 256 * 2 ** 20;
/** An idle link carries some megabytes a second. */
const quietLinkBytesPerSecond = 100e6;
/** More than the launches of small kernels cause. */
const busyLinkBytesPerSecond = 1e9;
const links = ['pcie', 'nvlink'] as const;

/** The notes look this far back, and no further. */
export const windowSeconds = 10;

export function linkBytesPerSecond(activity: Reading<GpuActivity>, link: (typeof links)[number]): Reading<number> {
  const [sent, received] = [
    field(activity, `${link}TransmitBytesPerSecond`),
    field(activity, `${link}ReceiveBytesPerSecond`),
  ];
  return !isKnown(sent) ? sent : !isKnown(received) ? received : sent + received;
}

/** `elapsedSeconds` is the time since the last sample. */
export function momentOf(
  activity: Reading<GpuActivity>,
  utilization: Utilization | undefined,
  processes: GpuProcess[],
  elapsedSeconds: number,
): Moment | undefined {
  const kernelPercent = known(field(activity, 'kernelPercent')) ?? utilization?.gpuPercent;
  if (kernelPercent === undefined) return undefined;
  const loadPercent = known(field(activity, 'smPercent')) ?? kernelPercent;
  // A copy needs no kernel.
  const isCopying =
    (known(field(activity, 'dramPercent')) ?? utilization?.memoryPercent ?? 0) >= 1 ||
    links.some((link) => (known(linkBytesPerSecond(activity, link)) ?? 0) > quietLinkBytesPerSecond);
  return {
    // Utilisation covers the last second at most, however long ago we asked.
    seconds: Math.min(elapsedSeconds, known(activity)?.seconds ?? 1),
    kernelPercent,
    loadPercent,
    isIdle: kernelPercent < 0.5 && loadPercent < 0.5 && !isCopying,
    seesPcie: isKnown(linkBytesPerSecond(activity, 'pcie')),
    holdsMemory: processes.some(
      ({ types, usedBytes }) => types.join() !== 'graphics' && (known(usedBytes) ?? 0) >= heldBytes,
    ),
  };
}

const secondsOf = (moments: Moment[]) => moments.reduce((sum, { seconds }) => sum + seconds, 0);

/** A pause between two steps is not idleness, so no sample in the window may show work. */
function idleHolder(window: Moment[]): Note | undefined {
  const held = window.slice(window.findLastIndex(({ holdsMemory }) => !holdsMemory) + 1);
  const seconds = Math.min(Math.floor(secondsOf(held) + 0.1), windowSeconds);
  if (seconds < 1 || !window.every(({ isIdle }) => isIdle)) return undefined;
  const span = seconds < windowSeconds ? `${seconds} s` : `${seconds} s or more`;
  const rest = window.every(({ seesPcie }) => seesPcie)
    ? 'while a process holds its memory'
    : 'with memory held; PCIe copies cannot be seen';
  return { id: 'idle-holder', text: `seen idle for ${span}, ${rest}` };
}

/** A job that has just begun or ended also has a low mean, so each third of the window must have gaps and work. */
function waiting(window: Moment[]): Note | undefined {
  if (window.length < 3 || secondsOf(window) < windowSeconds / 2) return undefined;
  const edge = (third: number) => Math.round((window.length * third) / 3);
  const means = [0, 1, 2]
    .map((third) => window.slice(edge(third), edge(third + 1)))
    .map((part) => part.reduce((sum, each) => sum + each.kernelPercent * each.seconds, 0) / secondsOf(part));
  if (!means.every((mean) => mean >= 5 && mean <= 70) || !window.every(({ holdsMemory }) => holdsMemory))
    return undefined;
  return { id: 'waiting', text: 'often without a kernel: it waits for its input or for the CPU' };
}

const limits = [
  ['tensorPercent', 'tensor-bound', 'busy mostly on its tensor cores'],
  ['fp64Percent', 'fp64-bound', 'busy mostly with FP64 arithmetic'],
  ['fp32Percent', 'fp32-bound', 'busy mostly with FP32 arithmetic, not on its tensor cores'],
  ['fp16Percent', 'fp16-bound', 'busy mostly with FP16 arithmetic, not on its tensor cores'],
  ['dramPercent', 'memory-bound', 'busy mostly with moving memory, not with arithmetic'],
] as const;

/** A collective fills a link from a few multiprocessors, as it should. */
const mayUseLink = (activity: GpuActivity) =>
  links
    .map((link) => linkBytesPerSecond(activity, link))
    .some((rate) => (isKnown(rate) ? rate >= busyLinkBytesPerSecond : hidesSomething(rate)));

/** One unit must be at least half busy and well ahead of all others, so none of them may be unread. */
function kindOfWork(activity: GpuActivity): Note | undefined {
  const { kernelPercent, smPercent } = activity;
  if (!isKnown(kernelPercent) || !isKnown(smPercent)) return undefined;
  if (kernelPercent >= 90 && smPercent <= 25 && !mayUseLink(activity))
    return { id: 'small-kernels', text: 'kernels run all the time, but on few of its multiprocessors' };
  if (!limits.every(([key]) => isKnown(activity[key]))) return undefined;
  const [first, second] = limits
    .map(([key, id, text]) => ({ percent: known(activity[key]) ?? 0, note: { id, text } }))
    .sort((left, right) => right.percent - left.percent);
  return first && second && first.percent >= Math.max(50, 1.5 * second.percent) ? first.note : undefined;
}

/** What the figures mean, where that is clear. `moments` end with the present one. */
export function notesOn(moments: Moment[], activity: Reading<GpuActivity>, slowdowns: string[]): Note[] {
  let start = moments.length;
  for (let seconds = 0; start > 0 && (seconds < windowSeconds || moments.length - start < 3); )
    seconds += moments[--start]?.seconds ?? 0;
  const window = moments.slice(start);
  const work = idleHolder(window) ?? waiting(window) ?? (isKnown(activity) ? kindOfWork(activity) : undefined);
  return [
    ...(slowdowns.length > 0 ? [{ id: 'slowed' as const, text: `slowed down by ${slowdowns.join(' and ')}` }] : []),
    ...(work ? [work] : []),
  ];
}
