import { isKnown, known, type Reading } from '../snapshot/reading';
import type { GpuProcess } from '../snapshot/schema';

/** NVML lists processes in an order of its own, which changes between calls. */
export const byPid = (left: GpuProcess, right: GpuProcess): number =>
  left.pid - right.pid ||
  (left.gpuInstanceId ?? 0) - (right.gpuInstanceId ?? 0) ||
  (left.computeInstanceId ?? 0) - (right.computeInstanceId ?? 0);

interface Holder {
  processes: Reading<GpuProcess[]>;
}

/** Under MIG the parent's list needs root; each instance's own is open to whoever may use it. */
export function allProcesses({ processes, migInstances }: Holder & { migInstances: Holder[] }): Reading<GpuProcess[]> {
  const ofInstances = migInstances.map((instance) => instance.processes).filter(isKnown);
  return ofInstances.length > 0 && !known(processes)?.length ? ofInstances.flat() : processes;
}
