import { hostFact, type LaunchFailure, type Machine, nvgpuNodeOf, nvmlGpuCount } from '../machine';
import { labelOf } from '../machine/gpu';
import { field, isKnown } from '../snapshot/reading';
import type { LibraryCopy, Source } from '../snapshot/schema';
import type { WindowsAdapter } from '../snapshot/schema/host';

export const sourceNames: Record<Source, string> = {
  option: 'an option',
  LD_PRELOAD: 'LD_PRELOAD',
  'ld.so.preload': '/etc/ld.so.preload',
  LD_LIBRARY_PATH: 'LD_LIBRARY_PATH',
  'loader-cache': 'the loader cache',
  'system-folder': 'a system folder',
  PATH: 'PATH',
  CUDA_HOME: 'CUDA_HOME',
  CUDA_PATH: 'CUDA_PATH',
  conda: 'conda',
  wheel: 'a wheel',
  rpath: "a framework's RPATH",
  loader: 'the loader itself',
  'known-folder': 'a usual folder',
};

export function howItIsChosen(copy: LibraryCopy): string {
  return `The loader takes ${copy.path}, through ${sourceNames[copy.foundVia[0] ?? 'system-folder']}`;
}

export function withVersion(copy: Pick<LibraryCopy, 'path' | 'version'>): string {
  return isKnown(copy.version) ? `${copy.path} (${copy.version})` : copy.path;
}

export function describeAdapter({ deviceId, name, service, problemCode }: WindowsAdapter): string {
  const state =
    problemCode === null ? (service ? `the driver ${service}` : 'no driver') : `problem code ${problemCode}`;
  return `Device Manager shows NVIDIA device 10de:${deviceId}${name ? ` as "${name}"` : ''}, with ${state}`;
}

export function plural(count: number, one: string, many = `${one}s`, figure = String(count)): string {
  return `${figure} ${count === 1 ? one : many}`;
}

/** What the kernel module and NVML say of themselves, for a finding that cannot name one cause. */
export function driverState(machine: Machine): string[] {
  const module = field(machine.snapshot.host, 'loadedModule');
  const counted = nvmlGpuCount(machine);
  // A library's answer outranks missing host files: sandboxes and WSL hide the module.
  const hasOtherDriver = hostFact(machine, 'wsl') || hostFact(machine, 'jetson');
  const isModuleAbsent = !isKnown(module) && module.unavailable === 'not-found' && !counted && !hasOtherDriver;
  const lacksNvgpu =
    hostFact(machine, 'jetson') && hostFact(machine, 'deviceNodes') && !nvgpuNodeOf(machine) && !counted;
  return [
    ...(isKnown(module) ? [`The kernel module is ${module.version}`] : []),
    ...(lacksNvgpu ? ['/dev has no node of nvgpu, which drives the GPU of a Jetson before Thor'] : []),
    ...(isModuleAbsent ? ['No nvidia kernel module is loaded'] : []),
    ...(counted === undefined ? [] : [`NVML counts ${plural(counted, 'GPU')}`]),
  ];
}

export function describeLaunchFailure({ gpu, failure }: LaunchFailure): string {
  return `${gpu ? labelOf(gpu) : 'A GPU'}: ${failure.detail}`;
}
