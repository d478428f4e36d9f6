import { win32 } from 'node:path';
import { newest } from '../../cuda/ffi/bind';
import { programOf } from '../../cuda/windows';
import { describeProcess, type Owner } from '../../host/system/processes';
import { isKnown, mapReading, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { GpuProcess } from '../../snapshot/schema';
import type { Subject } from './subject';

interface Entry {
  pid: number;
  usedGpuMemory: bigint;
  gpuInstanceId?: number;
  computeInstanceId?: number;
}

const calls = {
  compute: ['getComputeProcesses', 'getComputeProcessesV1'],
  graphics: ['getGraphicsProcesses', 'getGraphicsProcessesV1'],
  mps: ['getMpsProcesses', 'getMpsProcessesV1'],
} as const;

const noInstance = 0xffff_ffff;
const noMemoryFigure = 2n ** 64n - 1n;

const instanceId = (id = noInstance) => (id === noInstance ? null : id);

function entriesOf({ nvml, device }: Subject, type: keyof typeof calls): Reading<Entry[]> {
  const [current, legacy] = calls[type];
  const answer = newest<{ list: Entry[] | null }>(nvml[current]({ device }), () => nvml[legacy]({ device }));
  return mapReading(answer, ({ list }) => list ?? unavailable('failed', 'the process list has an unknown layout'));
}

function describeWindowsProcess(pid: number): Owner {
  const command = programOf(pid);
  const user = unavailable('not-supported', 'process owners are read on Linux only');
  return { user, name: mapReading(command, (path) => win32.basename(path)), command, container: user, slurmJob: user };
}

function ownerOf({ host, watch }: Subject, pid: number): Owner {
  const describe = () => (host.platform === 'win32' ? describeWindowsProcess(pid) : describeProcess(host, pid));
  return watch?.ownerOf(pid, describe) ?? describe();
}

/** One entry for each process, though NVML lists one that both computes and draws twice, with the same memory. */
export function readProcesses(gpu: Subject): Reading<GpuProcess[]> {
  const processes = new Map<string, GpuProcess>();
  for (const type of ['compute', 'graphics', 'mps'] as const) {
    const entries = entriesOf(gpu, type);
    if (!isKnown(entries)) {
      const hasNoSuchList = ['not-supported', 'symbol-missing'].includes(entries.unavailable);
      if (type === 'compute' || (type === 'graphics' && !hasNoSuchList)) return entries;
      continue;
    }
    for (const { pid, usedGpuMemory, gpuInstanceId, computeInstanceId } of entries) {
      const key = [pid, gpuInstanceId, computeInstanceId].join();
      const holder = processes.get(key) ?? {
        pid,
        types: [],
        usedBytes: unavailable('not-supported', 'the driver gives no figure for a single process here'),
        gpuInstanceId: instanceId(gpuInstanceId),
        computeInstanceId: instanceId(computeInstanceId),
        ...ownerOf(gpu, pid),
      };
      holder.types.push(type);
      if (usedGpuMemory !== noMemoryFigure && reasonOf(holder.usedBytes)) holder.usedBytes = Number(usedGpuMemory);
      processes.set(key, holder);
    }
  }
  return [...processes.values()];
}
