import { furtherSignsOfHealth } from '../../diagnose/facts/health';
import { searchDriverLog } from '../../diagnose/host-fixes';
import { gpuHealthUnread } from '../../diagnose/rules/hardware/gpu-health-unread';
import { type Machine, signsOfHealth } from '../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../machine/gpu';
import type { Finding } from '../../snapshot/finding';
import { field, isUnavailable, known } from '../../snapshot/reading';
import type { Track } from './history';

const ofEachPart = ['memory', 'activity', 'processes'] as const;
const ofWholeGpu = [
  'utilization',
  'temperatureCelsius',
  'powerDrawWatts',
  'powerLimitWatts',
  'smClockMegahertz',
  'migInstances',
  'xidEvents',
  ...signsOfHealth,
] as const;

/** A reading that is not offered, or is refused, says nothing against the GPU. */
function failuresOf(machine: Machine, gpu: Gpu): string[] {
  const readings: unknown[] = [
    ...ofWholeGpu.map((key) => field(gpu.nvml, key)),
    ...furtherSignsOfHealth(machine, gpu).map(({ reading }) => reading),
    ...[gpu, ...gpu.instances].flatMap(({ nvml }) => [
      ...ofEachPart.map((key) => field(nvml, key)),
      ...Object.values(known(field(nvml, 'activity')) ?? {}),
    ]),
  ];
  const failed = readings.filter(isUnavailable).filter(({ unavailable }) => unavailable === 'failed');
  return [...new Set(failed.map(({ detail }) => `${labelOf(gpu)}: ${detail}`))];
}

/** About the GPUs that answer some calls and fail others. */
export function failedReadsFinding(machine: Machine, tracks: Track[]): Finding | undefined {
  const gpus = tracks.flatMap(({ gpu, silence }) => (silence || failuresOf(machine, gpu).length === 0 ? [] : gpu));
  if (gpus.length === 0) return undefined;
  const { id, severity, step } = gpuHealthUnread;
  return {
    id,
    severity,
    step,
    title: "Some of a GPU's readings fail",
    deviceUuids: uuidsOf(gpus),
    evidence: gpus.flatMap((gpu) => failuresOf(machine, gpu)),
    fix: [{ ...searchDriverLog(machine, 'Xid'), verified: false }],
  };
}
