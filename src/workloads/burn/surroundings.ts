import { setTimeout as sleep } from 'node:timers/promises';
import { collect } from '../../collect/collector';
import type { ProbeSettings } from '../../collect/runner';
import { plural } from '../../diagnose/evidence';
import { type UsableDevice, uuidOfDevice } from '../../machine/cuda-devices';
import { uuidDigits } from '../../machine/gpu';
import { formatBytes } from '../../snapshot/bytes';
import { field, firstKnown, isKnown, known, mapReading, type Reading, unavailable } from '../../snapshot/reading';
import type { DeviceBurn, GpuProcess, NvmlDevice, Snapshot } from '../../snapshot/schema';

/** Who uses the GPUs and what errors they have had, with no context of ours. */
export function lookAtGpus(settings: ProbeSettings): Promise<Snapshot> {
  const deadline = AbortSignal.timeout(Math.ceil(settings.timeoutSeconds * 1000));
  return collect({ nvml: ['usage', 'processes', 'details'], kernelLog: true }, settings, deadline);
}

function gpuIn({ nvml }: Snapshot, { gpu }: UsableDevice): Reading<NvmlDevice> {
  return mapReading(field(nvml, 'devices'), (devices) =>
    mapReading(
      gpu.nvml,
      ({ index }) => devices.find((device) => device.index === index) ?? unavailable('not-found', 'NVML lost the GPU'),
    ),
  );
}

/** More than a desktop holds. A container sees the memory of other containers' processes, though not the processes. */
const mostIdleBytes = 2 * 2 ** 30;

/** What shows that others are using the device, or undefined. */
export function otherUseOf(look: Snapshot, device: UsableDevice): string | undefined {
  const gpu = known(gpuIn(look, device));
  const digits = uuidDigits(known(uuidOfDevice(device)) ?? '');
  const holder = known(gpu?.migInstances)?.find(({ uuid }) => uuidDigits(known(uuid) ?? '?') === digits) ?? gpu;
  if (!holder) return undefined;
  // Windows lists every program that draws as one that computes, too.
  const computes = ({ types }: GpuProcess) =>
    look.system.platform === 'win32' ? !types.includes('graphics') : types.some((type) => type !== 'graphics');
  const count = known(holder.processes)?.filter(computes).length ?? 0;
  if (count > 0) return `${plural(count, 'other process is', 'other processes are')} using it`;
  const usedBytes = known(holder.memory)?.usedBytes ?? 0;
  return usedBytes > mostIdleBytes ? `others hold ${formatBytes(usedBytes)} of its memory` : undefined;
}

/** The driver takes a moment to let go of a probe of ours that has ended. */
export async function untilOursHaveLeft(look: () => Promise<Snapshot>, devices: UsableDevice[]): Promise<Snapshot> {
  const first = await look();
  if (devices.every((device) => otherUseOf(first, device) === undefined)) return first;
  await sleep(500);
  return look();
}

function newEccErrorsOf(before: Reading<NvmlDevice>, after: Reading<NvmlDevice>): DeviceBurn['newEccErrors'] {
  const growth = (key: 'volatileCorrectedErrors' | 'volatileUncorrectedErrors') =>
    mapReading(field(before, key), (first) => mapReading(field(after, key), (last) => Math.max(0, last - first)));
  return mapReading(growth('volatileCorrectedErrors'), (corrected) =>
    mapReading(growth('volatileUncorrectedErrors'), (uncorrected) => ({ corrected, uncorrected })),
  );
}

function newLoggedXids(before: Snapshot, after: Snapshot, { gpu }: UsableDevice): Reading<number[]> {
  const seconds = (Date.parse(after.createdAt) - Date.parse(before.createdAt)) / 1000;
  const own = ({ kernelLog }: Snapshot) =>
    mapReading(field(kernelLog, 'xids'), (events) => events.filter(({ pciBusId }) => pciBusId === gpu.pciBusId));
  return mapReading(own(before), (old) =>
    mapReading(own(after), (events) => {
      const countIn = (list: typeof old, wanted: number) =>
        list.reduce((sum, { code, count }) => sum + (code === wanted ? count : 0), 0);
      // A full log drops old events, so a count can stand still. Ages are in whole seconds.
      const isNew = ({ code, ageSeconds }: (typeof old)[number]) =>
        countIn(events, code) > countIn(old, code) || ageSeconds < seconds - 2;
      return events.filter(isNew).map(({ code }) => code);
    }),
  );
}

/** A container can seldom read the kernel log, and NVML's events leave some Xids out, so both count. */
export function newErrorsOf(before: Snapshot, after: Snapshot, device: UsableDevice, events: Reading<number[]>) {
  const sources = [newLoggedXids(before, after, device), events] as const;
  return {
    newEccErrors: newEccErrorsOf(gpuIn(before, device), gpuIn(after, device)),
    newXids: mapReading(firstKnown(...sources), () => [...new Set(sources.filter(isKnown).flat())].slice(0, 256)),
  };
}
