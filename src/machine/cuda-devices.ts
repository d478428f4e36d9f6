import { field, firstKnown, isKnown, known, notCollected, type Reading, wasCollected } from '../snapshot/reading';
import type { CudaDevice, LaunchCheck, Snapshot } from '../snapshot/schema';
import { type Gpu, uuidsOf } from './gpu';

/** What a CUDA program can run on: a whole GPU, or one MIG instance. */
export interface UsableDevice {
  gpu: Gpu;
  cuda: CudaDevice;
  totalBytes: Reading<number>;
  freeBytes: Reading<number>;
}

/** The devices come in CUDA's order. Memory is as nvidia-smi counts it, or the system's for a GPU that has none of its own. */
export function usableDevices(gpus: Gpu[], { systemMemory }: Snapshot): UsableDevice[] {
  return gpus
    .flatMap((gpu) => [gpu, ...gpu.instances].map(({ cuda, nvml }) => ({ gpu, cuda, memory: field(nvml, 'memory') })))
    .flatMap(({ gpu, cuda, memory }) => {
      if (!isKnown(cuda)) return [];
      const isShared = known(cuda.integrated) === true && !isKnown(memory);
      return {
        gpu,
        cuda,
        totalBytes: firstKnown(field(memory, 'totalBytes'), cuda.totalBytes),
        freeBytes: isShared ? field(systemMemory, 'availableBytes') : field(memory, 'freeBytes'),
      };
    })
    .sort((left, right) => left.cuda.index - right.cuda.index);
}

/** The devices that a workload reached, each with its entry of `results`. */
export function devicesWith<T extends { index: number }>(
  gpus: Gpu[],
  snapshot: Snapshot,
  results: T[] | undefined,
): (UsableDevice & T)[] {
  if (!results) return [];
  return usableDevices(gpus, snapshot).flatMap((device) => {
    const found = results.find(({ index }) => index === device.cuda.index);
    return found ? [{ ...device, ...found }] : [];
  });
}

/** Each GPU once, however many of its MIG instances are among the devices. */
export const gpuUuidsOf = (devices: UsableDevice[]) => [...new Set(uuidsOf(devices.map(({ gpu }) => gpu)))];

/** A MIG instance goes by its own UUID, as NVML writes it. */
export function uuidOfDevice({ gpu, cuda }: Pick<UsableDevice, 'gpu' | 'cuda'>): Reading<string> {
  return firstKnown((gpu.instances.find((instance) => instance.cuda === cuda) ?? gpu).uuid, cuda.uuid);
}

/** A context takes up to about this much, which a job that has the rest may be about to ask for. */
const contextBytes = 2 ** 30;
const nearlyFullFraction = 0.05;

export function isNearlyFull({ totalBytes, freeBytes }: UsableDevice): boolean {
  if (!isKnown(totalBytes) || !isKnown(freeBytes)) return false;
  return freeBytes < Math.max(totalBytes * nearlyFullFraction, Math.min(contextBytes, totalBytes / 2));
}

export function untriedLaunchCheck(index: number): LaunchCheck {
  return {
    index,
    context: notCollected,
    kernel: notCollected,
    result: notCollected,
    pool: notCollected,
    sampleGraph: notCollected,
  };
}

/** True if the kernel gave the right result, or else the first thing on the way to it that did not pass. */
export function launchOutcome(check: LaunchCheck | undefined): Reading<true> {
  if (!check) return notCollected;
  return [check.context, check.kernel].find((outcome) => !isKnown(outcome) && wasCollected(outcome)) ?? check.result;
}
