import { usesWindowsDriver } from '../../diagnose/driver-versions';
import { type Gpu, type Instance, identityOf, instanceIdentityOf, memoryFigures, memoryOf } from '../../machine/gpu';
import { allProcesses, byPid } from '../../machine/processes';
import { type Block, type Cell, type Column, cell, heading, note, right, table } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import { commandCell, instanceNameCell, nameCell } from '../../render/gpu-summary';
import { bar, mebibytes } from '../../render/units';
import type { Subject, View } from '../../render/view';
import { field, isKnown, known, mapReading, type Reading } from '../../snapshot/reading';
import type { GpuProcess, Snapshot } from '../../snapshot/schema';
import type { MemoryData } from './schema';

export const memoryColumns = [
  ...columnNames('time uuid name nvmlIndex pciBusId'),
  ...columnNames(
    `totalBytes reservedBytes usedBytes freeBytes shared.totalBytes
  shared.availableBytes cudaTotalBytes`,
    'memory',
  ),
  ...columnNames('totalBytes usedBytes freeBytes', 'bar1'),
  ...columnNames('parentUuid gpuInstanceId computeInstanceId pids processUsedBytes'),
];

type Order = (left: GpuProcess, right: GpuProcess) => number;

const largestFirst: Order = (left, right) =>
  (known(right.usedBytes) ?? 0) - (known(left.usedBytes) ?? 0) || byPid(left, right);

const sorted = (processes: Reading<GpuProcess[]>, order: Order) =>
  mapReading(processes, (list) => list.toSorted(order));

function instanceRecord(instance: Instance, order: Order) {
  return {
    ...instanceIdentityOf(instance),
    memory: memoryFigures(field(instance.nvml, 'memory')),
    processes: sorted(field(instance.nvml, 'processes'), order),
  };
}

function deviceRecord(gpu: Gpu, snapshot: Snapshot, order: Order) {
  const memory = memoryOf(gpu, snapshot);
  const bar1 = field(gpu.nvml, 'bar1');
  return {
    ...identityOf(gpu),
    // CUDA is asked only where NVML has no total.
    memory: { ...memory, cudaTotalBytes: isKnown(memory.totalBytes) ? undefined : field(gpu.cuda, 'totalBytes') },
    bar1: {
      totalBytes: field(bar1, 'totalBytes'),
      usedBytes: field(bar1, 'usedBytes'),
      freeBytes: field(bar1, 'freeBytes'),
    },
    processes: sorted(field(gpu.nvml, 'processes'), order),
    migInstances: gpu.instances.map((instance) => instanceRecord(instance, order)),
  };
}

type DeviceRecord = ReturnType<typeof deviceRecord>;

const gpuColumns: Column[] = [
  right('NVML'),
  { title: 'Name', whenTight: 'wrap' },
  { title: '' },
  ...['Used', 'Free', 'Reserved', 'Total', 'BAR1'].map(right),
];

const processColumns: Column[] = [
  right('NVML'),
  right('PID'),
  { title: 'User' },
  { title: 'Type', whenTight: 'drop' },
  right('MiB'),
  { title: 'Command', whenTight: 'cut' },
];

const nearlyFull = 0.9;

function figureCells({ totalBytes, reservedBytes, usedBytes, freeBytes }: ReturnType<typeof memoryFigures>): Cell[] {
  const fraction = isKnown(totalBytes) && isKnown(usedBytes) ? usedBytes / totalBytes : undefined;
  const gauge: Cell =
    fraction === undefined
      ? ''
      : { text: bar(fraction, 20), short: bar(fraction, 10), tone: fraction > nearlyFull ? 'warning' : undefined };
  return [gauge, ...[usedBytes, freeBytes, reservedBytes, totalBytes].map((bytes) => cell(bytes, mebibytes))];
}

function figuresToShow({ memory }: DeviceRecord): ReturnType<typeof memoryFigures> {
  const shared = known(memory.shared);
  if (!shared) return { ...memory, totalBytes: known(memory.cudaTotalBytes) ?? memory.totalBytes };
  const { totalBytes, availableBytes } = shared;
  return { ...memory, totalBytes, usedBytes: totalBytes - availableBytes, freeBytes: availableBytes };
}

