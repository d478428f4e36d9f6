import { type AttributeName, attributePrefix } from '../cuda/tables/attributes';
import { computeModeNames, throttleReasonNames } from '../cuda/tables/nvml-enums';
import { formatBytes } from '../snapshot/bytes';
import {
  field,
  firstKnown,
  isKnown,
  type Known,
  known,
  mapReading,
  type Reading,
  unavailable,
} from '../snapshot/reading';
import type { NvmlDevice, Snapshot, SystemMemory } from '../snapshot/schema';
import { architectureOf } from './architecture';
import { type Gpu, type Instance, instanceIdentityOf, memoryFigures, memoryOf, sharesSystemMemory } from './gpu';

/** The value of each type that a row can name. Types are names, so that no listing has to load valibot. */
interface Values {
  count: number;
  integer: number;
  measure: number;
  flag: boolean;
  text: string;
  texts: string[];
  systemMemory: SystemMemory | null;
  instances: InstanceRecord[];
  attributes: Record<string, Reading<number>>;
}

export type ValueType = keyof Values;

const units = {
  bytes: (value: number) => `${formatBytes(value)} (${value} bytes)`,
  bits: (value: number) => `${value} bits`,
  percent: (value: number) => `${value}%`,
  celsius: (value: number) => `${Math.round(value)}°C`,
  watts: (value: number) => `${Math.round(value)} W`,
  megahertz: (value: number) => `${value} MHz`,
  gigabytesPerSecond: (value: number) => `${Math.round(value)} GB/s`,
};

export type Unit = keyof typeof units;
export type Section = 'identity' | 'memory' | 'state' | 'health';
export type FactGroup = 'model' | 'health' | 'link' | 'mode' | 'setting';

type Text = Reading<string>;

/** A group, and a rank in it. Rows without a rank come last, in the order of the table. */
type Place<Group> = readonly [group: Group, rank?: number];

interface Row<Type extends ValueType> {
  label: string;
  type: Type;
  unit?: Unit;
  /** Undefined leaves the key out, which only a row with `isOptional` may do. */
  read(gpu: Gpu, snapshot: Snapshot, isDetailed: boolean): Reading<Values[Type]> | undefined;
  isOptional?: true;
  /** Whether `devices` gives the property without --all. */
  isBrief?: true;
  /** Where the property's line stands in `devices --all`, or how its value joins the line of the row above. */
  line?: Place<Section> | ((above: Text, own: Text) => Text);
  /** The property's CSV columns, where they are not just its key. */
  columns?: readonly string[];
  /** The key's description in the JSON Schema and in the API's types. */
  description?: string;
  /** Its name in Prometheus, between `cuda_inspect_gpu_` and the unit. A counter's ends in `_total`. */
  metric?: string;
  /** The texts that a list can hold. Each is a series, which is 0 while the list lacks it. */
  choices?: readonly string[];
  /** How `diff` compares the property. Leave this out if healthy machines of one kind may differ in it. */
  diff?: {
    id: string;
    place: Place<FactGroup>;
    /** The title that `diff` shows in place of the label. */
    title?: string;
    /** The text that `diff` compares in place of the row's value in its unit. */
    read?(gpu: Gpu): Text;
    isForWindowsDriver?: true;
  };
}

type Property = { [Type in ValueType]: Row<Type> }[ValueType];

const nvml =
  <Key extends keyof NvmlDevice>(key: Key) =>
  (gpu: Gpu) =>
    field(gpu.nvml, key);

const nvmlPart =
  <Key extends keyof NvmlDevice, Part extends keyof Known<Reading<Known<NvmlDevice[Key]>>>>(key: Key, part: Part) =>
  (gpu: Gpu) =>
    field(field(gpu.nvml, key), part);

const memoryPart =
  <Part extends keyof ReturnType<typeof memoryOf>>(part: Part) =>
  (gpu: Gpu, snapshot: Snapshot) =>
    memoryOf(gpu, snapshot)[part];

