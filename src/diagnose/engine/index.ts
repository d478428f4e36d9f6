import type { Machine } from '../../machine';
import type { Finding, FindingId } from '../../snapshot/finding';
import type { Change } from '../../snapshot/schema';
import type { Rule, Topic } from '../rule';
import { detectAll, findingsOf, keyOf, severityOrder } from './findings';
import { rules } from './rules';

export const diagnose = (machine: Machine, topics: readonly Topic[]): Finding[] => findingsOf(rules, machine, topics);

export interface Proposal {
  change: Change;
  /** The rule whose finding the change should remove. */
  rule: Rule<FindingId>;
  /** The package that the finding is about, if it is about one. */
  about?: string | undefined;
}

/** The changes that would mend an error or a broken package, each once, and those for errors first. */
export function proposals(machine: Machine, topics: readonly Topic[]): Proposal[] {
  const all = detectAll(rules, machine, topics)
    .filter(({ severity, standsFor }) => severity === 'error' || standsFor.includes('package'))
    .sort((left, right) => severityOrder.indexOf(left.severity) - severityOrder.indexOf(right.severity))
    .flatMap(({ rule, detection: { fix, packages } }) =>
      fix.flatMap(({ change }) => (change ? [{ change, rule, about: packages?.[0] }] : [])),
    );
  return all.filter(({ change }, place) => all.findIndex((other) => keyOf(other.change) === keyOf(change)) === place);
}
