import * as v from 'valibot';
import { processSection } from './process';
import { count, deviceList, flag, reading, text } from './reading';

/** What the CLI's own process knows without asking any driver or file. */
export const systemSection = v.object({
  platform: text,
  arch: text,
  kernelRelease: text,
  hostname: reading(text),
  /** Only the variables that ../environment.ts allows. */
  environment: v.record(text, text),
  /** Files given with --libcuda, --libnvml and --libcudart. */
  overrides: v.object({ libcuda: v.optional(text), libnvml: v.optional(text), libcudart: v.optional(text) }),
  /** The process that --pid names. `environment` is then its environment. */
  process: v.optional(processSection),
});

const pciGpu = v.object({
  pciBusId: text,
  /** Four lower-case hexadecimal digits. */
  deviceId: text,
  /** The kernel driver that owns it: `nvidia`, `nouveau`, `vfio-pci`, or null for none. */
  boundDriver: v.nullable(text),
  /** False when its configuration space reads as all ones while it should be powered. */
  responds: reading(flag),
  /** An IOMMU translates its addresses. */
  isBehindIommu: v.optional(flag),
});

const procGpu = v.object({ pciBusId: text, name: reading(text), uuid: reading(text) });

/** An NVIDIA GPU as Device Manager shows it. */
const windowsAdapter = v.object({
  /** Four lower-case hexadecimal digits. */
  deviceId: text,
  name: v.nullable(text),
  /** The kernel driver that owns it: `nvlddmkm`, `BasicDisplay`, or null for none. */
  service: v.nullable(text),
  /** Device Manager's code, such as 43; null where it shows no problem. */
  problemCode: v.nullable(count),
});

const moduleFlavor = v.picklist(['open', 'proprietary']);

const loadedModule = v.object({ version: text, flavor: reading(moduleFlavor) });

export const hostSection = v.object({
  distribution: reading(v.object({ id: text, like: v.array(text), name: text })),
  container: reading(v.nullable(v.picklist(['docker', 'podman', 'kubernetes', 'apptainer', 'other']))),
  wsl: reading(flag),
  jetson: reading(flag),
  /** The names of the /dev entries through which a program reaches an NVIDIA GPU. */
  deviceNodes: reading(v.array(text)),
  pciGpus: reading(deviceList(pciGpu)),
  loadedModule: reading(loadedModule),
  procGpus: reading(deviceList(procGpu)),
  windowsAdapters: reading(deviceList(windowsAdapter)),
});

export const moduleOnDiskSection = v.object({ path: text, version: reading(text), flavor: reading(moduleFlavor) });

export const systemMemorySection = v.object({ totalBytes: count, availableBytes: count });

type SystemSection = v.InferOutput<typeof systemSection>;
export type LibraryOverrides = SystemSection['overrides'];
export type HostSection = v.InferOutput<typeof hostSection>;
export type PciGpu = v.InferOutput<typeof pciGpu>;
export type ProcGpu = v.InferOutput<typeof procGpu>;
export type WindowsAdapter = v.InferOutput<typeof windowsAdapter>;
export type LoadedModule = v.InferOutput<typeof loadedModule>;
export type ModuleOnDisk = v.InferOutput<typeof moduleOnDiskSection>;
export type SystemMemory = v.InferOutput<typeof systemMemorySection>;
