import { NvmlStatus } from '../../../cuda/tables/status';
import { launchFailures, type Machine } from '../../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../../machine/gpu';
import { isUnavailable, known } from '../../../snapshot/reading';
import { describeLaunchFailure } from '../../evidence';
import { cudaFailsAsIfStoppedBy, cudaFailsVaguely, libraryAnswers } from '../../facts/answers';
import { nvmlFact } from '../../facts/health';
import { ago, messagesOf, ownXids } from '../../facts/kernel-log';
import { onHost, searchDriverLog } from '../../host-fixes';
import { type Failing, rule } from '../../rule';

const resetGpu = 'Stop all work on the GPU and reset it with "nvidia-smi --gpu-reset", or reboot';

/** The most drastic first. */
const remedies = [
  { action: 'node-reboot', need: 'the machine to be rebooted', text: 'Reboot the machine' },
  { action: 'gpu-reset', need: 'a reset', text: resetGpu },
  { action: 'drain-and-reset', need: 'a reset once its work has ended', text: `Start no new work. ${resetGpu}` },
  { action: 'drain-p2p', need: 'its peer traffic to stop', text: 'End the programs that use it with other GPUs' },
];
const unknownRemedy = { need: 'a recovery action', text: 'Read "GPU Recovery Action" in "nvidia-smi -q", or reboot' };

interface Request {
  gpu: Gpu | undefined;
  action: string;
  line: string;
}

/** A GPU that awaits a reset may refuse the very call that would say so. */
function resetRefusalOf({ nvml }: Gpu) {
  const device = known(nvml);
  return [device?.reachable, device?.memory, device?.recoveryAction, device?.volatileUncorrectedErrors]
    .filter(isUnavailable)
    .find(({ status }) => status === NvmlStatus.ResetRequired);
}

/** NVML tells the state now. The log's last word stands in for it, at any age, where NVML does not answer. */
function requestsOf(machine: Machine): Request[] {
  const fromNvml = machine.gpus.flatMap((gpu) => {
    const refusal = resetRefusalOf(gpu);
    if (refusal) return { gpu, action: 'gpu-reset', line: `${labelOf(gpu)}: ${refusal.detail}` };
    const action = nvmlFact(gpu, 'recoveryAction');
    return action ? { gpu, action, line: `${labelOf(gpu)}: NVML gives the recovery action ${action}` } : [];
  });
  const fromLog = ownXids(machine).flatMap((event) => {
    const { gpu, pciBusId, recoveryAction: action, isBeforeReload } = event;
    if (!action || isBeforeReload || fromNvml.some((each) => each.gpu === gpu)) return [];
    const line = `Kernel log, ${ago(event)}: the recovery action of ${pciBusId} became ${action} (Xid 154)`;
    return { gpu, action, line };
  });
  // This line names no GPU and is never taken back, so it counts only while CUDA fails.
  const fromUvm = (cudaFailsVaguely(machine) ? messagesOf(machine, 'uvm-fatal').slice(0, 1) : []).map((event) => ({
    gpu: undefined,
    action: 'node-reboot',
    line: `Kernel log, ${ago(event)}: nvidia_uvm had a fatal error, which takes a reboot`,
  }));
  return [...fromNvml, ...fromLog, ...fromUvm].filter(({ action }) => action !== 'none');
}

const causes = ['gpu-off-the-bus', 'gsp-hang-or-boot-failure', 'gpu-fault-stops-cuda'] as const;

export const gpuNeedsRecovery = rule({
  id: 'gpu-needs-recovery',
  severity: 'error',
  step: 'hardware',
  dependsOn: ['cuda', ...causes],
  about: {
    meaning: 'The driver itself says that a GPU must be reset or drained, or the machine rebooted, before more work.',
    causes: ['An earlier fault, which the kernel log has as another Xid just before Xid 154.'],
    actions: ['Take the action that the finding names.'],
  },
  detect(machine, explained) {
    const requests = requestsOf(machine);
    if (requests.length === 0) return undefined;
    const gpus = requests.flatMap(({ gpu }) => gpu ?? []);
    const { need, text } =
      remedies.find(({ action }) => requests.some((each) => each.action === action)) ?? unknownRemedy;
    const stopsCuda = cudaFailsAsIfStoppedBy(machine, gpus) && !explained.has('cuda');
    const stopped = launchFailures(machine).filter(
      ({ gpu, failure }) => gpu && gpus.includes(gpu) && failure.unavailable === 'failed',
    );
    const explains: Failing[] = [
      ...(stopsCuda ? ['cuda' as const] : []),
      ...(stopped.length > 0 ? ['launch' as const] : []),
    ];
    return {
      title: `The driver says that a GPU needs ${need}`,
      deviceUuids: stopsCuda ? [] : uuidsOf(gpus),
      evidence: [
        ...(stopsCuda ? libraryAnswers(machine) : []),
        ...stopped.map(describeLaunchFailure),
        ...requests.map(({ line }) => line),
      ],
      fix: [onHost(machine, text), searchDriverLog(machine, 'Xid')],
      explains,
      follows: [...causes],
      // A listing gives this finding only where it accounts for something that the listing lacks.
      ...(explains.length === 0 && !gpus.some(resetRefusalOf) && { topic: 'hardware' }),
    };
  },
});
