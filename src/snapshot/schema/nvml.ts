import * as v from 'valibot';
import { count, deviceList, flag, listOf, measure, reading, text } from './reading';

const memory = v.object({ totalBytes: count, reservedBytes: reading(count), usedBytes: count, freeBytes: count });

export const gpuProcess = v.object({
  pid: count,
  types: v.array(v.picklist(['compute', 'graphics', 'mps'])),
  usedBytes: reading(count),
  gpuInstanceId: v.nullable(count),
  computeInstanceId: v.nullable(count),
  user: reading(text),
  name: reading(text),
  command: reading(text),
  /** These two are null where its control group names none. */
  container: reading(v.nullable(text)),
  slurmJob: reading(v.nullable(text)),
});

const figure = reading(measure);

/** Means over `seconds`, from NVML's GPM counters. */
export const gpuActivity = v.object({
  seconds: measure,
  kernelPercent: figure,
  smPercent: figure,
  occupancyPercent: figure,
  tensorPercent: figure,
  fp64Percent: figure,
  fp32Percent: figure,
  fp16Percent: figure,
  dramPercent: figure,
  pcieTransmitBytesPerSecond: figure,
  pcieReceiveBytesPerSecond: figure,
  nvlinkTransmitBytesPerSecond: figure,
  nvlinkReceiveBytesPerSecond: figure,
});

export const migInstance = v.object({
  uuid: reading(text),
  name: reading(text),
  gpuInstanceId: reading(count),
  computeInstanceId: reading(count),
  multiprocessors: reading(count),
  memory: reading(memory),
  processes: reading(v.array(gpuProcess)),
  /** That of its GPU instance, which its compute instances share. */
  activity: reading(gpuActivity),
});

/** No GPU divides into more than 8. */
const maxMigInstances = 32;

const mode = v.object({ enabled: flag, enabledAfterReset: flag });

const nvmlDevice = v.object({
  index: count,
  /** Whether NVML gave a handle. A lost GPU keeps its index and has nothing else. */
  reachable: reading(v.literal(true)),
  uuid: reading(text),
  name: reading(text),
  pciBusId: reading(text),
  computeCapability: reading(text),
  memory: reading(memory),
  migMode: reading(mode),
  migInstances: reading(v.pipe(v.array(migInstance), v.maxLength(maxMigInstances))),

  utilization: reading(v.object({ gpuPercent: count, memoryPercent: count })),
  temperatureCelsius: reading(measure),
  powerDrawWatts: reading(measure),
  powerLimitWatts: reading(measure),
  /** `WDDM`, `TCC` or `MCDM`. Only the Windows driver has one. */
  driverModel: reading(text),

  bar1: reading(v.object({ totalBytes: count, usedBytes: count, freeBytes: count })),
  processes: reading(v.array(gpuProcess)),

  serial: reading(text),
  vbiosVersion: reading(text),
  cores: reading(count),
  memoryBusWidthBits: reading(count),
  graphicsClockMegahertz: reading(count),
  maxGraphicsClockMegahertz: reading(count),
  smClockMegahertz: reading(count),
  maxSmClockMegahertz: reading(count),
  memoryClockMegahertz: reading(count),
  maxMemoryClockMegahertz: reading(count),
  performanceState: reading(text),
  throttleReasons: reading(v.array(text)),
  fanPercent: reading(count),
  pcieGeneration: reading(count),
  maxPcieGeneration: reading(count),
  pcieLanes: reading(count),
  maxPcieLanes: reading(count),
  eccMode: reading(mode),
  volatileCorrectedErrors: reading(count),
  volatileUncorrectedErrors: reading(count),
  lifetimeCorrectedErrors: reading(count),
  lifetimeUncorrectedErrors: reading(count),
  remappedRows: reading(v.object({ correctable: count, uncorrectable: count, pending: flag, failed: flag })),
  /** GPUs before Ampere retire pages instead of remapping rows. */
  pageRetirementPending: reading(flag),
  computeMode: reading(text),
  persistenceMode: reading(flag),
  virtualization: reading(text),
  vgpuLicensed: reading(flag),
  /** Registration with an NVSwitch fabric. `status` is an NVML status, and null until the state is `completed`. */
  fabric: reading(v.object({ state: text, status: v.nullable(count) })),
  /** `conditions` are the fields of NVML's health mask that are set. */
  fabricHealth: reading(
    v.object({ summary: v.picklist(['healthy', 'degraded', 'unhealthy']), conditions: listOf(text) }),
  ),
  /** Whether the on-chip memory has had enough uncorrectable errors for NVIDIA to replace the GPU. */
  sramThresholdExceeded: reading(flag),
  /** What the driver says that this GPU needs before it is used again, or `none`. */
  recoveryAction: reading(text),

  activity: reading(gpuActivity),
  /** The Xids that NVML raised since the probe last asked, or began to listen. */
  xidEvents: reading(listOf(count)),
});

export const nvmlSection = v.object({
  /** The file that the loader took, or the loader's own words for why it took none. */
  library: reading(text),
  init: reading(v.literal(true)),
  driverVersion: reading(text),
  devices: reading(deviceList(nvmlDevice)),
});

export type GpuActivity = v.InferOutput<typeof gpuActivity>;
export type GpuMemory = v.InferOutput<typeof memory>;
export type GpuProcess = v.InferOutput<typeof gpuProcess>;
export type MigInstance = v.InferOutput<typeof migInstance>;
export type NvmlDevice = v.InferOutput<typeof nvmlDevice>;
export type NvmlSection = v.InferOutput<typeof nvmlSection>;
