import { labelOf } from '../../../machine/gpu';
import { cudaFailsAsIfStoppedBy, libraryAnswers, unexplained } from '../../facts/answers';
import { cannotBeRepaired } from '../../facts/health';
import { describeXids, lookUp, recentFatalXids } from '../../facts/kernel-log';
import { onHost } from '../../host-fixes';
import { rule } from '../../rule';

export const gpuFaultStopsCuda = rule({
  id: 'gpu-fault-stops-cuda',
  severity: 'error',
  step: 'cuda-init',
  dependsOn: ['cuda', 'nvml'],
  about: {
    meaning:
      'A GPU must be reset or replaced, and cuInit gives 3 or 999, or 100 if that holds for every GPU. One such GPU can keep CUDA from starting for all.',
    causes: [
      'The kernel logged an Xid that asks for a reset, and the driver has not withdrawn it. It counts for an hour, or for a day if no GPU works on after it, as with 79 or 119. If NVML says that the GPU needs no recovery, only such an Xid counts, for an hour.',
      'A bad row of memory could not be remapped.',
    ],
    actions: ['After an Xid, reboot, and look its code up.', 'After a failed remap, have the GPU replaced.'],
  },
  detect(machine, explained) {
    if (explained.has('cuda')) return undefined;
    const events = recentFatalXids(machine);
    const worn = machine.gpus.filter(cannotBeRepaired);
    const [newest] = events;
    const faulty = [...events.map(({ gpu }) => gpu), ...worn];
    if (faulty.length === 0 || !cudaFailsAsIfStoppedBy(machine, faulty)) return undefined;
    return {
      title: `CUDA does not start after ${newest ? `a GPU fault: Xid ${newest.code}` : "a GPU's memory failed"}`,
      evidence: [
        ...libraryAnswers(machine),
        ...describeXids(events).evidence,
        ...worn.map((gpu) => `${labelOf(gpu)}: a bad row could not be remapped`),
      ],
      fix: [
        ...(worn.length > 0 ? [onHost(machine, 'Have the vendor or provider replace the GPU')] : []),
        ...(newest ? [onHost(machine, 'Reboot, which resets the GPU'), lookUp(newest)] : []),
      ],
      explains: newest ? unexplained(machine, explained) : ['cuda'],
    };
  },
});
