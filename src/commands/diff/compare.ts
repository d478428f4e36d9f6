import { countsOf } from '../../snapshot/collections';
import { isKnown } from '../../snapshot/reading';
import { type Column, columnOf, type Gap } from './column';
import { type Difference, differencesBetween } from './differences';
import { notTried } from './fact';
import { facts } from './facts';
import type { Profile } from './profile';
import { acrossReleases } from './releases';
import { matchStandIns } from './stand-ins';

export interface Group {
  /** Places in the list of profiles. */
  members: number[];
  /** How the group differs from the first one. */
  differences: Difference[];
}

export interface Comparison {
  /** The first group is the reference. */
  groups: Group[];
  gaps: Gap[];
  /** False where so little is known of every machine that to call them alike would say nothing. */
  isConclusive: boolean;
}

/** First the group whose values are the most widely shared, as a majority's always are. Then the largest. */
function groupMembers(columns: string[][], count: number): number[][] {
  const keys = Array<string>(count).fill('');
  const typicality = Array<number>(count).fill(0);
  for (const signatures of columns) {
    const counts = countsOf(signatures);
    if (counts.size === 1) continue;
    const numbers = new Map([...counts.keys()].map((signature, number) => [signature, number]));
    for (const [member, signature] of signatures.entries()) {
      keys[member] += `${numbers.get(signature)} `;
      typicality[member] = (typicality[member] ?? 0) + (counts.get(signature) ?? 0);
    }
  }
  const groups = new Map<string, number[]>(keys.map((key) => [key, []]));
  for (const [member, key] of keys.entries()) groups.get(key)?.push(member);
  const rank = ([first = 0]: number[]) => typicality[first] ?? 0;
  const [reference = [], ...others] = [...groups.values()].sort((left, right) => rank(right) - rank(left));
  return [reference, ...others.sort((left, right) => right.length - left.length)];
}

const valueIn = ({ values }: Column, members: number[]) =>
  values[members.find((member) => values[member] !== undefined) ?? -1];

/** Holds groups against the reference. Where that has no say, as without a GPU, the commonest value stands in. */
function differencesFrom(columns: Column[], reference: number[]): (members: number[]) => Difference[] {
  const own = columns.map((column) => valueIn(column, reference));
  const references = own.map((value, place) => value ?? columns[place]?.usualValue);
  const borrowed = new Set(facts.filter((_, place) => own[place] === undefined).map(({ id }) => id));
  const against = (members: number[], isMissed: (place: number) => boolean) =>
    differencesBetween(
      references,
      columns.map((column, place) => {
        if (column.signatures[members[0] ?? 0] === column.signatures[reference[0] ?? 0]) return undefined;
        return valueIn(column, members) ?? (isMissed(place) ? notTried : undefined);
      }),
    );
  return (members) => {
    // A value that a group lacks is reported only opposite a fault, or if nothing else sets the group apart.
    const told = against(members, (place) => facts[place]?.isFault !== undefined);
    return (told.length > 0 ? told : against(members, () => true)).map((each) =>
      borrowed.has(each.fact) && isKnown(each.reference)
        ? { ...each, reference: `n/a, but ${each.reference} on others` }
        : each,
    );
  };
}

/** Of two machines that differ, the first is the reference. */
export function compare(profiles: Profile[]): Comparison {
  matchStandIns(profiles);
  const releases = profiles.map(({ release }) => release);
  const filled = facts.map((fact, place) => {
    const all = profiles.map(({ values }) => values[place]);
    return { fact, ...acrossReleases(fact, all, releases) };
  });
  const columns = filled.map(({ fact, column }) => columnOf(fact, fact.acrossMachines?.(column) ?? column));
  const groups = groupMembers(
    columns.map(({ signatures }) => signatures),
    profiles.length,
  );
  const differencesOf = differencesFrom(columns, groups[0] ?? []);
  return {
    groups: groups.map((members) => ({ members, differences: differencesOf(members) })),
    gaps: [...columns, ...filled].flatMap(({ gaps }) => gaps),
    isConclusive: !facts.some(({ isEssential }, place) => isEssential && columns[place]?.gaps.length),
  };
}
