import { devicesWith, type UsableDevice } from '../../machine/cuda-devices';
import type { Gpu } from '../../machine/gpu';
import { field, known, type Reading } from '../../snapshot/reading';
import type { DeviceBurn, LoadFigures, Snapshot, WrongValues } from '../../snapshot/schema';
import { peakOf } from './peaks';

export type Burnt = UsableDevice & DeviceBurn;

/** The CUDA devices of these GPUs that `burn` reached, each with what it found. */
export function burntDevices(gpus: Gpu[], snapshot: Snapshot): Burnt[] {
  return devicesWith(gpus, snapshot, known(snapshot.burn)?.devices);
}

export interface Speed {
  /** Over the whole load, with the pauses between launches. */
  teraopsPerSecond: number;
  /** While the kernels ran, which a busy host does not lower. */
  teraopsInKernels: number;
  megahertz: number;
  percentOfPeak: number | undefined;
}

/** One load on one device. */
export interface Measurement {
  device: Burnt;
  id: string;
  outcome: Reading<LoadFigures>;
  speed: Speed | undefined;
  wrong: WrongValues | undefined;
}

function speedOf(device: Burnt, id: string, figures: LoadFigures | undefined): Speed | undefined {
  if (!figures || !('operations' in figures.work) || figures.seconds === 0 || figures.work.operations === 0)
    return undefined;
  const { operations, operationsPerClock, megahertz, multiprocessorCount } = figures.work;
  const peak = peakOf(device.cuda, id);
  return {
    teraopsPerSecond: operations / figures.seconds / 1e12,
    teraopsInKernels: (operationsPerClock * multiprocessorCount * megahertz) / 1e6,
    megahertz,
    percentOfPeak: peak && (100 * operationsPerClock) / peak,
  };
}

export const measurementsOf = (devices: Burnt[]): Measurement[] =>
  devices.flatMap((device) =>
    device.loads.map(({ id, outcome, wrongBefore }) => ({
      device,
      id,
      outcome,
      speed: speedOf(device, id, known(outcome)),
      wrong: known(outcome)?.wrong ?? wrongBefore,
    })),
  );

/** Other work took turns with ours, so our speed says nothing of the GPU. */
export const isTimeShared = ({ wasShared, gpu }: Burnt): boolean =>
  wasShared || field(gpu.nvml, 'virtualization') === 'vgpu';

export const isJudged = ({ device, outcome }: Measurement): boolean =>
  field(outcome, 'isComplete') === true && !isTimeShared(device);

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');

/** Each is the id of a finding. */
export type CauseId =
  | 'burn-wrong-result'
  | 'burn-load-failed'
  | 'burn-too-hot'
  | 'burn-power-brake'
  | 'burn-power-limit-lowered'
  | 'burn-clock-low'
  | 'burn-slow-for-its-clock'
  | 'burn-slower-than-neighbours';

/** Why a measurement falls short. */
export interface Cause {
  id: CauseId;
  text: string;
}
