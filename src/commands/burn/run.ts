import type { Answer } from '../../cli/answer';
import { type CommonOptions, isReplay } from '../../cli/options';
import { examineWorkload, verdictAnswer } from '../../inspection/workload-verdict';
import { type LoadId, usualBurnSeconds } from '../../snapshot/loads';
import { known } from '../../snapshot/reading';
import { burn } from '../../workloads/burn';
import { burnResults } from '../../workloads/burn/results';
import { burnVerdict } from '../../workloads/burn/verdict';
import { burnView } from '../../workloads/burn/view';

export interface BurnOptions {
  seconds?: number;
  only?: LoadId[];
  force?: boolean;
}

export async function runBurn(options: CommonOptions & BurnOptions): Promise<Answer> {
  const { seconds = usualBurnSeconds, only, force } = options;
  const examination = await examineWorkload(burn({ seconds, only, force, outlivesCtrlC: true }), options);
  const { machine, gpus, findings } = examination;
  const results = burnResults(gpus, machine.snapshot, machine.gpus);
  const wasInterrupted = known(machine.snapshot.burn)?.wasInterrupted ?? false;
  const leastSeconds = isReplay(options) ? options.seconds : undefined;
  const { passes, isDecided, shortfall } = burnVerdict(results, findings, leastSeconds, only !== undefined);
  return verdictAnswer(
    examination,
    {
      command: 'burn',
      passes,
      isDecided,
      view: (ok, reservations) => burnView(results, ok, reservations, wasInterrupted, shortfall),
    },
    options,
  );
}