function attributeOf({ cuda }: Gpu, name: AttributeName): Reading<number> {
  const missing = unavailable('not-supported', `the driver has no attribute ${name}`);
  return mapReading(field(cuda, 'attributes'), (all) => all[attributePrefix + name] ?? missing);
}

const maxClock = (key: 'maxSmClockMegahertz' | 'maxMemoryClockMegahertz', name: AttributeName) => (gpu: Gpu) =>
  firstKnown(
    field(gpu.nvml, key),
    mapReading(attributeOf(gpu, name), (kilohertz) => kilohertz / 1000),
  );

const maxMemoryClock = maxClock('maxMemoryClockMegahertz', 'MEMORY_CLOCK_RATE');

/** An integrated GPU has no link of its own, and its memory clock is not the system's: its figures are placeholders. */
const ifDiscrete = (read: (gpu: Gpu) => Reading<number>) => (gpu: Gpu) =>
  sharesSystemMemory(gpu) ? unavailable('not-supported', 'the GPU is integrated') : read(gpu);

const capabilityOf = (gpu: Gpu) =>
  firstKnown(field(gpu.cuda, 'computeCapability'), field(gpu.nvml, 'computeCapability'));

function coresOf(gpu: Gpu): Reading<number> {
  const each = field(architectureOf(capabilityOf(gpu)), 'coresPerMultiprocessor');
  const counted = mapReading(field(gpu.cuda, 'multiprocessors'), (count) => mapReading(each, (cores) => count * cores));
  return firstKnown(counted, field(gpu.nvml, 'cores'));
}

const busWidthOf = (gpu: Gpu) =>
  firstKnown(attributeOf(gpu, 'GLOBAL_MEMORY_BUS_WIDTH'), field(gpu.nvml, 'memoryBusWidthBits'));

/** Memory makes two transfers a clock cycle. */
const peakBandwidthOf = (gpu: Gpu) =>
  mapReading(maxMemoryClock(gpu), (clock) => mapReading(busWidthOf(gpu), (bits) => (2 * clock * bits) / 8 / 1000));

/** WSL has a driver model too. On Linux itself nothing is missing, so the key is left out. */
function driverModelOf(gpu: Gpu, { system }: Snapshot): Text | undefined {
  const model = field(gpu.nvml, 'driverModel');
  return system.platform === 'win32' ? model : known(model);
}

function hasEcc(gpu: Gpu): Reading<boolean> {
  const mode = field(gpu.nvml, 'eccMode');
  return isKnown(mode) ? mode.enabled : mapReading(attributeOf(gpu, 'ECC_ENABLED'), Boolean);
}

function computeModeOf(gpu: Gpu): Text {
  const fromCuda = mapReading(attributeOf(gpu, 'COMPUTE_MODE'), (mode) => computeModeNames[mode] ?? String(mode));
  return firstKnown(field(gpu.nvml, 'computeMode'), fromCuda);
}

function instanceRecord(instance: Instance, isDetailed: boolean) {
  const { nvml, cuda } = instance;
  return {
    ...instanceIdentityOf(instance),
    cudaIndex: field(cuda, 'index'),
    multiprocessors: firstKnown(field(cuda, 'multiprocessors'), field(nvml, 'multiprocessors')),
    memory: { ...memoryFigures(field(nvml, 'memory')), cudaTotalBytes: field(cuda, 'totalBytes') },
    ...(isDetailed && { attributes: field(cuda, 'attributes') }),
  };
}

export type InstanceRecord = ReturnType<typeof instanceRecord>;

const atMost = (now: Text, most: Text): Text =>
  isKnown(most) ? `${isKnown(now) ? `${now}, ` : ''}at most ${most}` : now;

const twoCounts = (first: string, second: string) => (above: Text, own: Text) =>
  mapReading(above, (count) => `${count} ${first}, ${known(own) ?? 'unknown'} ${second}`);

const errorCounts = twoCounts('corrected', 'uncorrected');

export const onOrOff = (isOn: boolean): string => (isOn ? 'on' : 'off');

