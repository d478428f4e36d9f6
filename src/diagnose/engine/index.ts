import type { Machine } from '../../machine';
import type { Gpu } from '../../machine/gpu';
import { concerns, type Finding, type FindingId, type Severity } from '../../snapshot/finding';
import { known } from '../../snapshot/reading';
import type { Change } from '../../snapshot/schema';
import { namesPackage } from '../facts/packages';
import { wordedFor } from '../process-fixes';
import type { Detection, Explained, Remedy, Rule, Topic } from '../rule';
import { rules } from './rules';

const severityOrder: Severity[] = ['error', 'warning', 'info'];

/** "No GPU" outranks everything else that can be said about a machine without one. */
const rankOf = ({ id, severity }: Finding) => (id === 'no-gpu' ? -1 : severityOrder.indexOf(severity));

const keyOf = ({ environment = {}, liftAddressSpaceLimit }: Change) =>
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

function detectAll(machine: Machine, topics: readonly Topic[]): Detected[] {
  const all: Detected[] = [];
  const isAbout = (detection: Detection<string>, subject: Gpu | string) =>
    typeof subject === 'string' ? namesPackage(machine, detection, subject) : concerns(detection, subject.uuid);
  const firstFor = (dependency: string, subject?: Gpu | string) =>
    all.find(({ standsFor, detection }) => standsFor.includes(dependency) && (!subject || isAbout(detection, subject)));
  const explained: Explained<string> = { has: (dependency, subject) => firstFor(dependency, subject) !== undefined };
  for (const rule of rules.filter(({ topic }) => topics.includes(topic))) {
    for (const detection of [rule.detect(machine, explained) ?? []].flat()) {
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
export function diagnose(machine: Machine, topics: readonly Topic[]): Finding[] {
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
  const all = detectAll(machine, topics);
  const gravest = (family: Finding[]) => Math.min(...family.map(rankOf));
  return all
    .filter(({ root }) => !root)
    .map((first) => [first, ...all.filter(({ root }) => root === first)].map(findingOf))
    .sort((left, right) => gravest(left) - gravest(right))
    .flat();
}

export interface Proposal {
  change: Change;
  /** The rule whose finding the change should remove. */
  rule: Rule<FindingId>;
  /** The package that the finding is about, if it is about one. */
  about?: string | undefined;
}

/** The changes that would mend an error or a broken package, each once, and those for errors first. */
export function proposals(machine: Machine, topics: readonly Topic[]): Proposal[] {
  const all = detectAll(machine, topics)
    .filter(({ severity, standsFor }) => severity === 'error' || standsFor.includes('package'))
    .sort((left, right) => severityOrder.indexOf(left.severity) - severityOrder.indexOf(right.severity))
    .flatMap(({ rule, detection: { fix, packages } }) =>
      fix.flatMap(({ change }) => (change ? [{ change, rule, about: packages?.[0] }] : [])),
    );
  return all.filter(({ change }, place) => all.findIndex((other) => keyOf(other.change) === keyOf(change)) === place);
}
