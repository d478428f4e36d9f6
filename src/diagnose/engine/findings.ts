import type { Machine } from '../../machine';
import type { Gpu } from '../../machine/gpu';
import { concerns, type Finding, type FindingId, type Severity } from '../../snapshot/finding';
import { known } from '../../snapshot/reading';
import type { Change } from '../../snapshot/schema';
import { namesPackage } from '../facts/packages';
import { wordedFor } from '../process-fixes';
import type { Detection, Explained, Remedy, Rule, Topic } from '../rule';

type Rules = readonly Rule<FindingId>[];

export const severityOrder: Severity[] = ['error', 'warning', 'info'];

/** "No GPU" outranks everything else that can be said about a machine without one. */
const rankOf = ({ id, severity }: Finding) => (id === 'no-gpu' ? -1 : severityOrder.indexOf(severity));

export const keyOf = ({ environment = {}, liftAddressSpaceLimit }: Change) =>
  JSON.stringify([Object.entries(environment).sort(), liftAddressSpaceLimit]);

interface Detected {
  rule: Rule<FindingId>;
  detection: Detection<string>;
  severity: Severity;
  /** The finding that this one follows from, and that follows from none. */
  root: Detected | undefined;
  /** The dependencies of later rules that this finding meets. */
  standsFor: string[];
}

export function detectAll(rules: Rules, machine: Machine, topics: readonly Topic[]): Detected[] {
  const all: Detected[] = [];
  const isAbout = (detection: Detection<string>, subject: Gpu | string) =>
    typeof subject === 'string' ? namesPackage(machine, detection, subject) : concerns(detection, subject.uuid);
  const firstFor = (dependency: string, subject?: Gpu | string) =>
    all.find(({ standsFor, detection }) => standsFor.includes(dependency) && (!subject || isAbout(detection, subject)));
  const explained: Explained<string> = { has: (dependency, subject) => firstFor(dependency, subject) !== undefined };
  for (const rule of rules.filter(({ topic }) => topics.includes(topic))) {
    const found = rule.detect(machine, explained) ?? [];
    for (const detection of Array.isArray(found) ? found : [found]) {
      if (!topics.includes(detection.topic ?? rule.topic)) continue;
      const { follows = [], explains = [], severity = rule.severity, deviceUuids = [], packages = [] } = detection;
      const cause = follows
        .map((dependency) => firstFor(dependency, dependency === 'package' ? packages[0] : undefined))
        .find(Boolean);
      const standsFor = [
        rule.id,
        ...explains,
        ...(severity === 'error' && deviceUuids.length > 0 ? ['gpu-error'] : []),
        ...(severity !== 'info' && packages.length > 0 ? ['package'] : []),
      ];
      all.push({ rule, detection, severity, root: cause?.root ?? cause, standsFor });
    }
  }
  return all;
}

function fixOf({ snapshot }: Machine, remedy: Remedy) {
  const { process } = snapshot.system;
  const { change, ...fix } = process ? wordedFor(process, remedy) : remedy;
  const trial = change && known(snapshot.trials)?.find((tried) => keyOf(tried.change) === keyOf(change));
  const outcome = trial && (trial.works ? trial.detail : `Tried, and not enough: ${trial.detail}`);
  const text = outcome ? `${fix.text}. ${outcome}` : fix.text;
  return { ...fix, text, verified: trial?.works ?? false };
}

/** Errors first, and each root cause before what follows from it. */
export function findingsOf(rules: Rules, machine: Machine, topics: readonly Topic[]): Finding[] {
  const findingOf = ({ rule, detection, severity, root }: Detected): Finding => ({
    id: rule.id,
    severity,
    step: detection.step ?? rule.step,
    title: detection.title,
    deviceUuids: detection.deviceUuids ?? [],
    ...(detection.packages && { packages: detection.packages }),
    evidence: detection.evidence,
    fix: detection.fix.map((remedy) => fixOf(machine, remedy)),
    ...(root && { causedBy: root.rule.id }),
  });
  const all = detectAll(rules, machine, topics);
  const gravest = (family: Finding[]) => Math.min(...family.map(rankOf));
  return all
    .filter(({ root }) => !root)
    .map((first) => [first, ...all.filter(({ root }) => root === first)].map(findingOf))
    .sort((left, right) => gravest(left) - gravest(right))
    .flat();
}
