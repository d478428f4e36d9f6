import type { Machine } from '../../machine';
import type { UsableDevice } from '../../machine/cuda-devices';
import type { Gpu } from '../../machine/gpu';
import type { Finding } from '../../snapshot/finding';
import type { SectionName } from '../../snapshot/format';
import { wasCollected } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import { burnResults } from '../../workloads/burn/results';
import { burnVerdict, gapsOf } from '../../workloads/burn/verdict';
import { ncclVerdict } from '../../workloads/nccl/verdict';
import { peerVerdict } from '../../workloads/peers/verdict';
import { familyResults } from '../../workloads/selftest/results';
import type { Requirement } from './settings';

/** The outcome of a requirement whose workload a snapshot does not have. */
const unsaved = (section: SectionName) => ({
  actual: `the section ${section} is missing from the snapshot; "report --prove" saves it`,
  ok: false,
  decided: false,
});

export function featureRequirement(snapshot: Snapshot, devices: UsableDevice[], id: string): Requirement {
  const wanted = { name: `feature:${id}`, expected: 'pass' };
  if (devices.length > 0 && !wasCollected(snapshot.selftest)) return { ...wanted, ...unsaved('selftest') };
  const short = familyResults(snapshot, devices, [id]).filter(({ status }) => status !== 'pass');
  const decisive = short.find(({ status }) => status !== 'skipped');
  const shown = decisive ?? short[0];
  const where = devices.length > 1 ? ` on CUDA ${shown?.device.cuda.index}` : '';
  const otherwise = devices.length > 0 ? 'pass' : 'no GPU';
  return {
    ...wanted,
    actual: shown ? `${shown.status}${where}: ${shown.detail}` : otherwise,
    ok: devices.length > 0 && !shown,
    decided: !shown || decisive !== undefined || shown.isOptional,
  };
}

/** The verdict of `peers --verify` on the selected devices. */
export function peersRequirement(snapshot: Snapshot, devices: UsableDevice[]): Requirement {
  const wanted = { name: 'peers', expected: 'peer copies arrive' };
  if (devices.length > 1 && !wasCollected(snapshot.peerCopies)) return { ...wanted, ...unsaved('peerCopies') };
  const { ok, decided, summary } = peerVerdict(snapshot, devices);
  return { ...wanted, actual: summary, ok, decided };
}

/** The verdict of `nccl --local`. */
export function ncclRequirement(snapshot: Snapshot, devices: UsableDevice[]): Requirement {
  const wanted = { name: 'nccl', expected: 'collectives give right results' };
  if (!wasCollected(snapshot.nccl)) return { ...wanted, ...unsaved('nccl') };
  const { ok, decided, summary } = ncclVerdict(snapshot.nccl, devices);
  return { ...wanted, actual: summary, ok, decided };
}

/** The verdict of `burn` on the selected GPUs. */
export function burnRequirement(
  { snapshot, gpus: allGpus }: Machine,
  gpus: Gpu[],
  findings: Finding[],
  leastSeconds: number,
): Requirement {
  const wanted = { name: 'burn', expected: 'right results at full speed' };
  if (!wasCollected(snapshot.burn)) return { ...wanted, ...unsaved('burn') };
  const results = burnResults(gpus, snapshot, allGpus);
  const { passes, isDecided, objection } = burnVerdict(results, findings, leastSeconds);
  return {
    ...wanted,
    actual: objection ?? (passes ? ['pass', ...gapsOf(results)].join('; ') : 'no GPU'),
    ok: passes,
    decided: isDecided,
  };
}
