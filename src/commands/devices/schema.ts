import * as v from 'valibot';
import { properties } from '../../machine/properties';
import type { ValueType } from '../../machine/property';
import { described, gpuMemory, instanceIdentity, memoryFigures, texts } from '../../machine/schema-parts';
import { count, flag, integer, measure, reading, text } from '../../snapshot/schema/reading';

const valueSchemas: Record<Exclude<ValueType, 'instances'>, v.GenericSchema> = {
  count: reading(count),
  integer: reading(integer),
  measure: reading(measure),
  flag: reading(flag),
  text: reading(text),
  texts: reading(texts),
  systemMemory: gpuMemory.shared,
  attributes: reading(v.record(text, reading(integer))),
};

/** `detail` wraps the schema of each key that only --all gives. */
function deviceSchema(detail: (schema: v.GenericSchema) => v.GenericSchema) {
  const sharedWithGpu = (key: string) => entriesOf(properties.filter((row) => row.key === key));
  const instances = () =>
    v.array(
      v.object({
        ...instanceIdentity,
        ...sharedWithGpu('cudaIndex'),
        ...sharedWithGpu('multiprocessors'),
        memory: v.object({ ...memoryFigures, cudaTotalBytes: reading(count) }),
        ...sharedWithGpu('attributes'),
      }),
    );

  /** `depth` is the part of the rows' keys that names the entries. */
  function entriesOf(rows: typeof properties, depth = 0): Record<string, v.GenericSchema> {
    const entries: Record<string, v.GenericSchema> = {};
    for (const { key, type, description, isOptional } of rows) {
      const [name = key, ...rest] = key.split('.').slice(depth);
      if (name in entries) continue;
      const members = rows.filter((row) => row.key.split('.')[depth] === name);
      let schema: v.GenericSchema;
      if (rest.length > 0) {
        schema = v.object(entriesOf(members, depth + 1));
        if (name === 'memory') schema = described(schema, 'As nvidia-smi counts it.');
      } else {
        schema = type === 'instances' ? instances() : valueSchemas[type];
        if (description) schema = described(schema, description);
        if (isOptional) schema = v.optional(schema);
      }
      // Within an object that only --all gives, every key is there.
      const isAdded = !members.some(({ isBrief }) => isBrief) && (depth === 0 || rows.some(({ isBrief }) => isBrief));
      entries[name] = isAdded ? detail(schema) : schema;
    }
    return entries;
  }
  return v.object(entriesOf(properties));
}

const dataWith = (device: v.GenericSchema) =>
  v.object({
    driver: reading(text),
    driverCuda: described(reading(text), 'The newest CUDA that the driver supports. It is not an installed toolkit.'),
    devices: v.array(device),
  });

/** The schema of a GPU with --all, where no detail is optional. */
export const detailedDevice = deviceSchema((schema) => schema);
export const detailedDevicesData = dataWith(detailedDevice);

export const documents = { devices: [dataWith(deviceSchema((schema) => v.optional(schema)))] };
