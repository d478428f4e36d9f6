import { type Block, type Cell, type Column, cell, inTable, right, table } from '../../render/blocks';
import { commandCell, instanceNameCell, nameCell } from '../../render/gpu-summary';
import { gibibytes, level, mebibytes } from '../../render/units';
import { field, isKnown, known, type Reading } from '../../snapshot/reading';
import type { GpuActivity } from '../../snapshot/schema';
import type { Track } from './history';
import { linkBytesPerSecond } from './notes';
import type { DeviceRecord, TopData } from './schema';

/** A GPU with the figures that it last gave, which may be old. */
export interface Shown {
  track: Track;
  device: DeviceRecord;
  processes: TopData['processes'];
}

/** A line of the table: a GPU, or one of its instances. */
type Part = Pick<DeviceRecord, 'uuid' | 'activity'> &
  Partial<Omit<DeviceRecord, 'memory'>> & {
    memory: DeviceRecord['migInstances'][number]['memory'] & Partial<DeviceRecord['memory']>;
  };

const historyLength = 8;

const whole = (value: Reading<number> | undefined) => (value === undefined ? '' : cell(value, (n) => n.toFixed(0)));
const percent = (key: keyof GpuActivity) => (part: Part) => whole(field(part.activity, key));
const link = (name: 'pcie' | 'nvlink') => (part: Part) =>
  cell(linkBytesPerSecond(part.activity, name), (bytes) => (bytes / 1e9).toFixed(bytes < 9.95e9 ? 1 : 0));

function memoryCell({ memory: { usedBytes, totalBytes, shared } }: Part): Cell {
  const system = known(shared);
  const [used, total] = system
    ? [system.totalBytes - system.availableBytes, system.totalBytes]
    : [usedBytes, totalBytes];
  return cell(used, (bytes) => `${gibibytes(bytes)}/${Math.round((known(total) ?? 0) / 2 ** 30)}`);
}

/** The gravest first. Idling needs no word. */
const clockLimits = Object.entries({
  'hardware-thermal': 'heat',
  'power-brake': 'brake',
  'hardware-slowdown': 'slow',
  idle: '',
  'software-thermal': 'heat',
  'power-cap': 'power',
  'application-clocks': 'set',
  'sync-boost': 'sync',
  'display-clocks': 'set',
});

function limitCell({ throttleReasons = [], notes = [] }: Part): Cell {
  return cell(throttleReasons, (reasons) => ({
    text: clockLimits.find(([reason]) => reasons.includes(reason))?.[1] ?? (reasons.length > 0 ? 'other' : ''),
    tone: notes.some(({ id }) => id === 'slowed') ? 'bad' : undefined,
  }));
}

type Figure = [column: Column, cellOf: (part: Part) => Cell];

const spareColumns = ['FP32', 'PCIe', 'NVL', 'MemUtil', 'MHz'];

const counters: Figure[] = [
  [right('SM'), percent('smPercent')],
  [right('Tensor'), percent('tensorPercent')],
  [right('FP32'), percent('fp32Percent')],
  [right('DRAM'), percent('dramPercent')],
  [right('PCIe'), link('pcie')],
  [right('NVL'), link('nvlink')],
];

const utilization: Figure[] = [
  [right('Util'), (part) => whole(part.utilization?.gpuPercent)],
  [right('MemUtil'), (part) => whole(part.utilization?.memoryPercent)],
];

const state: Figure[] = [
  [right('GiB'), memoryCell],
  [right('W'), (part) => whole(part.power?.drawWatts)],
  [right('°C'), (part) => whole(part.temperatureCelsius)],
  [right('MHz'), (part) => whole(part.clocks?.smMegahertz)],
  [{ title: 'Limit' }, limitCell],
];

export const hasCounters = ({ device }: Shown): boolean =>
  [device, ...device.migInstances].some(({ activity }) => isKnown(field(activity, 'smPercent')));

