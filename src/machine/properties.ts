import { type AttributeName, attributePrefix } from '../cuda/tables/attributes';
import { computeModeNames, throttleReasonNames } from '../cuda/tables/nvml-enums';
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
import type { NvmlDevice, Snapshot } from '../snapshot/schema';
import { architectureOf } from './architecture';
import { type Gpu, instanceRecord, memoryOf, sharesSystemMemory } from './gpu';
import type { Property, Text } from './property';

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

export type Table = typeof table;
