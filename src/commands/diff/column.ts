// A column holds the values of one fact on all machines. A machine "has no say" where the fact does not apply to it.
import { isKnown, isUnavailable, type Unavailable, wasCollected } from '../../snapshot/reading';
import { titleOf } from './differences';
import { commonest, type Fact, type FactValue, notTried, signatureOf, textsOf, type Value } from './fact';

/** A fact that no difference speaks of, though some machines have no value for it. */
export interface Gap {
  fact: string;
  item: string | null;
  title: string;
  members: number[];
  why: Unavailable;
}

/** The values of a fact, with stand-ins where the gaps are. */
export interface Filled {
  column: FactValue[];
  gaps: Gap[];
}

export interface Column {
  /** Undefined for a machine that has no say. */
  values: FactValue[];
  /** Equal for machines that the fact does not set apart. */
  signatures: string[];
  /** The value that a machine with no say is grouped with. */
  usualValue: FactValue;
  gaps: Gap[];
}

export const gapOf = (fact: Fact, item: string, members: number[], why: unknown): Gap[] =>
  isUnavailable(why) ? [{ fact: fact.id, item: item || null, title: titleOf(fact, item), members, why }] : [];

const isOmitted = ({ isOptional }: Fact, value: FactValue) => Boolean(isOptional) && !wasCollected(value);

export const hasFault = ({ isFault }: Fact, value: FactValue) => isFault !== undefined && textsOf(value).some(isFault);

export const holders = (column: FactValue[], test: (value: FactValue, member: number) => boolean) =>
  [...column.keys()].filter((member) => test(column[member], member));

export const itemOf = (value: FactValue, item: string): Value | undefined =>
  value instanceof Map ? value.get(item) : undefined;

export const itemsIn = (column: FactValue[]): Set<string> =>
  new Set(column.flatMap((value) => (value instanceof Map ? [...value.keys()] : [])));

/** A copy that `fillIn` may change. */
export const copyOf = (column: FactValue[]): FactValue[] =>
  column.map((value) => (value instanceof Map ? new Map(value) : value));

export function fillIn(column: FactValue[], members: number[], item: string, standIn: Value): void {
  for (const value of members.map((member) => column[member])) if (value instanceof Map) value.set(item, standIn);
}

function gapsOf(fact: Fact, column: FactValue[]): Gap[] {
  const omitted = holders(column, (value) => isOmitted(fact, value));
  const present = holders(column, (value) => value !== undefined);
  // A fact that was collected on no machine is not a gap.
  if (omitted.length > 0)
    return omitted.length < present.length ? gapOf(fact, '', omitted, column[omitted[0] ?? 0]) : [];
  const values = present.map((member) => column[member]);
  const [first] = values;
  if (!(first instanceof Map)) return values.every(isUnavailable) ? gapOf(fact, '', present, first) : [];
  return [...first].flatMap(([item, why]) =>
    values.every((value) => isUnavailable(itemOf(value, item))) ? gapOf(fact, item, present, why) : [],
  );
}

/** A part of a workload that a machine did not get to is taken to go as it does on the sound others, and is a gap. */
function withUntriedPartsFilled(fact: Fact, all: FactValue[]): Filled {
  if (!fact.isOptional) return { column: all, gaps: [] };
  const column = copyOf(all);
  const gaps = [...itemsIn(column)].flatMap((item) => {
    const untried = holders(column, (value) => !wasCollected(itemOf(value, item)));
    const outcomes = untried.length > 0 ? column.map((value) => itemOf(value, item)) : [];
    const usual = commonest(outcomes.filter((each) => each !== undefined && isKnown(each) && !hasFault(fact, each)));
    if (usual === undefined) return [];
    fillIn(column, untried, item, usual);
    return gapOf(fact, item, untried, notTried);
  });
  return { column, gaps };
}

/**
 * A machine that has no say goes with the most of the sound ones, so that the fact does not set it apart. Where all
 * that were tried have a fault, it stands against them as unknown.
 */
export function columnOf(fact: Fact, all: FactValue[]): Column {
  const { column, gaps } = withUntriedPartsFilled(fact, all);
  const values = column.map((value) => (isOmitted(fact, value) ? undefined : value));
  const own = values.map((value) => (value === undefined ? undefined : signatureOf(value)));
  const usual = commonest(own.filter((each, member) => each !== undefined && !hasFault(fact, values[member])));
  const isAnyFaulty = usual === undefined && own.some((signature) => signature !== undefined);
  if (isAnyFaulty && values.includes(undefined))
    return columnOf(
      { ...fact, isOptional: undefined },
      values.map((value) => value ?? notTried),
    );
  return {
    values,
    signatures: own.map((signature) => signature ?? usual ?? ''),
    usualValue: values[own.indexOf(usual)],
    gaps: [...gapsOf(fact, column), ...gaps],
  };
}
