import { gpuMetrics } from '../../inspection/gpu-metrics';
import type { Metric } from '../../render/prometheus';
import { isKnown, known } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import type { Track } from './history';
import type { DeviceRecord, TopData } from './schema';

function xidMetrics({ xids }: Track, { xidCount }: DeviceRecord, uuid: string): Metric[] {
  const byCode = [...xids].map(([code, { latest, count }]) => ({
    labels: { uuid, code, culprit: latest.culprit },
    seconds: Date.parse(latest.time) / 1000,
    count,
  }));
  // These outlast the listening, since an alert needs the Xid with which a GPU was lost.
  const times = byCode.map(({ labels, seconds }) => ({
    name: 'gpu_last_xid_timestamp_seconds',
    help: 'When an Xid of this code was last heard.',
    labels,
    value: seconds,
  }));
  if (!isKnown(xidCount)) return times;
  return [
    // This series starts at 0. One that first appears at 1 shows no increase.
    { name: 'gpu_xids_total', help: 'Xid events since top began.', labels: { uuid }, value: xidCount },
    ...byCode.map(({ labels, count }) => ({
      name: 'gpu_xids_by_code_total',
      help: 'Xid events of one code since top began.',
      labels,
      value: count,
    })),
    ...times,
  ];
}

function deviceMetrics(track: Track, device: DeviceRecord, snapshot: Snapshot): Metric[] {
  const uuid = known(device.uuid);
  const { processCount, migInstances } = device;
  const own = gpuMetrics(track.gpu, snapshot, track.silence);
  if (!uuid) return own;
  return [
    ...own,
    ...(isKnown(processCount)
      ? [{ name: 'gpu_processes', help: 'Processes that hold the GPU.', labels: { uuid }, value: processCount }]
      : []),
    ...[device, ...migInstances].flatMap((part) =>
      part.notes.map(({ id }) => ({
        name: 'gpu_note',
        help: 'What the figures mean now.',
        labels: { uuid, mig_uuid: part === device ? undefined : known(part.uuid), id },
        value: 1,
      })),
    ),
    ...xidMetrics(track, device, uuid),
  ];
}

/** A command's arguments can hold secrets, so a process goes by its name. */
function processMetric(holder: TopData['processes'][number]): Metric[] {
  const { deviceUuid, usedBytes, pid, gpuInstanceId, computeInstanceId, user, name, container, slurmJob } = holder;
  if (!isKnown(usedBytes) || !isKnown(deviceUuid)) return [];
  const labels = {
    uuid: deviceUuid,
    gpu_instance: gpuInstanceId,
    compute_instance: computeInstanceId,
    pid,
    user: known(user),
    name: known(name),
    container_id: known(container),
    slurm_job: known(slurmJob),
  };
  return [{ name: 'process_memory_bytes', help: 'GPU memory that a process holds.', labels, value: usedBytes }];
}

/** `tracks` are in the order of the data's devices. */
export function topMetrics(tracks: Track[], { devices, processes }: TopData, snapshot: Snapshot): Metric[] {
  return [
    ...devices.flatMap((device, place) => (tracks[place] ? deviceMetrics(tracks[place], device, snapshot) : [])),
    ...processes.flatMap(processMetric),
  ];
}
