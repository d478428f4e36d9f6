import { cudaGpuCount, hostFact, type Machine } from '../../../machine';
import { formatBytes } from '../../../snapshot/bytes';
import { platformFact } from '../../facts/host';
import { type Remedy, rule } from '../../rule';

/** Docker's default. NCCL takes up to 10 MB for each of several connections between two GPUs. */
const tooFewBytes = 64 * 2 ** 20;

export function enlargeSharedMemory(machine: Machine): Remedy {
  switch (hostFact(machine, 'container')) {
    case 'kubernetes':
      return { text: 'Mount an emptyDir with "medium: Memory" at /dev/shm' };
    case 'docker':
    case 'podman':
      return { text: 'Start the container again with --shm-size=1g, or more' };
    default:
      return { text: 'Enlarge it', command: 'sudo mount -o remount,size=1G /dev/shm' };
  }
}

export const shmTooSmall = rule({
  id: 'shm-too-small',
  severity: 'warning',
  step: 'runtime',
  topic: 'setup',
  about: {
    meaning: 'There are several GPUs and little room in /dev/shm, so NCCL may fail or hang.',
    causes: ['A container gets 64 MB unless it asks for more.', 'Jobs that were killed left their segments behind.'],
    actions: ['Start the container with --shm-size=1g; in Kubernetes, mount a memory-backed emptyDir at /dev/shm.'],
  },
  detect(machine) {
    const shared = platformFact(machine, 'sharedMemory');
    const count = cudaGpuCount(machine) ?? 0;
    if (!shared || count < 2 || shared.freeBytes > tooFewBytes) return undefined;
    const isSmall = shared.totalBytes <= 2 * tooFewBytes;
    return {
      title: `/dev/shm is too ${isSmall ? 'small' : 'full'} for work on several GPUs`,
      evidence: [
        `It has ${formatBytes(shared.freeBytes)} free of ${formatBytes(shared.totalBytes)}`,
        `NCCL uses it to connect the ${count} GPUs`,
      ],
      fix: [
        isSmall
          ? enlargeSharedMemory(machine)
          : { text: 'See what ended jobs have left there', command: 'ls -lhS /dev/shm' },
      ],
    };
  },
});