/** A GPU without counters, unless it has never answered. */
export const lacksCounters = (shown: Shown): boolean => !hasCounters(shown) && shown.track.readAt !== null;

function ageText(readAt: string, now: number): string {
  const seconds = Math.max(0, Math.round((now - Date.parse(readAt)) / 1000));
  if (seconds < 100) return `${seconds} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} m` : `${Math.round(seconds / 3600)} h`;
}

function historyCell({ silence, readAt, moments }: Track, { uuid }: Part, now: number): Cell {
  if (silence) return { text: readAt ? `old ${ageText(readAt, now)}` : 'no reply', tone: 'bad' };
  const latest = moments.get(known(uuid))?.slice(-historyLength) ?? [];
  return latest
    .map(({ loadPercent }) => level(Math.round(loadPercent) / 100))
    .join('')
    .padStart(historyLength);
}

const faded = (value: Cell): Cell => ({ ...inTable(value), tone: 'faint' });

/** The width at which the names have room beside every figure. */
const widthForNames = 104;

export function gpuTable(gpus: Shown[], now: number, width: number): Block {
  const withCounters = gpus.some(hasCounters);
  const withUtilization = !withCounters || gpus.some(lacksCounters);
  const figures = [
    ...(withUtilization ? utilization.slice(0, withCounters ? 1 : 2) : []),
    ...(withCounters ? counters : []),
    ...state,
  ];
  const withNames = width >= (withCounters ? widthForNames : 80);
  // The table would sooner drop a column than narrow its gaps, and at 80 all of them fit with narrow gaps.
  const columns = figures.map(([column]) =>
    width < 80 && spareColumns.includes(column.title) ? { ...column, whenTight: 'drop' as const } : column,
  );
  const row = (track: Track, part: Part, label: Cell, name: Cell) => [
    label,
    ...(withNames ? [name] : []),
    historyCell(track, part, now),
    ...figures.map(([, cellOf]) => (track.silence ? faded(cellOf(part)) : cellOf(part))),
  ];
  return table(
    [
      right('GPU'),
      ...(withNames ? [{ title: 'Name', whenTight: 'cut' } as const] : []),
      { title: 'History' },
      ...columns,
    ],
    gpus.flatMap(({ track, device }) => [
      row(track, device, cell(device.nvmlIndex), nameCell(device.name)),
      ...device.migInstances.map((instance) =>
        row(track, instance, `└${known(instance.gpuInstanceId) ?? ''}`, instanceNameCell(instance.name)),
      ),
    ]),
  );
}

const placementOf = ({ slurmJob, container }: TopData['processes'][number]) =>
  known(slurmJob) ? `job ${slurmJob}` : (known(container) ?? '');

export function processTable(gpus: Shown[]): Block[] {
  const holders = gpus.flatMap(({ track, processes }) => processes.map((holder) => ({ holder, isOld: track.silence })));
  if (holders.length === 0) return [];
  const withPlacement = holders.some(({ holder }) => placementOf(holder));
  const rows = holders.map(({ holder, isOld }) => {
    const instance = holder.gpuInstanceId === null ? '' : `└${holder.gpuInstanceId}`;
    const cells = [
      cell(holder.nvmlIndex, (index) => `${isOld ? 'old ' : ''}${index}${instance}`),
      String(holder.pid),
      cell(holder.user),
      cell(holder.usedBytes, mebibytes),
      ...(withPlacement ? [placementOf(holder)] : []),
      commandCell(holder),
    ];
    return isOld ? cells.map(faded) : cells;
  });
  const placement: Column[] = withPlacement ? [{ title: 'Runs in', whenTight: 'cut' }] : [];
  const user: Column = { title: 'User', whenTight: 'cut' };
  return [
    table([right('GPU'), right('PID'), user, right('MiB'), ...placement, { title: 'Command', whenTight: 'cut' }], rows),
  ];
}
