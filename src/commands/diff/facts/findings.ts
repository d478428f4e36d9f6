import { diagnose } from '../../../diagnose/engine';
import { machineXids } from '../../../diagnose/facts/kernel-log';
import { topics } from '../../../diagnose/rule';
import { isBusy } from '../../../diagnose/rules/sharing/gpu-busy';
import { type LaunchFailure, launchFailures } from '../../../machine';
import { wasCutShort } from '../../../snapshot/fault';
import { concerns, type Finding } from '../../../snapshot/finding';
import { uncollected } from '../../../snapshot/format';
import { field, isKnown, mapReading, notCollected } from '../../../snapshot/reading';
import type { Snapshot } from '../../../snapshot/schema';
import { workloads } from '../../../workloads';
import type { FactValue, Items, Subject } from '../fact';
import { numberOf } from './per-gpu';

/** These findings tell what users' programs are doing, not what the machine is. */
const isPassing = (finding: Finding) => finding.id === 'xid-program-faults' || tellsOfAnotherJob(finding);

const tellsOfAnotherJob = ({ id, severity }: Finding) =>
  id === 'gpu-busy' || (id === 'exclusive-compute-mode' && severity !== 'error');

const noWorkloads = uncollected(workloads.map(({ section }) => section));

const diagnosisWithout = (subject: Subject, sections: Partial<Snapshot>) =>
  diagnose({ ...subject, snapshot: { ...subject.snapshot, ...sections } }, topics);

const passiveDiagnoses = new WeakMap<Subject, Finding[]>();

/** Diagnoses as `doctor --passive` does, so that snapshots with and without a launch check or workloads agree. */
function passiveDiagnosis(subject: Subject): Finding[] {
  const findings = passiveDiagnoses.get(subject) ?? diagnosisWithout(subject, { ...noWorkloads, ladder: notCollected });
  passiveDiagnoses.set(subject, findings);
  return findings;
}

const isFromLog = ({ id }: Finding) => id === 'xid-errors';

/** `warning on GPU 0, 3`, so that a fault that spreads is a change. */
function describe(subject: Subject, finding: Finding): string {
  const { gpus } = subject;
  const numbers = gpus.filter(({ uuid }) => concerns(finding, uuid)).map((gpu) => numberOf(gpu, gpus));
  const isPlaced = gpus.length > 1 && finding.deviceUuids.length > 0 && numbers.length > 0;
  const place = !isPlaced ? '' : numbers.length === gpus.length ? ' on every GPU' : ` on GPU ${numbers.join(', ')}`;
  const codes = isFromLog(finding) ? [...new Set(machineXids(subject).map(({ code }) => code))] : [];
  const xids = codes.length > 0 ? ` (Xid ${codes.sort((left, right) => left - right).join(', ')})` : '';
  return finding.severity + place + xids;
}

export const isError = (description: string): boolean => description.startsWith('error');

/** How the ids of the rules that came with 0.2.0 begin. Most of those rest on readings that came with it too. */
const startsOf020 = `arch-list- build-tool- burn- code-newer- cuda-home- cudnn-drops- cudnn-off- device-nodes-missing
  device-order- driver-lacks-gpu extension- fabric-unhealthy glibc- gpu-did-not- gpu-health- gpu-needs- gpu-powered-
  host-compiler- library-lacks- library-older- nccl- nvcc-newer- nvrtc- nvswitch-errors package- peer-copies-at-
  process program- project- ptx-jit- ptxas- sram- variable-`.split(/\s+/);

export const findingSince = (id: string): string | undefined =>
  startsOf020.some((start) => id.startsWith(start)) ? '0.2.0' : undefined;

const itemsOf = (subject: Subject, findings: Finding[]): Items =>
  new Map(
    findings
      // Of several findings with one id, the first is the gravest.
      .filter((finding) => findings.find(({ id }) => id === finding.id) === finding)
      .filter((finding) => !isPassing(finding) && !subject.ignored.includes(finding.id))
      .map((finding) => [finding.id, describe(subject, finding)]),
  );

const beyond = (all: Finding[], others: Finding[]) => all.filter(({ id }) => !others.some((other) => other.id === id));

export const findings = (subject: Subject): Items =>
  itemsOf(
    subject,
    passiveDiagnosis(subject).filter((finding) => !isFromLog(finding)),
  );

/** Often only root may read the log, and no Xid seen is then not the same as none. */
export const logFindings = (subject: Subject): FactValue =>
  mapReading(field(subject.snapshot.kernelLog, 'xids'), () =>
    itemsOf(subject, passiveDiagnosis(subject).filter(isFromLog)),
  );

const launchDiagnosis = (subject: Subject) =>
  launchFailures(subject).length > 0 ? diagnosisWithout(subject, noWorkloads) : passiveDiagnosis(subject);

/** The launches that failed for some other reason than that a job had the GPU, or that our time ran out. */
export function faultyLaunches(subject: Subject): LaunchFailure[] {
  const stops = launchFailures(subject).filter((stop) => !isBusy(stop) && !wasCutShort(stop.failure));
  const taken = stops.length > 0 ? launchDiagnosis(subject).filter(tellsOfAnotherJob) : [];
  return stops.filter(({ gpu }) => !taken.some(({ deviceUuids }) => deviceUuids.some((uuid) => uuid === gpu?.uuid)));
}

/** The facts that these follow from say where they were not collected. */
export function launchFindings(subject: Subject): FactValue {
  if (!isKnown(subject.snapshot.ladder)) return undefined;
  return itemsOf(subject, beyond(launchDiagnosis(subject), passiveDiagnosis(subject)));
}

export function workloadFindings(subject: Subject): FactValue {
  if (!workloads.some(({ section }) => isKnown(subject.snapshot[section]))) return undefined;
  return itemsOf(subject, beyond(diagnose(subject, topics), launchDiagnosis(subject)));
}
