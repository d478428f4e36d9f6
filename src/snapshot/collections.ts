/** The values under each key, both in the order in which they come. Node 20 has no `Map.groupBy`. */
export function groupsOf<K, V>(entries: Iterable<readonly [K, V]>): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const [key, value] of entries) if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  return groups;
}

export function countsOf<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** Of an even number of values, the higher or the lower of the middle two. Of none, 0. */
export function median(values: number[], tie: 'higher' | 'lower' = 'higher'): number {
  return values.toSorted((left, right) => left - right)[(values.length - (tie === 'lower' ? 1 : 0)) >> 1] ?? 0;
}