function memoryRows(device: DeviceRecord): Cell[][] {
  const { bar1 } = device;
  const bar1Cell = cell(bar1.usedBytes, (used) => `${mebibytes(used)}/${mebibytes(known(bar1.totalBytes) ?? 0)}`);
  return [
    [cell(device.nvmlIndex), nameCell(device.name), ...figureCells(figuresToShow(device)), bar1Cell],
    ...device.migInstances.map(({ name, memory }) => ['', instanceNameCell(name), ...figureCells(memory), '']),
  ];
}

function processRow(device: DeviceRecord, holder: GpuProcess): Cell[] {
  const instance = holder.gpuInstanceId === null ? '' : ` GI ${holder.gpuInstanceId}`;
  return [
    cell(device.nvmlIndex, (index) => `${index}${instance}`),
    String(holder.pid),
    cell(holder.user),
    holder.types.join('+'),
    cell(holder.usedBytes, mebibytes),
    commandCell(holder),
  ];
}

const noFigureUnderWddm = 'Under WDDM, Windows manages the memory, and NVML has no figure for a process.';

function processBlocks(devices: DeviceRecord[], hasWindowsDriver: boolean): Block[] {
  const lists = devices.map((device) => ({ device, processes: allProcesses(device) }));
  const rows = lists.flatMap(({ device, processes }) =>
    (known(processes) ?? []).map((holder) => processRow(device, holder)),
  );
  const unlisted = [...new Set(lists.flatMap(({ processes }) => (isKnown(processes) ? [] : processes.detail)))];
  const someOrAll = lists.some(({ processes }) => isKnown(processes)) ? ' for every GPU' : '';
  const notes = unlisted.map((detail) => note(`Processes could not be listed${someOrAll}: ${detail}`));
  const lacksFigure = lists.some(({ processes }) => known(processes)?.some(({ usedBytes }) => !isKnown(usedBytes)));
  if (hasWindowsDriver && lacksFigure) notes.push(note(noFigureUnderWddm));
  if (rows.length > 0) return [table(processColumns, rows), ...notes];
  if (notes.length > 0) return notes;
  // An idle GPU shows a few MiB in use.
  const isInUse = devices.some(({ memory }) => (known(memory.usedBytes) ?? 0) > 256 * 2 ** 20);
  const hidden = hasWindowsDriver
    ? 'The Windows driver does not show them all'
    : 'Those of other containers may be hidden';
  return [note(isInUse ? `NVML lists no process. ${hidden}.` : 'No process holds GPU memory.')];
}

function viewOf({ machine, gpus }: Subject, order: Order, title: string): View<MemoryData> {
  const devices = gpus.map((gpu) => deviceRecord(gpu, machine.snapshot, order));
  const isShared = devices.some(({ memory }) => known(memory.shared));
  const blocks = [
    heading(title),
    table(gpuColumns, devices.flatMap(memoryRows)),
    ...(isShared ? [note("This GPU shares system memory, so the figures are the whole system's.")] : []),
    ...processBlocks(devices, usesWindowsDriver(machine)),
  ];
  return {
    data: { devices },
    blocks: devices.length > 0 ? blocks : [],
    columns: memoryColumns,
    rows: devices.flatMap(({ migInstances, ...device }) => [
      csvRow(machine.snapshot, device, null),
      ...migInstances.map((instance) => csvRow(machine.snapshot, instance, device.uuid)),
    ]),
  };
}

export const memoryView = (subject: Subject) => viewOf(subject, largestFirst, 'GPU memory in MiB');

/** One frame of --watch. Sizes change from frame to frame, so an order by size would move the rows about. */
export function memoryFrame(subject: Subject): View<MemoryData> {
  const time = subject.machine.snapshot.createdAt;
  const view = viewOf(subject, byPid, `GPU memory in MiB at ${time}`);
  return { ...view, data: { time, ...view.data } };
}

function csvRow(
  { createdAt }: Snapshot,
  { processes, ...holder }: { processes: Reading<GpuProcess[]> },
  parentUuid: Reading<string> | null,
) {
  const list = known(processes) ?? [];
  return {
    time: createdAt,
    ...holder,
    parentUuid,
    pids: list.map(({ pid }) => pid),
    processUsedBytes: list.map(({ usedBytes }) => known(usedBytes)),
  };
}
