import type { Machine } from '../../machine';
import type { Finding } from '../../snapshot/finding';
import type { Topic } from '../rule';
import { findingsOf } from './findings';

/** Gives `diagnose` for these topics. A listing that asks only about the driver loads less than half of the rules. */
export async function loadDiagnosis(topics: readonly Topic[]): Promise<(machine: Machine) => Finding[]> {
  const rules = topics.every((topic) => topic === 'driver')
    ? (await import('./driver-rules')).driverRules()
    : (await import('./rules')).rules;
  return (machine) => findingsOf(rules, machine, topics);
}
