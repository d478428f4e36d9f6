import { signOfLoss } from '../diagnose/facts/health';
import type { Gpu } from '../machine/gpu';
import { isKnown, isUnavailable, type Unavailable } from '../snapshot/reading';

const isFailure = (reading: unknown): reading is Unavailable =>
  isUnavailable(reading) && ['failed', 'timed-out', 'crashed'].includes(reading.unavailable);

/** Why NVML gives no trustworthy figures for a GPU, where that is a fault. A refusal or a lack of NVML is none. */
export function silenceOf(gpu: Gpu): Unavailable | undefined {
  const { nvml } = gpu;
  if (!isKnown(nvml)) return isFailure(nvml) ? nvml : undefined;
  const figures = [nvml.memory, nvml.utilization, nvml.temperatureCelsius, nvml.powerDrawWatts];
  return (
    signOfLoss(gpu) ??
    Object.values(nvml).find((value): value is Unavailable => isFailure(value) && value.unavailable !== 'failed') ??
    (figures.some(isKnown) ? undefined : figures.find(isFailure))
  );
}
