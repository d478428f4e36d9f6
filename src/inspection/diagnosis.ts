import { errorsAmong } from '../cli/answer';
import { type CommonOptions, isReplay } from '../cli/options';
import { type StepId, topics } from '../diagnose/rule';
import { type Block, type Check, note, titledList, toned } from '../render/blocks';
import { requireShowable } from '../render/view';
import type { Snapshot } from '../snapshot/schema';
import { notExamined, packageStatuses } from './coverage';
import { wholePlan } from './examine';
import { statusOf } from './findings';
import { machineMetrics } from './gpu-metrics';
import { type Examination, judge } from './judge';
import { checkedKernels } from './launch-checks';
import { boundedIfReplay, sourceOf } from './source';
import { type Step, stepsOf } from './steps';

const labels: Record<StepId, string> = {
  gpu: 'GPU',
  'kernel-module': 'Kernel module',
  'device-nodes': 'Device nodes',
  'driver-library': 'Driver library',
  'cuda-init': 'cuInit',
  context: 'Context',
  kernel: 'Kernel',
  result: 'Result',
  runtime: 'Runtime',
  python: 'Python',
  hardware: 'Hardware',
};

/** How far a verdict reaches, when it is about another process than ours. */
export interface Reach {
  /** Stands for "here" in the verdict. */
  place: string;
  /** What that process has and the probes did not. */
  notReproduced: string[];
  /** The difference is so great that the probes' success is no yes. */
  isInDoubt: boolean;
  gaps: string[];
}

const here: Reach = { place: 'here', notReproduced: [], isInDoubt: false, gaps: [] };

/** CUDA is shown not to work if it sees no device, or a step up to the result failed. Other faults do not show that. */
function isShownNotToWork(examination: Examination, steps: Step[]): boolean {
  const seesNone = examination.missing.length === 0 && checkedKernels(examination).of === 0;
  return (
    seesNone ||
    steps.some(({ id, status }) => status === 'fail' && ['cuda-init', 'context', 'kernel', 'result'].includes(id))
  );
}

function conclusionOf(examination: Examination, steps: Step[], { place, isInDoubt }: Reach): string {
  const { findings, isProven, missing, passive } = examination;
  const [cause] = findings.filter(({ severity }) => severity === 'error');
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  if (cause?.id === 'inspection-incomplete') return `Whether CUDA works ${place} is not known.`;
  if (cause && isProven && !passive) return `A kernel runs, but there is a fault: ${cause.id}.`;
  if (cause && isShownNotToWork(examination, steps)) return `CUDA does not work ${place}: ${cause.id}.`;
  if (cause) return `There is a fault: ${cause.id}. Whether a kernel runs on each GPU is not known.`;
  if (missing.length > 0) return `No verdict. Missing from the snapshot: ${missing.join(', ')}.`;
  if (!isProven) return 'No fault was found, but without a kernel on each GPU that is no proof.';
  if (isInDoubt) return 'A new process would meet no fault, but whether CUDA works for this one is not known.';
  const verdict = passive ? 'No fault was found. No kernel was tried' : `CUDA works ${place}`;
  if (warnings.length === 0) return `${verdict}.`;
  const inDoubt = passive ? '' : [...new Set(warnings.flatMap(({ packages = [] }) => packages))].join(', ');
  const limit = inDoubt && `, but perhaps not for ${inDoubt}`;
  return `${verdict}${limit}; see the ${warnings.length > 1 ? 'warnings' : 'warning'} above.`;
}

/** Whether CUDA works, step by step, as `doctor` shows it and `report` quotes it. */
export function diagnosisOf(snapshot: Snapshot, options: CommonOptions, reach = here) {
  const examination = judge(snapshot, wholePlan, topics, options);
  const { findings, missing, isProven, isExcused } = examination;
  const ok = errorsAmong(findings).length === 0 && missing.length === 0 && (isProven || isExcused) && !reach.isInDoubt;
  const steps = boundedIfReplay(options, () => stepsOf(examination, findings));
  const status = statusOf(findings, isProven && missing.length === 0 && !reach.isInDoubt);
  const checks = steps.map(({ id, status, detail }): Check => ({ name: labels[id], status, detail }));
  const hasErrors = findings.some(({ severity }) => severity === 'error');
  const tone = hasErrors ? 'bad' : ok ? 'good' : 'warning';
  const blocks: Block[] = [{ kind: 'checks', checks }];
  const packages = boundedIfReplay(options, () => packageStatuses(examination.machine, findings));
  const unlike = reach.notReproduced.join(' and ');
  const uncovered = [...(unlike ? [`The effect of its ${unlike}`] : []), ...reach.gaps, ...notExamined(examination)];
  // Only a yes can be taken for more than it is.
  const limits = ok ? titledList(note('Not examined:'), uncovered) : [];
  const caveat = unlike && ` Its ${unlike} could not be reproduced.`;
  const closing = [...limits, toned(conclusionOf(examination, steps, reach) + caveat, tone)];
  if (isReplay(options)) requireShowable(blocks);
  return {
    status,
    source: sourceOf(snapshot, options),
    findings,
    ok,
    steps,
    packages,
    notExamined: uncovered,
    checks,
    blocks,
    closing,
    metrics: () => machineMetrics(examination),
  };
}
