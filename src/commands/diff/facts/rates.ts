import { median } from '../../../snapshot/collections';
import { workloads } from '../../../workloads';
import type { Rates } from '../../../workloads/workload';
import type { Fact, FactValue } from '../fact';

/** Healthy machines of one kind differ by several percent, and so do two runs on one machine. */
const leastShare = 0.85;

/** Gives every rate near the median the same text, so that only a machine that is far from it differs. */
function nearMedianAsOne(column: FactValue[], unit: string): FactValue[] {
  const machines = column.filter((value) => value instanceof Map);
  const medianOf = (item: string) =>
    median(machines.flatMap((items) => (items.has(item) ? Number(items.get(item)) : [])));
  const items = new Set(machines.flatMap((each) => [...each.keys()]));
  const medians = new Map([...items].map((item) => [item, medianOf(item)]));
  const shown = (rate: number) => `${Number(rate.toPrecision(3))} ${unit}`;
  const describe = (rate: number, usual = 0) => {
    if (rate < usual * leastShare) return `slow: ${shown(rate)}`;
    return usual < rate * leastShare ? `fast: ${shown(rate)}` : `about ${shown(usual)}`;
  };
  return column.map((value) =>
    value instanceof Map
      ? new Map([...value].map(([item, rate]) => [item, describe(Number(rate), medians.get(item))]))
      : value,
  );
}

/** A machine without rates has no say. The workload's own fact tells why it has none. */
const rateFact = (id: string, { title, unit, read }: Rates): Fact => ({
  id: `${id}-rate`,
  title,
  absent: 'not measured',
  read(subject) {
    const rates = read(subject);
    return rates.length > 0 ? new Map(rates.map(([item, rate]) => [item, String(rate)])) : undefined;
  },
  acrossMachines: (column) => nearMedianAsOne(column, unit),
});

export const rateFacts: Fact[] = workloads.flatMap(({ diff: { id, rates } }) => (rates ? rateFact(id, rates) : []));
