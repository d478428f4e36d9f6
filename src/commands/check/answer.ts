import type { Answer, Status } from '../../cli/answer';
import type { CommonOptions } from '../../cli/options';
import type { Plan } from '../../collect/plan';
import type { Topic } from '../../diagnose/rule';
import { statusOf } from '../../inspection/findings';
import { machineMetrics } from '../../inspection/gpu-metrics';
import { hardwareGaps } from '../../inspection/hardware-gaps';
import { judge } from '../../inspection/judge';
import { addWorkloads, withOnly } from '../../inspection/run-workloads';
import { boundedIfReplay, boundedView, sourceOf } from '../../inspection/source';
import type { Finding } from '../../snapshot/finding';
import type { Snapshot } from '../../snapshot/schema';
import { requireNamedRuntime } from '../../workloads/selftest/run';
import type { Workload } from '../../workloads/workload';
import { evaluate } from './evaluate';
import type { Requirement, Settings } from './settings';
import { checkView } from './view';

interface Request {
  plan: Plan;
  topics: Topic[];
  asked: Workload[];
}

function checkStatus(findings: Finding[], requirements: Requirement[], isComplete: boolean): Status {
  const ofMachine = statusOf(findings, true);
  if (ofMachine !== 'ok') return ofMachine;
  if (requirements.some(({ ok, decided }) => !ok && decided)) return 'unmet';
  return isComplete && requirements.every(({ decided }) => decided) ? 'ok' : 'unknown';
}

/** Runs the workloads that were asked for on the inspected machine, and judges it. */
export async function checkAnswer(
  snapshot: Snapshot,
  { plan, topics, asked }: Request,
  options: CommonOptions & Settings,
): Promise<Answer> {
  await addWorkloads(snapshot, options, asked);
  requireNamedRuntime(snapshot, options.libcudart);
  const examination = judge(withOnly(snapshot, asked), plan, topics, options);
  const { missing } = examination;
  const findings = examination.findings.map(
    (finding): Finding => (options.allowNoGpu && finding.id === 'no-gpu' ? { ...finding, severity: 'info' } : finding),
  );
  const requirements = boundedIfReplay(options, () => evaluate(options, examination));
  const status = checkStatus(findings, requirements, missing.length === 0);
  const ok = missing.length === 0 && requirements.every((requirement) => requirement.ok);
  return {
    ...boundedView(options, () =>
      checkView(requirements, missing, examination.gpus.length > 0 ? hardwareGaps(examination) : []),
    ),
    metrics: () => machineMetrics(examination),
    command: 'check',
    status,
    source: sourceOf(snapshot, options),
    findings,
    ok,
  };
}
