import { field, firstKnown, isKnown, known, type Reading, unavailable } from '../snapshot/reading';
import type { CudaDevice, GpuMemory, MigInstance, NvmlDevice, Snapshot } from '../snapshot/schema';

export interface Instance {
  uuid: Reading<string>;
  nvml: Reading<MigInstance>;
  /** CUDA's view, or why CUDA has none. */
  cuda: Reading<CudaDevice>;
}

/** One physical GPU, with each source's view of it. */
export interface Gpu {
  uuid: Reading<string>;
  name: Reading<string>;
  pciBusId: Reading<string>;
  nvml: Reading<NvmlDevice>;
  /** CUDA's view, or why CUDA has none. */
  cuda: Reading<CudaDevice>;
  instances: Instance[];
}

/** CUDA and NVML give a MIG instance the same digits under different prefixes. */
export function uuidDigits(uuid: string): string {
  return uuid.replace(/^(GPU|MIG)-/i, '').toLowerCase();
}

export function uuidsOf(gpus: Gpu[]): string[] {
  return gpus.flatMap(({ uuid }) => known(uuid) ?? []);
}

/** A name for a sentence, by the number that nvidia-smi shows where there is one. */
export function labelOf(gpu: Gpu): string {
  const index = known(gpu.nvml)?.index;
  const address = known(gpu.pciBusId);
  if (index !== undefined) return `GPU nvml:${index}${address ? ` (${address})` : ''}`;
  return `GPU ${known(gpu.cuda)?.index ?? address ?? known(gpu.uuid) ?? 'of unknown address'}`;
}

export function identityOf(gpu: Gpu) {
  return { uuid: gpu.uuid, name: gpu.name, nvmlIndex: field(gpu.nvml, 'index'), pciBusId: gpu.pciBusId };
}

export function instanceIdentityOf({ uuid, nvml, cuda }: Instance) {
  return {
    uuid,
    name: firstKnown(field(nvml, 'name'), field(cuda, 'name')),
    gpuInstanceId: field(nvml, 'gpuInstanceId'),
    computeInstanceId: field(nvml, 'computeInstanceId'),
  };
}

export const sharesSystemMemory = (gpu: Gpu): boolean => known(field(gpu.cuda, 'integrated')) === true;

export function memoryFigures(memory: Reading<GpuMemory>) {
  return {
    totalBytes: field(memory, 'totalBytes'),
    reservedBytes: field(memory, 'reservedBytes'),
    usedBytes: field(memory, 'usedBytes'),
    freeBytes: field(memory, 'freeBytes'),
  };
}

/** A GPU's memory as nvidia-smi counts it. A GPU with none of its own has the system's figures under `shared`. */
export function memoryOf(gpu: Gpu, { systemMemory }: Snapshot) {
  const memory = field(gpu.nvml, 'memory');
  const isShared = sharesSystemMemory(gpu);
  return {
    ...memoryFigures(isShared && !isKnown(memory) ? unavailable('not-supported', 'shares system memory') : memory),
    shared: isShared ? systemMemory : null,
  };
}

export function instanceRecord(instance: Instance, isDetailed: boolean) {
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