/** `diff` compares NVML's answer alone. Falling back on CUDA would set apart a machine where CUDA does not start. */
const nvmlText =
  (key: 'cores' | 'pcieLanes' | 'maxPcieGeneration' | 'computeMode' | 'driverModel', prefix = '') =>
  (gpu: Gpu) =>
    mapReading(field(gpu.nvml, key), (value) => prefix + value);

const modeText = (key: 'eccMode' | 'migMode') => (gpu: Gpu) =>
  mapReading(
    field(gpu.nvml, key),
    ({ enabled, enabledAfterReset }) =>
      onOrOff(enabled) + (enabled === enabledAfterReset ? '' : `, ${onOrOff(enabledAfterReset)} after a reset`),
  );

const sramText = (gpu: Gpu) =>
  mapReading(field(gpu.nvml, 'sramThresholdExceeded'), (isExceeded) => (isExceeded ? 'exceeded' : 'not exceeded'));

/** Without a library the name may be made up from the PCI id, and would differ from the same GPU's real one. */
const modelText = ({ name, nvml, cuda }: Gpu): Text =>
  isKnown(nvml) || isKnown(cuda) || !known(name)?.includes('10de:') ? name : nvml;

/** `diff` compares memory in whole GiB, since the exact total moves with the driver's version. */
function memoryText(gpu: Gpu): Text {
  const total = field(field(gpu.nvml, 'memory'), 'totalBytes');
  // CUDA counts less than NVML, so its figure serves only for a GPU that shares the system's memory.
  const bytes = sharesSystemMemory(gpu) ? firstKnown(total, field(gpu.cuda, 'totalBytes')) : total;
  return mapReading(bytes, (value) => `${Math.round(value / 2 ** 30)} GiB`);
}

/**
 * Every property of a GPU, by its path in the JSON. The JSON, its schema, the API's types and the CSV follow this order.
 * Scripts read the CSV by position, so a new row goes at the end.
 */
