import { collect } from '../collect/collector';
import type { Plan } from '../collect/plan';
import type { ProbeSettings } from '../collect/runner';
import { ownEnvironment } from '../collect/spawn';
import { diagnose, type Proposal, proposals } from '../diagnose/engine';
import { rules } from '../diagnose/engine/rules';
import type { Topic } from '../diagnose/rule';
import { type Machine, machineOf } from '../machine';
import type { Finding } from '../snapshot/finding';
import { field, known } from '../snapshot/reading';
import type { Snapshot, Trial } from '../snapshot/schema';
import { failureOf, findVariable, suspectsAmong } from './find-variable';

/** Each trial costs a set of probes, and the first fix is nearly always the one that works. */
const maxTrials = 3;

const aboutTheDriver: Topic[] = ['driver', 'launch'];

async function tryChange(
  { change, rule, about }: Proposal,
  plan: Plan,
  settings: ProbeSettings,
  deadline: AbortSignal,
): Promise<Trial[]> {
  const narrowed: Plan = aboutTheDriver.includes(rule.topic)
    ? { nvml: [], driver: 'devices', systemMemory: true, launchCheck: plan.launchCheck }
    : plan;
  // The GPUs that the variable hides may be someone else's, so they are counted and no more.
  const uncoversGpus = change.environment !== undefined && 'CUDA_VISIBLE_DEVICES' in change.environment;
  const imports = rule.id === 'framework-import-failed' ? plan.imports : undefined;
  const trialPlan = { ...narrowed, imports, launchCheck: uncoversGpus ? undefined : narrowed.launchCheck };
  const snapshot = await collect(trialPlan, { ...settings, change }, deadline);
  if (deadline.aborted) return [];

  const [obstacle] = diagnose(machineOf(snapshot), [...aboutTheDriver, rule.topic]).filter(
    ({ id, severity, step, packages = [] }) =>
      (about ? packages.includes(about) && (id === rule.id || severity === 'error') : id === rule.id) ||
      id === 'no-gpu' ||
      (severity === 'error' && step !== 'python' && step !== 'runtime'),
  );
  const seesGpu = Boolean(known(field(snapshot.driver, 'devices'))?.length);
  if (obstacle || !seesGpu) return [{ change, works: false, detail: obstacle?.title ?? 'CUDA sees no GPU' }];
  const ranKernel = known(field(snapshot.ladder, 'devices'))?.some(({ result }) => result === true);
  return [{ change, works: true, detail: ranKernel ? '' : 'CUDA then sees the GPU; no kernel was tried' }];
}

/** Looks for the variable without which the first step that failed passes. */
async function tryWithoutVariables(
  machine: Machine,
  findings: Finding[],
  attempt: (proposal: Proposal) => Promise<Trial[]>,
): Promise<Trial[]> {
  const finding = findings.find(failureOf);
  const [mends, rule] = [finding && failureOf(finding), rules.find(({ id }) => id === finding?.id)];
  if (!mends || !rule) return [];
  const suspects = suspectsAmong(Object.keys(ownEnvironment()), mends, machine);
  const trial = await findVariable(suspects, async (change) => (await attempt({ change, rule }))[0]);
  return trial ? [{ ...trial, mends }] : [];
}

/** Runs the probes again under each change that a fix proposes. Only the child processes are changed. */
export async function tryFixes(
  snapshot: Snapshot,
  plan: Plan,
  topics: readonly Topic[],
  settings: ProbeSettings,
  deadline: AbortSignal,
): Promise<Trial[]> {
  if (deadline.aborted) return [];
  const machine = machineOf(snapshot);
  const findings = diagnose(machine, topics).filter(({ severity }) => severity !== 'info');
  if (findings.length === 0) return [];
  const attempt = async (proposal: Proposal) => (deadline.aborted ? [] : tryChange(proposal, plan, settings, deadline));
  const trials = (await Promise.all(proposals(machine, topics).slice(0, maxTrials).map(attempt))).flat();
  if (trials.some(({ works }) => works)) return trials;
  return [...(await tryWithoutVariables(machine, findings, attempt)), ...trials];
}
