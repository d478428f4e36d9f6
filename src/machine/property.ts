// What a row of the table of properties holds, and how any row is put in words and in order.
import { formatBytes } from '../snapshot/bytes';
import { mapReading, type Reading } from '../snapshot/reading';
import type { Snapshot, SystemMemory } from '../snapshot/schema';
import type { Gpu, InstanceRecord } from './gpu';

/** The value of each type that a row can name. Types are names, so that no listing has to load valibot. */
interface Values {
  count: number;
  integer: number;
  measure: number;
  flag: boolean;
  text: string;
  texts: string[];
  systemMemory: SystemMemory | null;
  instances: InstanceRecord[];
  attributes: Record<string, Reading<number>>;
}

export type ValueType = keyof Values;

const units = {
  bytes: (value: number) => `${formatBytes(value)} (${value} bytes)`,
  bits: (value: number) => `${value} bits`,
  percent: (value: number) => `${value}%`,
  celsius: (value: number) => `${Math.round(value)}°C`,
  watts: (value: number) => `${Math.round(value)} W`,
  megahertz: (value: number) => `${value} MHz`,
  gigabytesPerSecond: (value: number) => `${Math.round(value)} GB/s`,
};

export type Unit = keyof typeof units;
export type Section = 'identity' | 'memory' | 'state' | 'health';
export type FactGroup = 'model' | 'health' | 'link' | 'mode' | 'setting';

export type Text = Reading<string>;

/** A group, and a rank in it. Rows without a rank come last, in the order of the table. */
type Place<Group> = readonly [group: Group, rank?: number];

interface Row<Type extends ValueType> {
  label: string;
  type: Type;
  unit?: Unit;
  /** Undefined leaves the key out, which only a row with `isOptional` may do. */
  read(gpu: Gpu, snapshot: Snapshot, isDetailed: boolean): Reading<Values[Type]> | undefined;
  isOptional?: true;
  /** Whether `devices` gives the property without --all. */
  isBrief?: true;
  /** Where the property's line stands in `devices --all`, or how its value joins the line of the row above. */
  line?: Place<Section> | ((above: Text, own: Text) => Text);
  /** The property's CSV columns, where they are not just its key. */
  columns?: readonly string[];
  /** The key's description in the JSON Schema and in the API's types. */
  description?: string;
  /** Its name in Prometheus, between `cuda_inspect_gpu_` and the unit. A counter's ends in `_total`. */
  metric?: string;
  /** The texts that a list can hold. Each is a series, which is 0 while the list lacks it. */
  choices?: readonly string[];
  /** How `diff` compares the property. Leave this out if healthy machines of one kind may differ in it. */
  diff?: {
    id: string;
    place: Place<FactGroup>;
    /** The title that `diff` shows in place of the label. */
    title?: string;
    /** The text that `diff` compares in place of the row's value in its unit. */
    read?(gpu: Gpu): Text;
    isForWindowsDriver?: true;
  };
}

export type Property = { [Type in ValueType]: Row<Type> }[ValueType];

/** A value in words, with its unit. */
export function textOf(value: unknown, unit: Property['unit'], flagText: (isOn: boolean) => string): Text {
  return mapReading(value, () => {
    if (typeof value === 'boolean') return flagText(value);
    if (Array.isArray(value)) return value.join(', ') || 'none';
    return unit && typeof value === 'number' ? units[unit](value) : String(value);
  });
}

/** The items that have a place in the group, by rank. */
export function placedIn<Group, Item extends { place: Place<Group> }>(group: Group, items: Item[]): Item[] {
  const rank = ({ place }: Item) => place[1] ?? Number.MAX_SAFE_INTEGER;
  return items.filter(({ place }) => place[0] === group).sort((left, right) => rank(left) - rank(right));
}