// biome-ignore format: one row a property, with what diff does on a second line
const table = {
  cudaIndex: { label: 'CUDA index', type: 'count', read: (gpu) => field(gpu.cuda, 'index'), isBrief: true, line: ['identity', 2], description: 'Null where CUDA cannot see it.' },
  uuid: { label: 'UUID', type: 'text', read: (gpu) => gpu.uuid, isBrief: true, line: ['identity', 1] },
  name: { label: 'Name', type: 'text', read: (gpu) => gpu.name, isBrief: true,
    diff: { id: 'gpu-model', title: 'GPU model', place: ['model'], read: modelText } },
  nvmlIndex: { label: 'NVML index', type: 'count', read: nvml('index'), isBrief: true, line: ['identity', 3] },
  pciBusId: { label: 'PCI address', type: 'text', read: (gpu) => gpu.pciBusId, isBrief: true, line: ['identity', 4] },
  architecture: { label: 'Architecture', type: 'text', read: (gpu) => field(architectureOf(capabilityOf(gpu)), 'name'), isBrief: true, line: ['identity', 5] },
  computeCapability: { label: 'Compute capability', type: 'text', read: capabilityOf, isBrief: true, line: ['identity', 6] },
  multiprocessors: { label: 'Multiprocessors', type: 'count', read: (gpu) => field(gpu.cuda, 'multiprocessors'), isBrief: true, line: ['identity', 7] },
  'memory.totalBytes': { label: 'Total', type: 'count', unit: 'bytes', metric: 'memory_total', read: memoryPart('totalBytes'), isBrief: true, line: ['memory'],
    diff: { id: 'gpu-memory', title: 'GPU memory', place: ['model'], read: memoryText } },
  'memory.reservedBytes': { label: 'Reserved', type: 'count', unit: 'bytes', metric: 'memory_reserved', read: memoryPart('reservedBytes'), isBrief: true, line: ['memory'] },
  'memory.usedBytes': { label: 'Used', type: 'count', unit: 'bytes', metric: 'memory_used', read: memoryPart('usedBytes'), isBrief: true, line: ['memory'] },
  'memory.freeBytes': { label: 'Free', type: 'count', unit: 'bytes', metric: 'memory_free', read: memoryPart('freeBytes'), isBrief: true, line: ['memory'] },
  'memory.shared': { label: 'System memory', type: 'systemMemory', read: memoryPart('shared'), isBrief: true, columns: ['memory.shared.totalBytes', 'memory.shared.availableBytes'] },
  'memory.cudaTotalBytes': { label: 'Total for CUDA', type: 'count', unit: 'bytes', read: (gpu) => field(gpu.cuda, 'totalBytes'), isBrief: true, line: ['memory'] },
  'utilization.gpuPercent': { label: 'GPU use', type: 'count', unit: 'percent', metric: 'utilization', read: nvmlPart('utilization', 'gpuPercent'), isBrief: true, line: ['state', 1] },
  'utilization.memoryPercent': { label: 'Memory bus use', type: 'count', unit: 'percent', metric: 'memory_utilization', read: nvmlPart('utilization', 'memoryPercent'), isBrief: true, line: ['state', 2] },
  temperatureCelsius: { label: 'Temperature', type: 'measure', unit: 'celsius', metric: 'temperature', read: nvml('temperatureCelsius'), isBrief: true, line: ['state', 3] },
  'power.drawWatts': { label: 'Power', type: 'measure', unit: 'watts', metric: 'power', read: nvml('powerDrawWatts'), isBrief: true, line: ['state', 5] },
  'power.limitWatts': { label: 'Power limit', type: 'measure', unit: 'watts', metric: 'power_limit', read: nvml('powerLimitWatts'), isBrief: true, line: atMost,
    diff: { id: 'power-limit', place: ['setting', 4] } },
  driverModel: { label: 'Driver model', type: 'text', read: driverModelOf, isOptional: true, isBrief: true, line: ['identity', 9], description: 'WDDM, TCC or MCDM. Only on Windows and WSL.',
    diff: { id: 'driver-model', place: ['setting', 2], read: nvmlText('driverModel'), isForWindowsDriver: true } },
  migEnabled: { label: 'MIG', type: 'flag', metric: 'mig_enabled', read: nvmlPart('migMode', 'enabled'), isBrief: true, line: ['identity', 12],
    diff: { id: 'mig-mode', title: 'MIG mode', place: ['mode', 2], read: modeText('migMode') } },
  // In CSV each instance is a row of its own, with these columns beside those that it shares with a GPU.
  migInstances: { label: 'MIG instances', type: 'instances', read: (gpu, _, isDetailed) => gpu.instances.map((each) => instanceRecord(each, isDetailed)), isBrief: true, columns: ['parentUuid', 'gpuInstanceId', 'computeInstanceId'] },
  cores: { label: 'CUDA cores', type: 'count', read: coresOf, line: ['identity', 8],
    diff: { id: 'gpu-cores', title: 'GPU cores', place: ['model'], read: nvmlText('cores') } },
  memoryBusWidthBits: { label: 'Bus width', type: 'integer', unit: 'bits', read: busWidthOf, line: ['memory'] },
  peakMemoryGigabytesPerSecond: { label: 'Peak bandwidth', type: 'measure', unit: 'gigabytesPerSecond', read: ifDiscrete(peakBandwidthOf), line: ['memory'] },
  'clocks.graphicsMegahertz': { label: 'Graphics clock', type: 'measure', unit: 'megahertz', read: nvml('graphicsClockMegahertz'), line: ['state'] },
  'clocks.maxGraphicsMegahertz': { label: 'Highest graphics clock', type: 'measure', unit: 'megahertz', read: nvml('maxGraphicsClockMegahertz'), line: atMost },
  'clocks.smMegahertz': { label: 'SM clock', type: 'measure', unit: 'megahertz', metric: 'sm_clock', read: nvml('smClockMegahertz'), line: ['state'] },
  'clocks.maxSmMegahertz': { label: 'Highest SM clock', type: 'measure', unit: 'megahertz', metric: 'max_sm_clock', read: maxClock('maxSmClockMegahertz', 'CLOCK_RATE'), line: atMost },
  'clocks.memoryMegahertz': { label: 'Memory clock', type: 'measure', unit: 'megahertz', metric: 'memory_clock', read: nvml('memoryClockMegahertz'), line: ['state'] },
  'clocks.maxMemoryMegahertz': { label: 'Highest memory clock', type: 'measure', unit: 'megahertz', metric: 'max_memory_clock', read: maxMemoryClock, line: atMost },
  performanceState: { label: 'Performance state', type: 'text', read: nvml('performanceState'), line: ['state', 6] },
  throttleReasons: { label: 'Throttle reasons', type: 'texts', metric: 'throttle_reason', choices: throttleReasonNames, read: nvml('throttleReasons'), line: ['state'] },
  fanPercent: { label: 'Fan', type: 'count', unit: 'percent', metric: 'fan_speed', read: nvml('fanPercent'), line: ['state', 4] },
  'pcie.generation': { label: 'PCIe generation', type: 'count', metric: 'pcie_generation', read: ifDiscrete(nvml('pcieGeneration')), line: ['state'] },
  'pcie.maxGeneration': { label: 'Best PCIe generation', type: 'count', metric: 'max_pcie_generation', read: ifDiscrete(nvml('maxPcieGeneration')), line: atMost,
    diff: { id: 'pcie-generation', place: ['link', 2], read: nvmlText('maxPcieGeneration') } },
  'pcie.lanes': { label: 'PCIe lanes', type: 'count', metric: 'pcie_lanes', read: ifDiscrete(nvml('pcieLanes')), line: ['state'],
    diff: { id: 'pcie-lanes', place: ['link', 1], read: nvmlText('pcieLanes', 'x') } },
  'pcie.maxLanes': { label: 'Most PCIe lanes', type: 'count', metric: 'max_pcie_lanes', read: ifDiscrete(nvml('maxPcieLanes')), line: atMost },
  'ecc.enabled': { label: 'ECC', type: 'flag', metric: 'ecc_enabled', read: hasEcc, line: ['health'],
    diff: { id: 'ecc-mode', title: 'ECC mode', place: ['mode', 1], read: modeText('eccMode') } },
  'ecc.enabledAfterReset': { label: 'ECC after a reset', type: 'flag', read: nvmlPart('eccMode', 'enabledAfterReset'), line: ['health'] },
  'ecc.volatileCorrectedErrors': { label: 'Errors since driver load', type: 'count', metric: 'ecc_corrected_errors_total', read: nvml('volatileCorrectedErrors'), line: ['health'] },
  'ecc.volatileUncorrectedErrors': { label: 'Uncorrected errors since driver load', type: 'count', metric: 'ecc_uncorrected_errors_total', read: nvml('volatileUncorrectedErrors'), line: errorCounts },
  'ecc.lifetimeCorrectedErrors': { label: 'Errors ever', type: 'count', metric: 'ecc_lifetime_corrected_errors_total', read: nvml('lifetimeCorrectedErrors'), line: ['health'] },
  'ecc.lifetimeUncorrectedErrors': { label: 'Uncorrected errors ever', type: 'count', metric: 'ecc_lifetime_uncorrected_errors_total', read: nvml('lifetimeUncorrectedErrors'), line: errorCounts },
  'remappedRows.correctable': { label: 'Remapped rows', type: 'count', metric: 'correctable_remapped_rows_total', read: nvmlPart('remappedRows', 'correctable'), line: ['health'] },
  'remappedRows.uncorrectable': { label: 'Rows remapped for uncorrectable errors', type: 'count', metric: 'uncorrectable_remapped_rows_total', read: nvmlPart('remappedRows', 'uncorrectable'), line: twoCounts('for correctable errors', 'for uncorrectable') },
  'remappedRows.pending': { label: 'Remap awaits a reset', type: 'flag', metric: 'row_remap_pending', read: nvmlPart('remappedRows', 'pending'), line: ['health'] },
  'remappedRows.failed': { label: 'A remap has failed', type: 'flag', metric: 'row_remap_failed', read: nvmlPart('remappedRows', 'failed'), line: ['health'] },
  computeMode: { label: 'Compute mode', type: 'text', read: computeModeOf, line: ['identity', 10],
    diff: { id: 'compute-mode', place: ['setting', 1], read: nvmlText('computeMode') } },
  persistenceMode: { label: 'Persistence mode', type: 'flag', metric: 'persistence_enabled', read: nvml('persistenceMode'), line: ['identity', 11],
    diff: { id: 'persistence-mode', place: ['setting'] } },
  virtualization: { label: 'Virtualization', type: 'text', read: nvml('virtualization'), line: ['identity'],
    diff: { id: 'virtualization', place: ['setting', 3] } },
  vbiosVersion: { label: 'Video BIOS', type: 'text', read: nvml('vbiosVersion'), line: ['identity'],
    diff: { id: 'vbios', title: 'VBIOS', place: ['setting'] } },
  serial: { label: 'Serial number', type: 'text', read: nvml('serial'), line: ['identity'] },
  attributes: { label: 'CUDA attributes', type: 'attributes', read: (gpu) => field(gpu.cuda, 'attributes'), columns: ['attributes.*'], description: 'By CU_DEVICE_ATTRIBUTE_* name.' },
  sramThresholdExceeded: { label: 'SRAM errors over limit', type: 'flag', metric: 'sram_threshold_exceeded', read: nvml('sramThresholdExceeded'), line: ['health'],
    diff: { id: 'sram-threshold', title: 'SRAM error threshold', place: ['health', 2], read: sramText } },
  recoveryAction: { label: 'Recovery action', type: 'text', metric: 'recovery_action', read: nvml('recoveryAction'), line: ['health'], description: 'none, gpu-reset, node-reboot, drain-p2p or drain-and-reset.',
    diff: { id: 'recovery-action', place: ['health', 1] } },
  fabricHealth: { label: 'Fabric health', type: 'text', metric: 'fabric_health', read: nvmlPart('fabricHealth', 'summary'), line: ['health'], description: 'healthy, degraded or unhealthy.',
    diff: { id: 'fabric-health', place: ['health', 3] } },
} satisfies Record<string, Property>;

