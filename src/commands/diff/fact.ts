import type { Machine } from '../../machine';
import { countsOf } from '../../snapshot/collections';
import { isKnown, type Reading, unavailable } from '../../snapshot/reading';

export type Value = Reading<string>;

/** The values of a fact that has several, such as one for each library. The key '' is the fact as a whole. */
export type Items = Map<string, Value>;

/** Undefined where the fact says nothing about this machine, so that any other machine's value is as good. */
export type FactValue = Value | Items | undefined;

export const notTried = unavailable('not-collected', 'not tried');

export interface Subject extends Machine {
  /** The ids of findings that are not to count. */
  ignored: readonly string[];
}

export interface Fact {
  id: string;
  title: string;
  read(subject: Subject): FactValue;
  /** The title of one item, where it is not the fact's title and the item's name. */
  titleOf?(item: string): string;
  /** What to call an item that a machine lacks. */
  absent?: string;
  /** The fact only adds detail to an earlier one, which already reports an item that a machine lacks. */
  isDetail?: true;
  /** Only some options collect the fact. A machine without it is not compared on it, and the answer says so. */
  isOptional?: true | undefined;
  /** The release that began to record this item. Undefined if every release has. */
  recordedSince?(item: string): string | undefined;
  /** Whether a value is a fault in itself. A machine that was not tried is never taken to share it. */
  isFault?(value: string): boolean;
  /** Rewrites the values of all machines before they are compared, for a fact in which near is as good as equal. */
  acrossMachines?(values: FactValue[]): FactValue[];
  /** Every item is listed, even where the other machine has no value for the fact. */
  isAlwaysItemized?: true;
  /** Machines are not called alike if none of them has a value for the fact. */
  isEssential?: true;
  /** The fact's values may hold the names that redaction replaces. */
  hasPaths?: true;
}

/** The value that occurs most often. The earliest wins a tie. */
export function commonest<T>(values: Iterable<T>): T | undefined {
  return [...countsOf(values)].sort(([, left], [, right]) => right - left)[0]?.[0];
}

export function textsOf(value: FactValue): string[] {
  const all = value instanceof Map ? [...value.values()] : [value];
  return all.filter((each) => typeof each === 'string');
}

export function mapTexts(value: FactValue, change: (text: string) => string): FactValue {
  if (typeof value === 'string') return change(value);
  if (!(value instanceof Map)) return value;
  return new Map([...value].map(([item, each]) => [item, isKnown(each) ? change(each) : each]));
}

/** Why a value is missing is worded with paths and times, so all missing values are alike. */
export const plainOf = (value: Value): string | null => (isKnown(value) ? value : null);

/** Equal for two values exactly when they do not differ. */
export function signatureOf(value: Exclude<FactValue, undefined>): string {
  if (!(value instanceof Map)) return isKnown(value) ? `=${value}` : '?';
  return JSON.stringify([...value.keys()].sort().map((item) => [item, plainOf(value.get(item) ?? '')]));
}
