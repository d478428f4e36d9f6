import { DriverStatus } from '../../../cuda/tables/status';
import { hostFact, launchFailures, type Machine } from '../../../machine';
import { formatBytes } from '../../../snapshot/bytes';
import { known } from '../../../snapshot/reading';
import { openFailure } from '../../facts/answers';
import { platformFact, schedulerOf } from '../../facts/host';
import { type Detection, type Explained, type Remedy, rule } from '../../rule';

/** cuInit failed under about this limit on an H200, and worked under twice as much on an H100. */
export const knownTooLowBytes = 8 * 2 ** 30;

/** A context takes about half a GiB, so with this much free it is not the GPU's memory that ran out. */
const ampleBytes = 2 * 2 ** 30;

function symptomOf(
  machine: Machine,
  explained: Explained<'cuda' | 'launch'>,
): Pick<Detection, 'evidence' | 'explains' | 'step'> | undefined {
  const failure = openFailure(machine, explained);
  if (failure?.status === DriverStatus.OutOfMemory) return { evidence: [failure.detail], explains: ['cuda'] };
  const launch = launchFailures(machine).find(
    ({ step, failure }) => step === 'context' && failure.status === DriverStatus.OutOfMemory,
  );
  const free = known(known(known(launch?.gpu?.nvml)?.memory)?.freeBytes) ?? 0;
  // With MIG, the free memory of the whole GPU says nothing of the instance's.
  if (!launch || explained.has('launch') || free < ampleBytes || launch.gpu?.instances.length) return undefined;
  return {
    evidence: [launch.failure.detail, `The GPU has ${formatBytes(free)} free`],
    explains: ['launch'],
    step: 'context',
  };
}

function raiseHardLimit(machine: Machine): Remedy {
  const scheduler = schedulerOf(machine);
  if (scheduler) return { text: `Ask ${scheduler} for a job with more virtual memory, or with no limit on it` };
  if (hostFact(machine, 'container')) {
    return { text: 'Remove the "ulimit -v" from what starts this shell or container, and start it again' };
  }
  return {
    text: 'Remove the limit where it is set ("ulimit -v" in a profile, "as" in limits.conf, LimitAS in systemd), and log in again',
  };
}

function fixFor(machine: Machine, softBytes: number, hardBytes: number | null): Remedy {
  if (hardBytes !== null && (hardBytes <= softBytes || hardBytes <= knownTooLowBytes)) return raiseHardLimit(machine);
  return {
    text: 'Raise the limit in this shell',
    command: `ulimit -Sv ${hardBytes === null ? 'unlimited' : Math.floor(hardBytes / 1024)}`,
    change: { liftAddressSpaceLimit: true },
  };
}

export const addressSpaceLimit = rule({
  id: 'address-space-limit',
  severity: 'error',
  step: 'cuda-init',
  dependsOn: ['cuda', 'launch'],
  about: {
    meaning: 'CUDA reports "out of memory" as it starts, because it may not reserve its large ranges of addresses.',
    causes: [
      '"ulimit -v" or a scheduler limits virtual memory. CUDA reserves far more of it than it uses.',
      'AddressSanitizer has claimed the ranges.',
    ],
    actions: ['Lift the limit on virtual memory.', 'With AddressSanitizer, add protect_shadow_gap=0 to ASAN_OPTIONS.'],
  },
  detect(machine, explained) {
    const symptom = symptomOf(machine, explained);
    if (!symptom) return undefined;
    const { softBytes = null, hardBytes = null } = platformFact(machine, 'addressSpaceLimit') ?? {};
    if (softBytes !== null) {
      const hard = hardBytes === null ? 'there is no hard limit' : `the hard limit is ${formatBytes(hardBytes)}`;
      return {
        ...symptom,
        title: `A limit on virtual memory ${softBytes > knownTooLowBytes ? 'likely ' : ''}stops CUDA`,
        evidence: [...symptom.evidence, `ulimit -v is ${formatBytes(softBytes)}; ${hard}`],
        fix: [fixFor(machine, softBytes, hardBytes)],
      };
    }
    if (!/libasan\.so|libclang_rt\.asan/.test(machine.env.LD_PRELOAD ?? '')) return undefined;
    return {
      ...symptom,
      title: 'AddressSanitizer likely holds the addresses that CUDA needs',
      evidence: [...symptom.evidence, 'LD_PRELOAD loads AddressSanitizer'],
      fix: [{ text: 'Have it leave them free', command: 'export ASAN_OPTIONS="$ASAN_OPTIONS:protect_shadow_gap=0"' }],
    };
  },
});
