import { DriverStatus } from '../../../cuda/tables/status';
import { takeWorkbench } from '../../../probes/gpu/context-ahead';
import { stop, untilFailure } from '../../../probes/gpu/must';
import { busyIfNoRoom } from '../../../probes/gpu/no-room';
import type { Workbench } from '../../../probes/gpu/workbench';
import type { Probe } from '../../../probes/probe';
import type { LoadId } from '../../../snapshot/loads';
import { isKnown, mapReading, notCollected, type Reading, statusOf, unavailable } from '../../../snapshot/reading';
import type { LoadFigures, LoadSensors, WrongValues } from '../../../snapshot/schema';
import { instructionFor } from './instructions';
import type { Load } from './load';
import { MemoryLoad } from './memory';
import { ProductLoad } from './products';
import { type WatchedGpu, watchGpu, withSample } from './sensors';

export { enterAhead as enter } from '../../../probes/gpu/context-ahead';

/** A stage answers this often, for the progress line and for what an interruption leaves. */
const sliceMs = 250;
const sampleMs = 100;

interface Request {
  ordinal: number;
  nvmlIndex: Reading<number>;
  id: LoadId;
  seconds: number;
  /** For a GPU that has the system's memory. */
  mostBytes: number | undefined;
}

let watched: Reading<WatchedGpu> | undefined;
let current: { load: Load; seconds: number; startedAt: number; sampledAt: number; sensors: Reading<LoadSensors> };

function newLoad(bench: Workbench, { id, mostBytes }: Request): Load {
  if (id === 'memory') return new MemoryLoad(bench, mostBytes);
  const [major = 0, minor = 0] = (['MAJOR', 'MINOR'] as const).map((part) =>
    bench.attribute(`COMPUTE_CAPABILITY_${part}`),
  );
  const instruction = instructionFor(id, 10 * major + minor);
  return instruction ? new ProductLoad(bench, instruction) : stop('not-supported', 'this GPU lacks the type');
}

/** Compiles a load's kernel and takes its memory. */
export function prepare(probe: Probe, request: Request): Reading<true> {
  watched ??= mapReading(request.nvmlIndex, (index) => untilFailure(() => watchGpu(probe, index)));
  const load = untilFailure(() => newLoad(takeWorkbench(probe, request.ordinal), request));
  if (statusOf(load) === DriverStatus.UnsupportedPtxVersion)
    return unavailable('not-supported', 'the driver is too old to compile this type');
  return mapReading(busyIfNoRoom(load, 'the load'), (ready) => {
    const now = performance.now();
    current = { load: ready, seconds: request.seconds, startedAt: now, sampledAt: now, sensors: notCollected };
    return true as const;
  });
}

function sampleIfDue(): void {
  if (!watched || performance.now() - current.sampledAt < sampleMs) return;
  current.sampledAt = performance.now();
  current.sensors = isKnown(watched) ? withSample(current.sensors, watched.subject) : watched;
}

const secondsSoFar = () => Math.max((performance.now() - current.startedAt) / 1000, current.load.gpuSeconds);

const workOneSlice = (): Reading<LoadFigures> =>
  untilFailure(() => {
    const { load } = current;
    const sliceEnd = performance.now() + sliceMs;
    const isOver = () => load.hasDoneEnough && secondsSoFar() >= current.seconds;
    do {
      load.advance();
      sampleIfDue();
    } while (!isOver() && performance.now() < sliceEnd);
    const isComplete = isOver();
    if (isComplete) load.finish();
    return { seconds: secondsSoFar(), isComplete, work: load.work, wrong: load.wrong, sensors: current.sensors };
  });

/** Goes on with the load that was prepared. A failure comes with what went wrong before it, and with its Xids. */
export function work(): { outcome: Reading<LoadFigures>; wrong: WrongValues; xids: Reading<number[]> } {
  const outcome = workOneSlice();
  return { outcome, wrong: current.load.wrong, xids: mapReading(watched ?? notCollected, ({ xids }) => xids.take()) };
}
