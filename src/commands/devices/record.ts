import type { Gpu } from '../../machine/gpu';
import { briefProperties, properties, type Table } from '../../machine/properties';
import type { Snapshot } from '../../snapshot/schema';

/** Turns keys such as `power.drawWatts` into objects within objects. */
type Nested<Flat> = {
  [Key in keyof Flat as Key extends `${infer Outer}.${string}` ? Outer : Key]: Key extends `${infer Outer}.${string}`
    ? { [Other in keyof Flat as Other extends `${Outer}.${infer Inner}` ? Inner : never]: Flat[Other] }
    : Flat[Key];
};

/** The JSON of one GPU without --all. */
export type GpuRecord = Nested<{
  [Key in keyof Table as Table[Key] extends { isBrief: true } ? Key : never]: ReturnType<Table[Key]['read']>;
}>;

/** The JSON of one GPU. With `isDetailed` it has every property. */
export function recordOf(gpu: Gpu, snapshot: Snapshot, isDetailed = false): GpuRecord {
  const record: Record<string, unknown> = {};
  for (const { key, read } of isDetailed ? properties : briefProperties) {
    const [outer = key, inner] = key.split('.');
    const value = read(gpu, snapshot, isDetailed);
    record[outer] = inner ? Object.assign(record[outer] ?? {}, { [inner]: value }) : value;
  }
  // The compiler cannot follow keys that are split at run time.
  return record as GpuRecord;
}
