import {
  type AttributeGroup,
  type AttributeUnit,
  attributePrefix,
  deviceAttributes,
} from '../../cuda/tables/attributes';
import type { Gpu, InstanceRecord } from '../../machine/gpu';
import { properties } from '../../machine/properties';
import { placedIn, type Section, textOf } from '../../machine/property';
import { type Block, type Cell, cell, fields, heading } from '../../render/blocks';
import { yesOrNo } from '../../render/units';
import { formatBytes } from '../../snapshot/bytes';
import { field, isKnown, known, type Reading } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import type { GpuRecord } from './record';

const groupTitles: Record<AttributeGroup | 'newer', string> = {
  execution: 'Execution limits',
  memory: 'Device memory and caches',
  'host-memory': 'Host and managed memory',
  streams: 'Streams and concurrency',
  sharing: 'Sharing with other processes, devices and APIs',
  platform: 'Platform',
  textures: 'Textures',
  surfaces: 'Surfaces',
  newer: 'Attributes newer than this release',
};

const formats: Record<AttributeUnit, (value: number) => string> = {
  number: String,
  flag: yesOrNo,
  bytes: (value) => (value < 1024 ? `${value} B` : `${formatBytes(value)} (${value})`),
  kilohertz: (value) => `${value / 1000} MHz`,
  bits: (value) => `${value} bits`,
  hex: (value) => `0x${(value >>> 0).toString(16)}`,
};

const catalogue = new Map<string, { group: AttributeGroup; unit: AttributeUnit }>(
  deviceAttributes.map(([, name, group, unit]) => [name, { group, unit }]),
);

const dimension = /_(X|Y|Z|WIDTH|HEIGHT|DEPTH|LAYERS)(?=(_ALTERNATE)?$)/;

/** The driver's own names are kept, since they are what a programmer searches for. Dimensions share a row. */
function groupRows(attributes: [name: string, value: Reading<number>][]): [string, Cell][] {
  const rows = new Map<string, Cell[]>();
  for (const [name, value] of attributes) {
    const unit = catalogue.get(name)?.unit ?? 'number';
    const label = unit === 'number' && isKnown(value) ? name.replace(dimension, '') : name;
    const text = cell(value, (number) => `${formats[unit](number)}${name.endsWith('_LAYERS') ? ' layers' : ''}`);
    rows.set(label, [...(rows.get(label) ?? []), text]);
  }
  return [...rows].map(([label, values]) => [label, values.length === 1 ? (values[0] ?? '') : values.join(' × ')]);
}

function attributeBlocks(attributes: Reading<Record<string, Reading<number>>>): Block[] {
  if (!isKnown(attributes)) return [fields([['CUDA attributes', attributes]])];
  const named = Object.entries(attributes).map(([key, value]): [string, Reading<number>] => [
    key.replace(attributePrefix, ''),
    value,
  ]);
  return Object.entries(groupTitles).flatMap(([group, title]) => {
    const rows = groupRows(named.filter(([name]) => (catalogue.get(name)?.group ?? 'newer') === group));
    return rows.length > 0 ? [heading(title, 2), fields(rows)] : [];
  });
}

function instanceBlocks({ attributes, ...instance }: InstanceRecord): Block[] {
  return [
    heading(`MIG instance: ${known(instance.name) ?? 'unnamed'}`),
    fields([
      ['UUID', cell(instance.uuid)],
      ['CUDA index', cell(instance.cudaIndex)],
      ['GPU instance', cell(instance.gpuInstanceId)],
      ['Compute instance', cell(instance.computeInstanceId)],
      ['Multiprocessors', cell(instance.multiprocessors)],
      ['Memory', textOf(instance.memory.totalBytes, 'bytes', yesOrNo)],
    ]),
    ...(attributes && isKnown(attributes) ? attributeBlocks(attributes) : []),
  ];
}

function linesOf(gpu: Gpu, snapshot: Snapshot) {
  const lines: { place: readonly [Section, number?]; label: string; text: Reading<string> }[] = [];
  for (const { label, unit, read, line } of properties) {
    const value = line && read(gpu, snapshot, true);
    if (!line || value === undefined) continue;
    const [text, above] = [textOf(value, unit, yesOrNo), lines.at(-1)];
    if (typeof line !== 'function') lines.push({ place: line, label, text });
    else if (above) above.text = line(above.text, text);
  }
  return lines;
}

export function detailBlocks(gpu: Gpu, snapshot: Snapshot, { migInstances }: GpuRecord): Block[] {
  const lines = linesOf(gpu, snapshot);
  const section = (name: Section) => fields(placedIn(name, lines).map(({ label, text }) => [label, text]));
  return [
    heading(`═══ ${known(gpu.name) ?? 'Unnamed GPU'} at ${known(gpu.pciBusId) ?? 'an unknown address'} ═══`),
    section('identity'),
    heading('Memory', 2),
    section('memory'),
    heading('Clocks, power and link', 2),
    section('state'),
    heading('Memory health', 2),
    section('health'),
    ...attributeBlocks(field(gpu.cuda, 'attributes')),
    ...migInstances.flatMap(instanceBlocks),
  ];
}
