import { type CommonOptions, isReplay } from '../cli/options';
import { missingSections, type Plan } from '../collect/plan';
import { diagnose } from '../diagnose/engine';
import type { Topic } from '../diagnose/rule';
import { machineOf } from '../machine';
import type { Gpu } from '../machine/gpu';
import { concerns, type Finding } from '../snapshot/finding';
import type { SectionName } from '../snapshot/format';
import type { Snapshot } from '../snapshot/schema';
import { markIgnored } from './findings';
import { checkedKernels, isBusyFinding, type Scope } from './launch-checks';
import { chosenGpus, findingsAbout } from './selection';
import { boundedIfReplay } from './source';

export interface Examination extends Scope {
  findings: Finding[];
  missing: SectionName[];
  /** Whether a checked kernel ran on every selected device, or none was asked for. */
  isProven: boolean;
  /** How many of the GPUs that --device names CUDA cannot see. */
  unseenCount: number;
  /** Whether, for each GPU without a checked kernel, the reason is a finding that the user ignores. */
  isExcused: boolean;
}

/** For a verdict, a machine without a GPU is a no. */
const asVerdict = (finding: Finding): Finding =>
  finding.id === 'no-gpu' ? { ...finding, severity: 'error' } : finding;

function blocksKernel(finding: Finding): boolean {
  const isOnTheWay =
    !['python', 'runtime', 'hardware'].includes(finding.step) && finding.id !== 'inspection-incomplete';
  return isBusyFinding(finding) || (finding.severity === 'error' && isOnTheWay);
}

function examinationOf(snapshot: Snapshot, plan: Plan, topics: readonly Topic[], options: CommonOptions): Examination {
  const machine = machineOf(snapshot);
  const passive = Boolean(options.passive);
  const scope = { machine, gpus: chosenGpus(machine, options.device), passive };
  const all = findingsAbout(diagnose(machine, topics), machine, options.device).map(asVerdict);
  // A failure that a snapshot recorded stays one under --passive; only the want of a kernel is forgiven.
  const findings = markIgnored(passive ? all.filter((finding) => !isBusyFinding(finding)) : all, options.ignore);

  const kernelsOn = (gpu: Gpu) => checkedKernels({ ...scope, gpus: [gpu] });
  const unseen = options.device ? scope.gpus.filter((gpu) => kernelsOn(gpu).of === 0) : [];
  const unproven = [...unseen, ...scope.gpus.filter((gpu) => !passive && kernelsOn(gpu).passed < kernelsOn(gpu).of)];
  const seesAny = checkedKernels(scope).of > 0;
  const excuses = findings.filter((finding) => finding.ignored && blocksKernel(finding));
  const isExcusedOn = ({ uuid }: Gpu) => excuses.some((finding) => concerns(finding, uuid));
  return {
    ...scope,
    findings,
    missing: isReplay(options) ? missingSections(plan, snapshot) : [],
    unseenCount: unseen.length,
    isProven: seesAny && unproven.length === 0,
    isExcused: excuses.length > 0 && unproven.every(isExcusedOn),
  };
}

export function judge(snapshot: Snapshot, plan: Plan, topics: readonly Topic[], options: CommonOptions): Examination {
  return boundedIfReplay(options, () => examinationOf(snapshot, plan, topics, options));
}
