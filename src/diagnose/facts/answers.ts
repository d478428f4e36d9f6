import { DriverStatus, NvmlStatus } from '../../cuda/tables/status';
import { cudaFailure, cudaGpuCount, cudaStatusOf, type Machine, nvmlFailure, nvmlGpuCount } from '../../machine';
import type { Gpu } from '../../machine/gpu';
import { known, reasonOf, statusOf } from '../../snapshot/reading';
import type { DriverApi, Explained, Failing } from '../rule';

/** NVML has talked to the kernel module, whatever the host's files show. */
export function nvmlReachesDriver(machine: Machine): boolean {
  return Boolean(nvmlGpuCount(machine)) || statusOf(nvmlFailure(machine)) === NvmlStatus.LibraryVersionMismatch;
}

/** CUDA's failure, unless an earlier finding accounts for it. */
export function openFailure(machine: Machine, explained: Explained<'cuda'>) {
  return explained.has('cuda') ? undefined : cudaFailure(machine);
}

/** Each of the driver's two libraries that fails, unless an earlier finding accounts for it. */
export function openFailures(machine: Machine, explained: Explained<DriverApi>) {
  const libraries = [
    { failing: 'cuda', name: 'libcuda', failure: cudaFailure(machine) },
    { failing: 'nvml', name: 'libnvidia-ml', failure: nvmlFailure(machine) },
  ] as const;
  return libraries.flatMap(({ failure, ...library }) =>
    failure && !explained.has(library.failing) ? { ...library, failure } : [],
  );
}

/** What CUDA said, where it answered and gave no GPU. A hang or a crash is no answer. */
export function cudaRefusal(machine: Machine): string | undefined {
  if (cudaGpuCount(machine) === 0) return 'CUDA counts no GPU';
  const failure = cudaFailure(machine);
  return failure?.status !== undefined || reasonOf(failure) === 'library-missing' ? failure?.detail : undefined;
}

/** For a cause that keeps NVML from loading as well. */
export function bothIfNvmlIsMissing(machine: Machine): Failing[] {
  return reasonOf(nvmlFailure(machine)) === 'library-missing' ? ['cuda', 'nvml'] : ['cuda'];
}

/** What the libraries answered, each answer once. */
export function libraryAnswers(machine: Machine): string[] {
  const noneCounted = nvmlGpuCount(machine) === 0 ? 'NVML counts no GPU' : undefined;
  return [...new Set([cudaFailure(machine)?.detail, nvmlFailure(machine)?.detail ?? noneCounted])].flatMap(
    (line) => line ?? [],
  );
}

/** The libraries that fail or count no GPU, and for which no earlier finding has given the reason. */
export function unexplained(machine: Machine, explained: Explained<DriverApi>): DriverApi[] {
  const failing: DriverApi[] = [];
  if (cudaFailure(machine) || cudaGpuCount(machine) === 0) failing.push('cuda');
  if (nvmlFailure(machine) || nvmlGpuCount(machine) === 0) failing.push('nvml');
  return failing.filter((library) => !explained.has(library));
}

/** cuInit gives these two for nearly any trouble in the driver, so only other evidence can name the cause. */
export function cudaFailsVaguely(machine: Machine): boolean {
  const status = cudaStatusOf(machine);
  return status === DriverStatus.NotInitialized || status === DriverStatus.Unknown;
}

export const cudaFindsNone = (machine: Machine): boolean =>
  cudaStatusOf(machine) === DriverStatus.NoDevice || cudaGpuCount(machine) === 0;

/** Whether CUDA's answer fits a grave fault of these GPUs. It leaves out a GPU that awaits a reset, and may then have none. */
export function cudaFailsAsIfStoppedBy(machine: Machine, faulty: (Gpu | undefined)[]): boolean {
  const areAllFaulty = machine.gpus.length > 0 && machine.gpus.every((gpu) => faulty.includes(gpu));
  return cudaFailsVaguely(machine) || (cudaFindsNone(machine) && areAllFaulty);
}

export function librariesCountGpu(machine: Machine): boolean {
  return Boolean(
    nvmlGpuCount(machine) || cudaGpuCount(machine) || known(machine.snapshot.withoutVisibleDevices)?.length,
  );
}

/** Only a loaded module can turn a library away for its version. */
export function reportsMismatch(machine: Machine): boolean {
  const cuda = cudaStatusOf(machine);
  return (
    statusOf(nvmlFailure(machine)) === NvmlStatus.LibraryVersionMismatch ||
    cuda === DriverStatus.SystemDriverMismatch ||
    cuda === DriverStatus.CompatNotSupportedOnDevice
  );
}
