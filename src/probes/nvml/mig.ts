import { field, isKnown, mapReading, notCollected, type Reading, reasonOf } from '../../snapshot/reading';
import type { MigInstance } from '../../snapshot/schema';
import { readMemory } from './memory';
import { readProcesses } from './processes';
import type { Subject } from './subject';

function readInstance(parent: Subject, device: bigint): MigInstance {
  const { nvml, watch } = parent;
  const instance = { ...parent, device };
  const gpuInstanceId = field(nvml.getGpuInstanceId({ device }), 'value');
  return {
    uuid: field(nvml.getUuid({ device }), 'value'),
    name: field(nvml.getName({ device }), 'value'),
    gpuInstanceId,
    computeInstanceId: field(nvml.getComputeInstanceId({ device }), 'value'),
    multiprocessors: mapReading(nvml.getMigAttributes({ device }), ({ attributes }) => attributes.multiprocessorCount),
    memory: readMemory(instance),
    processes: instance.withProcesses ? readProcesses(instance) : notCollected,
    activity: watch ? mapReading(gpuInstanceId, (id) => watch.meters.read(parent.device, id)) : notCollected,
  };
}

export function readMigInstances(gpu: Subject): Reading<MigInstance[]> {
  const { nvml, device } = gpu;
  const mode = nvml.getMigMode({ device });
  if (!isKnown(mode)) return mode.unavailable === 'not-supported' || mode.unavailable === 'symbol-missing' ? [] : mode;
  if (!mode.current) return [];

  const slots = field(nvml.getMaxMigCount({ device }), 'value');
  if (!isKnown(slots)) return slots;
  const instances: MigInstance[] = [];
  for (let index = 0; index < slots; index++) {
    const handle = field(nvml.getMigDevice({ device, index }), 'instance');
    // Slots can be empty anywhere, and a container may open only the instances it was given.
    if (reasonOf(handle) === 'not-found' || reasonOf(handle) === 'no-permission') continue;
    if (!isKnown(handle)) return handle;
    instances.push(readInstance(gpu, handle));
  }
  return instances;
}
