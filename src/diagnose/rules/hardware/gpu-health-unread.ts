import { NvmlStatus } from '../../../cuda/tables/status';
import { type Machine, signsOfHealth } from '../../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../../machine/gpu';
import { field, isKnown, isUnavailable, reasonOf } from '../../../snapshot/reading';
import { furtherSignsOfHealth } from '../../facts/health';
import { searchDriverLog } from '../../host-fixes';
import { rule } from '../../rule';

/** A GPU that does not offer a reading hides nothing, and a hang, a crash and a lost GPU have findings of their own. */
function failedReadsOf(machine: Machine, gpu: Gpu): string[] {
  const { nvml } = gpu;
  if (!isKnown(nvml)) return [];
  const refused = signsOfHealth.map((key) => field(nvml, key)).filter((each) => reasonOf(each) === 'no-permission');
  const failed = [
    ...signsOfHealth.map((key) => field(nvml, key)),
    ...furtherSignsOfHealth(machine, gpu).map(({ reading }) => reading),
  ].filter((each) => reasonOf(each) === 'failed');
  return [...failed, ...refused]
    .filter(isUnavailable)
    .filter(({ status }) => status !== NvmlStatus.GpuIsLost)
    .map(({ detail }) => detail);
}

export const gpuHealthUnread = rule({
  id: 'gpu-health-unread',
  severity: 'warning',
  step: 'hardware',
  topic: 'hardware',
  dependsOn: ['gpu-error'],
  about: {
    meaning:
      "NVML failed or refused to tell a GPU's ECC errors, memory repairs, throttling, recovery action or links, or a figure of `top`, so a fault may go unseen.",
    causes: ['The GPU or its firmware is in a bad state.', 'This user or container may not read them.'],
    actions: ['Look for Xid lines in the kernel log.', 'If the read was refused, run this as root on the host.'],
  },
  detect(machine, explained) {
    const gpus = machine.gpus.filter(
      (gpu) => failedReadsOf(machine, gpu).length > 0 && !explained.has('gpu-error', gpu),
    );
    if (gpus.length === 0) return undefined;
    return {
      title: "A GPU's health could not be read",
      deviceUuids: uuidsOf(gpus),
      evidence: gpus.flatMap((gpu) => failedReadsOf(machine, gpu).map((detail) => `${labelOf(gpu)}: ${detail}`)),
      fix: [searchDriverLog(machine, 'Xid'), { text: 'If the read was refused, run this as root on the host' }],
    };
  },
});
