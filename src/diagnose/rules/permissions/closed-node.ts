import { cudaGpuCount, type Machine, nvmlFailure, nvmlGpuCount } from '../../../machine';
import { known } from '../../../snapshot/reading';
import type { NodeAccess } from '../../../snapshot/schema';
import { cudaRefusal } from '../../facts/answers';
import { plainFileForUvm, platformFact } from '../../facts/host';
import type { Explained, Failing } from '../../rule';

const isOfOneGpu = ({ name }: NodeAccess) => /^nvidia\d/.test(name);

/** A closed node without which no GPU can be used. Some GPUs alone may be closed on purpose. */
export function closedAmong(nodes: NodeAccess[]): NodeAccess | undefined {
  const isClosed = ({ access }: NodeAccess) => (known(access) ?? 'allowed') !== 'allowed';
  const ofGpus = nodes.filter(isOfOneGpu);
  return [
    ...nodes.filter(({ name }) => name === 'nvidiactl'),
    ...(ofGpus.every(isClosed) ? ofGpus : []),
    ...nodes.filter((node) => !isOfOneGpu(node)),
  ].find(isClosed);
}

/** The node that is closed to the probes, and the failures that it accounts for. */
export function closedNode(machine: Machine, explained: Explained<'cuda' | 'nvml'>) {
  const closed = closedAmong(
    (platformFact(machine, 'nodes') ?? []).filter((node) => node !== plainFileForUvm(machine)),
  );
  if (!closed || cudaGpuCount(machine) || explained.has('cuda')) return undefined;

  const nvml = nvmlGpuCount(machine) === 0 ? 'NVML counts no GPU' : nvmlFailure(machine)?.detail;
  // NVML does not use nvidia-uvm.
  const stopsNvml = closed.name !== 'nvidia-uvm' && !explained.has('nvml');
  const symptom = cudaRefusal(machine) ?? (stopsNvml ? nvml : undefined);
  const explains: Failing[] = stopsNvml ? ['cuda', 'nvml'] : ['cuda'];
  return symptom ? { node: closed, symptom, explains } : undefined;
}

export function describeNode({ name, mode, uid, gid }: NodeAccess): string {
  return `/dev/${name} has mode ${mode.toString(8).padStart(4, '0')}, owner ${uid} and group ${gid}`;
}
