import { activityProperties } from '../machine/activity';
import { type Gpu, type Instance, instanceIdentityOf } from '../machine/gpu';
import { properties } from '../machine/properties';
import type { Unit } from '../machine/property';
import type { Labels, Metric } from '../render/prometheus';
import type { Subject } from '../render/view';
import { field, known } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';
import { silenceOf } from './silence';

/** The base unit that Prometheus wants for each of ours, and the power of ten that leads to it. */
const baseUnits: Record<Unit | 'bytesPerSecond', [suffix: string, exponent: number]> = {
  bytes: ['_bytes', 0],
  bits: ['_bits', 0],
  percent: ['_ratio', -2],
  celsius: ['_celsius', 0],
  watts: ['_watts', 0],
  megahertz: ['_hertz', 6],
  bytesPerSecond: ['_bytes_per_second', 0],
  gigabytesPerSecond: ['_bytes_per_second', 9],
};

interface Row {
  key: string;
  label: string;
  metric?: string;
  unit?: keyof typeof baseUnits;
  choices?: readonly string[];
}

/** A number or a flag is one series, and a text is a label. What was not read gives nothing. */
function seriesOf(
  { key, label, metric, unit, choices = [] }: Row,
  value: unknown,
  labels: Labels,
  owner = 'gpu',
): Metric[] {
  const [suffix, exponent] = unit ? baseUnits[unit] : ['', 0];
  const family = { name: `${owner}_${metric}${suffix}`, help: `${label} (${key}).` };
  if (typeof value === 'number' || typeof value === 'boolean')
    return [{ ...family, labels, value: Number((Number(value) * 10 ** exponent).toPrecision(15)) }];
  if (typeof value !== 'string' && !Array.isArray(value)) return [];
  const held: string[] = [value].flat();
  return [...choices, ...held].map((text) => ({
    ...family,
    labels: { ...labels, value: text },
    value: Number(held.includes(text)),
  }));
}

const metricRows = properties.filter(({ metric }) => metric);

const activitySeries = ({ nvml }: Gpu | Instance, labels: Labels, owner?: string) =>
  activityProperties.flatMap((row) => seriesOf(row, field(field(nvml, 'activity'), row.key), labels, owner));

/** An instance's metrics have names of their own, so that a sum over GPUs counts nothing twice. */
function instanceMetrics(instance: Instance, uuid: string): Metric[] {
  const { name, gpuInstanceId } = instanceIdentityOf(instance);
  const labels = { uuid, mig_uuid: known(instance.uuid) };
  if (!labels.mig_uuid) return [];
  const memory = Object.entries(known(field(instance.nvml, 'memory')) ?? {});
  const names = { ...labels, name: known(name), gpu_instance: known(gpuInstanceId) };
  return [
    { name: 'mig_info', help: 'The names of a MIG instance.', labels: names, value: 1 },
    ...memory.flatMap(([part, bytes]) =>
      metricRows.filter(({ key }) => key === `memory.${part}`).flatMap((row) => seriesOf(row, bytes, labels, 'mig')),
    ),
    ...activitySeries(instance, labels, 'mig'),
  ];
}

/** A GPU that does not answer has only its names, and `up` at 0. */
export function gpuMetrics(gpu: Gpu, snapshot: Snapshot, silence = silenceOf(gpu)): Metric[] {
  const uuid = known(gpu.uuid);
  // A GPU that was lost before we looked has no UUID, and two such must stay apart.
  const labels = { uuid, nvml_index: uuid ? undefined : known(field(gpu.nvml, 'index')) };
  const names = {
    uuid,
    name: known(gpu.name),
    nvml_index: known(field(gpu.nvml, 'index')),
    pci_bus_id: known(gpu.pciBusId),
    driver: known(field(snapshot.nvml, 'driverVersion')),
  };
  const info = { name: 'gpu_info', help: 'The names of a GPU.', labels: names, value: 1 };
  const up = (value: number) => ({ name: 'gpu_up', help: 'Whether NVML answers for the GPU.', labels, value });
  if (silence) return [info, up(0)];
  if (!uuid) return [info];
  return [
    info,
    ...(known(field(gpu.nvml, 'reachable')) ? [up(1)] : []),
    ...metricRows.flatMap((row) => seriesOf(row, row.read(gpu, snapshot, false), labels)),
    ...activitySeries(gpu, labels),
    ...gpu.instances.flatMap((instance) => instanceMetrics(instance, uuid)),
  ];
}

export const machineMetrics = ({ machine, gpus }: Subject): Metric[] =>
  gpus.flatMap((gpu) => gpuMetrics(gpu, machine.snapshot));
