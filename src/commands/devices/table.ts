import { type Gpu, type InstanceRecord, labelOf } from '../../machine/gpu';
import { type Block, type Cell, type Column, cell, note, table } from '../../render/blocks';
import { instanceNameCell, nameCell } from '../../render/gpu-summary';
import { gibibytes } from '../../render/units';
import { isKnown, known, reasonOf } from '../../snapshot/reading';
import type { GpuRecord } from './record';

const columns: Column[] = [
  { title: 'CUDA', align: 'right' },
  { title: 'NVML', align: 'right' },
  { title: 'Name', whenTight: 'wrap' },
  { title: 'Arch' },
  { title: 'Mem GiB', align: 'right' },
  { title: 'Use', align: 'right' },
  { title: 'Temp', align: 'right' },
  { title: 'Power', align: 'right' },
  { title: 'PCI' },
  { title: 'UUID', whenTight: 'drop' },
];

function memoryCell(memory: InstanceRecord['memory']): Cell {
  const { usedBytes, totalBytes, cudaTotalBytes } = memory;
  if (isKnown(usedBytes) && isKnown(totalBytes)) return `${gibibytes(usedBytes)}/${gibibytes(totalBytes)}`;
  return isKnown(cudaTotalBytes) ? gibibytes(cudaTotalBytes) : cell(totalBytes);
}

function rowsOf(device: GpuRecord): Cell[][] {
  const { memory, power } = device;
  const shared = known(memory.shared);
  const limit = isKnown(power.limitWatts) ? `/${Math.round(power.limitWatts)}` : '';
  const own = [
    cell(device.cudaIndex),
    cell(device.nvmlIndex),
    nameCell(device.name),
    cell(device.computeCapability, (capability) => `${known(device.architecture) ?? ''} ${capability}`.trim()),
    shared ? `${gibibytes(shared.totalBytes)} shared` : memoryCell(memory),
    cell(device.utilization.gpuPercent, (percent) => `${percent}%`),
    cell(device.temperatureCelsius, (degrees) => `${degrees}°C`),
    cell(power.drawWatts, (watts) => ({ text: `${Math.round(watts)}${limit}W`, short: `${Math.round(watts)}W` })),
    cell(device.pciBusId, (text) => ({ text, short: text.replace(/^0000:/, '') })),
    cell(device.uuid),
  ];
  const instances = device.migInstances.map((instance) => [
    cell(instance.cudaIndex),
    '',
    instanceNameCell(instance.name),
    cell(instance.multiprocessors, (count) => `${count} SMs`),
    memoryCell(instance.memory),
    ...['', '', '', ''],
    cell(instance.uuid),
  ]);
  return [own, ...instances];
}

function hiddenNotes(gpus: Gpu[]): Block[] {
  const labelsByReason = new Map<string, string[]>();
  const add = (label: string, cuda: Gpu['cuda']) => {
    if (isKnown(cuda) || reasonOf(cuda) === 'not-collected') return;
    const labels = labelsByReason.get(cuda.detail) ?? [];
    labelsByReason.set(cuda.detail, labels);
    if (!labels.includes(label)) labels.push(label);
  };
  for (const gpu of gpus) {
    const index = known(gpu.nvml)?.index;
    const label = index === undefined ? labelOf(gpu) : `nvml:${index}`;
    add(label, gpu.cuda);
    for (const { cuda } of gpu.instances) add(`the MIG instances of ${label} marked -`, cuda);
  }
  return [...labelsByReason].map(([reason, labels]) => note(`CUDA cannot see ${labels.join(', ')}: ${reason}.`));
}

export function deviceTable(devices: GpuRecord[], gpus: Gpu[]): Block[] {
  return devices.length === 0 ? [] : [table(columns, devices.flatMap(rowsOf)), ...hiddenNotes(gpus)];
}
