import { type Answer, errorsAmong, type TextAnswer } from '../../cli/answer';
import { isReplay } from '../../cli/options';
import { forbidPassive } from '../../inspection/run-workloads';
import { chosenGpus } from '../../inspection/selection';
import { obtainSnapshot } from '../../inspection/source';
import { examineWorkload, verdictAnswer } from '../../inspection/workload-verdict';
import { machineOf } from '../../machine';
import { usableDevices } from '../../machine/cuda-devices';
import { parseSelectors } from '../../machine/select';
import { asSentence } from '../../render/text';
import { InputError } from '../../snapshot/input-error';
import { known } from '../../snapshot/reading';
import { nccl } from '../../workloads/nccl';
import { findLaunch, type Launch, parseAddress } from '../../workloads/nccl/job/launcher';
import { smallestBytes } from '../../workloads/nccl/job/sizes';
import { ncclVerdict } from '../../workloads/nccl/verdict';
import { ncclView } from '../../workloads/nccl/view';
import type { Options } from './options';

function launchOf(options: Options): Launch | undefined {
  const { ranks, local, maxSize, rendezvous, libnccl } = options;
  if (isReplay(options) && (ranks || maxSize || rendezvous || libnccl))
    throw new InputError('--ranks, --max-size, --rendezvous and --libnccl need this machine, not a snapshot');
  if (maxSize && maxSize.bytes < smallestBytes) throw new InputError('--max-size must be at least 1MiB');
  if (isReplay(options) || local || ranks) return undefined;
  const launch = findLaunch(process.env, rendezvous === undefined ? undefined : parseAddress(rendezvous));
  if (rendezvous && !launch) throw new InputError('--rendezvous is for several ranks under srun, torchrun or mpirun');
  return launch;
}

/** Narrows --device to this rank's GPU, so that no rank makes a context on another's. */
async function onOwnGpu(options: Options, { localRank }: Launch): Promise<Options> {
  const snapshot = await obtainSnapshot({ driver: 'devices', nvml: [] }, options);
  const devices = usableDevices(chosenGpus(machineOf(snapshot), options.device), snapshot);
  const own = devices[localRank % devices.length];
  return own ? { ...options, device: parseSelectors(String(own.cuda.index)) } : options;
}

/** Rank 0 writes the job's answer. Another rank writes one only for a fault of its own machine. */
function asOtherRank(answer: Answer, rank: number): Answer | TextAnswer {
  const own = answer.findings.filter(({ id, severity }) => !id.startsWith('nccl-') && severity !== 'info');
  if (errorsAmong(own).length > 0) return answer;
  const { status, findings, ok = false } = answer;
  return { status, findings, ok, text: '', notices: own.map(({ title, id }) => `rank ${rank}: ${title} [${id}]`) };
}

export async function runNccl(given: Options): Promise<Answer | TextAnswer> {
  forbidPassive(given, 'this');
  const launch = launchOf(given);
  const options = launch ? await onOwnGpu(given, launch) : given;
  const workload = nccl({
    isRequired: true,
    launch,
    rankCount: options.ranks,
    libnccl: options.libnccl,
    largestBytes: options.maxSize?.bytes,
    leastGigabytesPerSecond: options.minBandwidth,
  });
  const examination = await examineWorkload(workload, options);
  const { snapshot } = examination.machine;
  const section = snapshot.nccl;
  const due = launch || options.ranks ? [] : usableDevices(examination.gpus, snapshot);
  const { ok: passes, decided, summary } = ncclVerdict(section, due);
  const answer = verdictAnswer(
    examination,
    {
      command: 'nccl',
      passes,
      isDecided: decided,
      view: (ok, reservations) => ncclView(section, ok, [asSentence(summary), ...reservations].join(' ')),
    },
    options,
  );
  return launch?.rank && !known(section)?.launcher?.isCutOff ? asOtherRank(answer, launch.rank) : answer;
}