export const properties = Object.entries<Property>(table).map(([key, row]) => ({ key, ...row }));

export const briefProperties = properties.filter(({ isBrief }) => isBrief);

/** Turns keys such as `power.drawWatts` into objects within objects. */
type Nested<Flat> = {
  [Key in keyof Flat as Key extends `${infer Outer}.${string}` ? Outer : Key]: Key extends `${infer Outer}.${string}`
    ? { [Other in keyof Flat as Other extends `${Outer}.${infer Inner}` ? Inner : never]: Flat[Other] }
    : Flat[Key];
};

type Table = typeof table;

/** The JSON of one GPU without --all. */
export type GpuRecord = Nested<{
  [Key in keyof Table as Table[Key] extends { isBrief: true } ? Key : never]: ReturnType<Table[Key]['read']>;
}>;

/** The JSON of one GPU. With `isDetailed` it has every property. */
export function recordOf(gpu: Gpu, snapshot: Snapshot, isDetailed = false): GpuRecord {
  const record: Record<string, unknown> = {};
  for (const { key, read } of isDetailed ? properties : briefProperties) {
    const [outer = key, inner] = key.split('.');
    const value = read(gpu, snapshot, isDetailed);
    record[outer] = inner ? Object.assign(record[outer] ?? {}, { [inner]: value }) : value;
  }
  // The compiler cannot follow keys that are split at run time.
  return record as GpuRecord;
}

/** A value in words, with its unit. */
export function textOf(value: unknown, unit: Property['unit'], flagText: (isOn: boolean) => string): Text {
  return mapReading(value, () => {
    if (typeof value === 'boolean') return flagText(value);
    if (Array.isArray(value)) return value.join(', ') || 'none';
    return unit && typeof value === 'number' ? units[unit](value) : String(value);
  });
}

/** The items that have a place in the group, by rank. */
export function placedIn<Group, Item extends { place: Place<Group> }>(group: Group, items: Item[]): Item[] {
  const rank = ({ place }: Item) => place[1] ?? Number.MAX_SAFE_INTEGER;
  return items.filter(({ place }) => place[0] === group).sort((left, right) => rank(left) - rank(right));
}
