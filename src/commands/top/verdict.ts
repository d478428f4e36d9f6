import { isYes, type Outcome } from '../../cli/answer';
import { markIgnored, statusOf } from '../../inspection/findings';
import type { Machine } from '../../machine';
import type { Finding } from '../../snapshot/finding';
import { field, known } from '../../snapshot/reading';
import { failedReadsFinding } from './failed-reads';
import { blamesHardware, recentXids, xidFinding } from './heard-xids';
import type { Track } from './history';

const union = (left: string[], right: string[]) => [...new Set([...left, ...right])];

/** The rules may have said the same from other facts. Errors stay first. */
function including(findings: Finding[], extra: Finding | undefined): Finding[] {
  if (!extra) return findings;
  const twin = findings.find(({ id, severity }) => id === extra.id && severity === extra.severity);
  if (!twin) {
    const place = findings.findLastIndex(({ severity }) => severity === 'error') + 1;
    return findings.toSpliced(place, 0, extra);
  }
  const deviceUuids = union(twin.deviceUuids, extra.deviceUuids);
  return findings.with(findings.indexOf(twin), {
    ...twin,
    deviceUuids,
    evidence: union(twin.evidence, extra.evidence),
  });
}

/** Adds to the rules' verdict on one sample what only the history knows. */
export function verdictOn(ofRules: Outcome, machine: Machine, tracks: Track[], ignore: string[] = []): Outcome {
  const xids = recentXids(tracks, machine.snapshot.createdAt);
  const [ofXids, ofReads] = [xidFinding(machine, tracks, xids, ofRules.findings), failedReadsFinding(machine, tracks)];
  const findings = markIgnored([ofXids, ofReads].reduce(including, ofRules.findings), ignore);
  const status = statusOf(findings, ofRules.status !== 'unknown');
  if (status === 'broken') return { status, findings };

  // A GPU without present figures is not known to be well, though no rule may say why.
  const isBlind = tracks.length > 0 && !tracks.some(({ gpu }) => known(field(gpu.nvml, 'reachable')));
  if (isBlind || tracks.some(({ silence }) => silence) || (tracks.length === 0 && status === 'ok'))
    return { status: 'unknown', findings, ok: false };

  const doubts = [ofReads, xids.some(blamesHardware) ? ofXids : undefined].flatMap((finding) => finding?.id ?? []);
  if (doubts.length === 0) return { status, findings };
  return { status: 'unknown', findings, ok: isYes({ status, findings }) && doubts.every((id) => ignore.includes(id)) };
}
