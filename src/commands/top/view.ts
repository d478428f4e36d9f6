import { activityProperties } from '../../machine/activity';
import { type Block, heading, note, paragraph, toned } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import type { View } from '../../render/view';
import { groupsOf } from '../../snapshot/collections';
import { isKnown, known, wasCollected } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import type { History } from './history';
import { topMetrics } from './metrics';
import { deviceRecord, presentGpu, processRecords } from './records';
import type { TopData, XidEvent } from './schema';
import { gpuTable, hasCounters, lacksCounters, processTable, type Shown } from './tables';

export const topColumns = [
  ...columnNames('time uuid name nvmlIndex pciBusId stale readAt activity.seconds'),
  ...activityProperties.map(({ key }) => `activity.${key}`),
  ...columnNames('gpuPercent memoryPercent', 'utilization'),
  ...columnNames('totalBytes reservedBytes usedBytes freeBytes shared.totalBytes shared.availableBytes', 'memory'),
  ...columnNames(`temperatureCelsius power.drawWatts power.limitWatts clocks.smMegahertz clocks.maxSmMegahertz
    throttleReasons processCount xidCount notes parentUuid gpuInstanceId computeInstanceId`),
];

export interface TopView extends View<TopData> {
  /** The same for a screen of this width that is drawn over, where past events stay in sight. */
  screenBlocks(width: number): Block[];
}

const labelOf = ({ device }: Shown) => String(known(device.nvmlIndex) ?? '?');

/** One line for all the GPUs of which the same is said, since eight often do the same. */
function grouped(sayings: [label: string, text: string][]): string[] {
  const labels = groupsOf(sayings.map(([label, text]) => [text, label] as const));
  return [...labels].map(([text, all]) => `GPU ${[...new Set(all)].join(',')}: ${text}`);
}

function title(gpus: Shown[], time: string): string {
  const names = [...new Set(gpus.flatMap(({ device }) => known(device.name) ?? []))];
  const what = names.length === 1 ? `${gpus.length > 1 ? `${gpus.length} × ` : ''}${names[0]}` : `${gpus.length} GPUs`;
  return `${time.slice(0, 19)}Z  ${what}${gpus.some(hasCounters) ? '  (in %; links in GB/s)' : ''}`;
}

function withoutCounters({ device: { activity, utilization, migInstances } }: Shown): string {
  const why = isKnown(activity) ? activity.smPercent : activity;
  const isLacking = !isKnown(why) && ['not-supported', 'symbol-missing'].includes(why.unavailable);
  const reason = !wasCollected(why) ? 'GPM not recorded' : isLacking || isKnown(why) ? 'no GPM counters' : why.detail;
  if (isKnown(utilization.gpuPercent)) return `Util is only the % of time with any kernel running (${reason})`;
  return `no activity figure${migInstances.length > 0 ? ' under MIG' : ''} (${reason})`;
}

const eventLine = ({ time, nvmlIndex, code, meaning }: XidEvent): Block =>
  toned(`${time.slice(11, 19)} GPU ${known(nvmlIndex) ?? '?'}: Xid ${code}. ${meaning ?? ''}`, 'warning');

/** What could not be seen, so that nobody takes its absence for good news. */
function gapsOf({ track, device: { processCount, xidCount, memory }, processes }: Shown): string[] {
  if (track.silence) return [];
  const isHidden = processCount === 0 && processes.length === 0 && (known(memory.usedBytes) ?? 0) > 2 ** 30;
  return [
    ...(isKnown(processCount) ? [] : [`processes could not be listed (${processCount.detail})`]),
    ...(isHidden ? ['memory is in use by a process that NVML does not list here'] : []),
    ...(isKnown(xidCount) || !wasCollected(xidCount) ? [] : [`Xids are not watched (${xidCount.detail})`]),
  ];
}

function blocksOf(gpus: Shown[], time: string, events: XidEvent[], width: number): Block[] {
  if (gpus.length === 0) return [];
  const about = (say: (gpu: Shown) => string[]) =>
    grouped(gpus.flatMap((gpu) => say(gpu).map((text): [string, string] => [labelOf(gpu), text])));
  const notes = gpus.flatMap((gpu) =>
    [gpu.device, ...gpu.device.migInstances].flatMap((part) => {
      const instance = 'gpuInstanceId' in part ? `└${known(part.gpuInstanceId)}` : '';
      return part.notes.map(({ text }): [string, string] => [labelOf(gpu) + instance, text]);
    }),
  );
  const silences = about(({ track: { silence, readAt } }) =>
    silence ? [`${readAt ? 'old figures' : 'no figures'}: ${silence.detail}`] : [],
  );
  return [
    heading(title(gpus, time)),
    gpuTable(gpus, Date.parse(time), width),
    ...silences.map((line) => toned(line, 'bad')),
    ...events.map(eventLine),
    ...grouped(notes).map(paragraph),
    ...about((gpu) => [...(lacksCounters(gpu) ? [withoutCounters(gpu)] : []), ...gapsOf(gpu)]).map(note),
    ...processTable(gpus),
  ];
}

function csvRows({ time, devices }: TopData): object[] {
  return devices.flatMap(({ migInstances, ...device }) =>
    [device, ...migInstances].map((part) => ({
      time,
      ...part,
      notes: part.notes.map(({ id }) => id),
      parentUuid: part === device ? null : device.uuid,
    })),
  );
}

/** One frame. Only the blocks show old figures, marked as such; every other format leaves them out. */
export function topView(history: History, snapshot: Snapshot, time: string, width: number): TopView {
  const { tracks, recentEvents } = history;
  const data: TopData = {
    time,
    devices: tracks.map((track) => deviceRecord(track, presentGpu(track), snapshot)),
    processes: tracks.flatMap((track) => processRecords(presentGpu(track))),
    events: history.takeEvents(),
  };
  const gpus = tracks.map((track, place) => ({
    track,
    device: (!track.silence && data.devices[place]) || deviceRecord(track, track.gpu, snapshot),
    processes: processRecords(track.gpu),
  }));
  return {
    data,
    blocks: blocksOf(gpus, time, data.events, width),
    screenBlocks: (columns) => blocksOf(gpus, time, recentEvents, columns),
    metrics: () => topMetrics(tracks, data, snapshot),
    columns: topColumns,
    rows: csvRows(data),
  };
}
