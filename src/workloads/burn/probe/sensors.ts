import { bind } from '../../../cuda/ffi/bind';
import { must } from '../../../probes/gpu/must';
import { openNvml } from '../../../probes/nvml/open';
import { propertyGroups } from '../../../probes/nvml/properties';
import type { Subject } from '../../../probes/nvml/subject';
import { deviceRows } from '../../../probes/nvml/subject';
import { XidEvents } from '../../../probes/nvml/xid-events';
import type { Probe } from '../../../probes/probe';
import { isKnown, mapReading, notCollected, type Reading } from '../../../snapshot/reading';
import type { LoadSensors } from '../../../snapshot/schema';

export interface WatchedGpu {
  subject: Subject;
  xids: XidEvents;
}

/** Only for use within `untilFailure`. */
export function watchGpu(probe: Probe, nvmlIndex: number): WatchedGpu {
  const library = must(openNvml(probe));
  const nvml = bind(library, deviceRows);
  must(nvml.init());
  const { device } = must(nvml.getDevice({ index: nvmlIndex }));
  return { subject: { nvml, device, host: probe.host, withProcesses: false }, xids: new XidEvents(library, device) };
}

const higher = (earlier: Reading<number>, now: Reading<number>) =>
  isKnown(earlier) && (!isKnown(now) || earlier > now) ? earlier : now;

/** Adds what NVML shows now to the earlier samples of a load. */
export function withSample(earlier: Reading<LoadSensors>, gpu: Subject): Reading<LoadSensors> {
  const { usage, details } = propertyGroups;
  const now = details.throttleReasons(gpu);
  if (!isKnown(now)) return isKnown(earlier) ? earlier : now;
  const sensors = isKnown(earlier)
    ? earlier
    : {
        ...{ sampleCount: 0, reasons: [], watts: notCollected, celsius: notCollected, memoryMegahertz: notCollected },
        limitWatts: usage.powerLimitWatts(gpu),
        defaultLimitWatts: mapReading(
          gpu.nvml.getDefaultPowerLimitMilliwatts({ device: gpu.device }),
          ({ value }) => value / 1000,
        ),
      };
  const counts = new Map(sensors.reasons.map(({ reason, count }) => [reason, count]));
  for (const reason of now) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return {
    ...sensors,
    sampleCount: sensors.sampleCount + 1,
    reasons: [...counts].map(([reason, count]) => ({ reason, count })),
    watts: higher(sensors.watts, usage.powerDrawWatts(gpu)),
    celsius: higher(sensors.celsius, usage.temperatureCelsius(gpu)),
    memoryMegahertz: higher(sensors.memoryMegahertz, details.memoryClockMegahertz(gpu)),
  };
}
