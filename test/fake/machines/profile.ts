import type { AttributeName } from '../../../src/cuda/tables/attributes';
import type { Activity } from './activity';

/** In place of a figure: the NVML status that its call returns. */
export interface Refusal {
  status: number;
}

export type Answer<T> = T | Refusal;

export const notSupported: Refusal = Object.freeze({ status: 3 });
export const noPermission: Refusal = Object.freeze({ status: 4 });

export function isRefusal(answer: unknown): answer is Refusal {
  return typeof answer === 'object' && answer !== null && 'status' in answer;
}

export const MiB = 2 ** 20;
export const GiB = 2 ** 30;

/** One that is left out returns 1. Those about PCI take their values from the GPU's own fields. */
export type Attributes = Partial<Record<AttributeName, number>>;

export interface GpuProcess {
  pid: number;
  /** Left out, NVML gives all ones. It is not added to the GPU's `usedBytes`. */
  usedBytes?: Answer<number>;
  /** The lists that it is in; compute if not given. */
  types?: ('compute' | 'graphics' | 'mps')[];
  gpuInstanceId?: number;
  computeInstanceId?: number;
  /** With both of these it has a folder in /proc. A string is split at spaces. Users: 0 root, 1000 alice, 1001 bob. */
  command?: string | string[];
  uid?: number;
  /** The path of its control group; `/user.slice` if not given. */
  cgroup?: string;
}

interface HasMemory {
  /** `usedBytes` leaves out what is reserved; the rest is free. */
  memory: Answer<{ totalBytes: number; reservedBytes: number; usedBytes: number }>;
  bar1: Answer<{ totalBytes: number; usedBytes: number }>;
  /** NVML's total less the reserved bytes, if not given. */
  cudaTotalBytes?: number;
  /** What cuMemGetInfo gives, where it is not what NVML leaves. */
  cudaFreeBytes?: number;
}

export interface MigInstance extends HasMemory {
  /** `MIG-...` */
  uuid: string;
  /** Such as `1g.18gb` or `2c.3g.71gb`. */
  profile: string;
  gpuInstanceId: number;
  computeInstanceId: number;
  multiprocessors: number;
  /** That of its GPU instance. */
  activity?: Activity;
}

interface Mode {
  enabled: boolean;
  enabledAfterReset: boolean;
}

/** Where an NVLink leads: nowhere, to an NVSwitch, or to this index of `gpus`. */
export type Nvlink = 'inactive' | 'switch' | number;

/** What one GPU has of another. */
export interface Peer {
  /** NVML's number for the nearest common ancestor on PCIe. */
  ancestor: number;
  canAccess: boolean;
  nativeAtomics?: boolean;
  performanceRank?: number;
  /** Strikes only once peer access is enabled; until then a copy goes through the host, and is right. */
  fault?: 'drops' | 'corrupts' | 'hangs';
}

export interface Gpu extends HasMemory {
  name: string;
  uuid: string;
  /** As the kernel writes it: `0000:2a:00.0`. */
  pciBusId: string;
  pciDeviceId: number;
  pciSubsystemId: number;
  pciClass: number;
  /** Off the bus: NVML counts it and answers 15, CUDA leaves it out, and its PCI configuration is all ones. */
  lost?: boolean;
  /** NVML takes the compute capability from here too. */
  attributes: Attributes;
  /** Those of its MIG instances too, told apart by their ids. */
  processes: Answer<GpuProcess[]>;
  migMode: Answer<Mode>;
  /** Ignored unless `migMode` is enabled. */
  migInstances: MigInstance[];

  serial: Answer<string>;
  vbiosVersion: Answer<string>;
  cores: Answer<number>;
  memoryBusWidthBits: Answer<number>;
  utilization: Answer<{ gpuPercent: number; memoryPercent: number }>;
  temperatureCelsius: Answer<number>;
  powerDrawMilliwatts: Answer<number>;
  powerLimitMilliwatts: Answer<number>;
  /** The same as the limit, if not given. */
  defaultPowerLimitMilliwatts?: number;
  /** Without it the GPU has no GPM counters. */
  activity?: Answer<Activity>;
  /** Every Xid that NVML has raised as an event. */
  xidEvents?: number[];
  fanPercent: Answer<number>;
  performanceState: Answer<number>;
  throttleMask: Answer<number>;
  graphicsClockMegahertz: Answer<number>;
  maxGraphicsClockMegahertz: Answer<number>;
  smClockMegahertz: Answer<number>;
  maxSmClockMegahertz: Answer<number>;
  memoryClockMegahertz: Answer<number>;
  maxMemoryClockMegahertz: Answer<number>;
  pcieGeneration: Answer<number>;
  maxPcieGeneration: Answer<number>;
  pcieLanes: Answer<number>;
  maxPcieLanes: Answer<number>;
  eccMode: Answer<Mode>;
  eccErrors: Answer<{
    volatileCorrected: number;
    volatileUncorrected: number;
    lifetimeCorrected: number;
    lifetimeUncorrected: number;
  }>;
  remappedRows: Answer<{ correctable: number; uncorrectable: number; pending: boolean; failed: boolean }>;
  computeMode: Answer<number>;
  persistenceMode: Answer<boolean>;
  virtualizationMode: Answer<number>;
  /** These five are not supported if not given. */
  pageRetirementPending?: Answer<boolean>;
  vgpuLicensed?: Answer<boolean>;
  sramThresholdExceeded?: Answer<boolean>;
  recoveryAction?: Answer<number>;
  /** `result` is the NVML status of the GPU's registration. */
  fabric?: Answer<{ state: number; result: number; healthMask?: number; healthSummary?: number }>;

  /** Only the Windows driver has one. */
  driverModel?: 'WDDM' | 'TCC' | 'MCDM';
  /** -1 if not given. */
  numaNode?: number;
  /** From the root port down. Without them /sys shows no PCI tree. */
  bridges?: string[];
  /** Not supported if not given. */
  nvlinks?: Nvlink[];
  /** By index of `gpus`. If not given, it claims access to none, and all are across sockets. */
  peers?: Peer[];
}

export interface Machine {
  driverVersion: string;
  /** The highest that the driver supports: `13.0`. */
  cudaVersion: string;
  moduleFlavor: 'open' | 'proprietary';
  /** Only the kernel module's banner shows it; the libraries are built for the machine that runs the tests. */
  architecture: 'x86_64' | 'aarch64';
  systemMemory: { totalBytes: number; availableBytes: number };
  /** Where the GPU is reached by other means than nvidia.ko on the PCI bus. */
  platform?: 'wsl' | 'jetson';
  /** In NVML's order. */
  gpus: Gpu[];
  /** Indices of `gpus` in CUDA's default order, where that differs. CUDA does not see one that is left out. */
  cudaOrder?: number[];
  /** The type of each GPU's IOMMU group. If not given, /sys says nothing of an IOMMU. */
  iommu?: 'DMA-FQ' | 'identity' | 'off';
  /** Each bridge's ACS control register. If not given, the bridges show only what a user without root may read. */
  acsControl?: number;
}
