import { slowdownCauses } from '../../diagnose/rules/hardware/gpu-throttled';
import { type Gpu, type Instance, identityOf, instanceIdentityOf, memoryFigures, memoryOf } from '../../machine/gpu';
import { field, known, mapReading } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import { processesOf, type Track } from './history';
import { notesOn } from './notes';
import type { DeviceRecord, TopData } from './schema';

/** The GPU as it is now: one that does not answer has only its names. */
export function presentGpu({ gpu, silence }: Track): Gpu {
  return silence ? { ...gpu, nvml: silence, instances: [] } : gpu;
}

/** `gpu` is the track's GPU, either as it is now or as it last answered. */
export function deviceRecord(track: Track, gpu: Gpu, snapshot: Snapshot): DeviceRecord {
  const { nvml } = gpu;
  const notes = (part: Gpu | Instance, slowdowns: string[] = []) =>
    track.silence ? [] : notesOn(track.moments.get(known(part.uuid)) ?? [], field(part.nvml, 'activity'), slowdowns);
  const utilization = field(nvml, 'utilization');
  return {
    ...identityOf(track.gpu),
    stale: track.silence !== undefined,
    readAt: track.readAt,
    activity: field(nvml, 'activity'),
    utilization: { gpuPercent: field(utilization, 'gpuPercent'), memoryPercent: field(utilization, 'memoryPercent') },
    memory: memoryOf(gpu, snapshot),
    temperatureCelsius: field(nvml, 'temperatureCelsius'),
    power: { drawWatts: field(nvml, 'powerDrawWatts'), limitWatts: field(nvml, 'powerLimitWatts') },
    clocks: { smMegahertz: field(nvml, 'smClockMegahertz'), maxSmMegahertz: field(nvml, 'maxSmClockMegahertz') },
    throttleReasons: field(nvml, 'throttleReasons'),
    processCount: field(processesOf(gpu), 'length'),
    xidCount: mapReading(track.silence ?? track.isListening, () =>
      [...track.xids.values()].reduce((sum, { count }) => sum + count, 0),
    ),
    // The figures of a divided GPU mix several tenants' work.
    notes: notes(gpu, slowdownCauses(gpu)).filter(({ id }) => gpu.instances.length === 0 || id === 'slowed'),
    migInstances: gpu.instances.map((instance) => ({
      ...instanceIdentityOf(instance),
      activity: field(instance.nvml, 'activity'),
      memory: memoryFigures(field(instance.nvml, 'memory')),
      notes: notes(instance),
    })),
  };
}

export function processRecords(gpu: Gpu): TopData['processes'] {
  const { uuid: deviceUuid, nvmlIndex } = identityOf(gpu);
  return (known(processesOf(gpu)) ?? []).map((holder) => ({ deviceUuid, nvmlIndex, ...holder }));
}
