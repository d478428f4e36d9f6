import * as v from 'valibot';
import { collectives, launcherNames, ncclStages } from '../../snapshot/collectives';
import { count, flag, measure, reading, text } from '../../snapshot/schema/reading';

export const ncclData = v.object({
  ok: flag,
  summary: text,
  provesLinks: flag,
  launcher: v.nullable(v.picklist(launcherNames)),
  ranks: v.array(
    v.object({
      rank: count,
      hostname: reading(text),
      cudaIndex: reading(count),
      deviceUuid: reading(text),
      library: reading(text),
      version: reading(text),
      network: reading(v.nullable(text)),
      interface: reading(v.nullable(text)),
      routes: reading(v.array(text)),
    }),
  ),
  results: v.array(
    v.object({
      collective: v.picklist(collectives),
      bytes: count,
      busGigabytesPerSecond: reading(measure),
      verified: flag,
      microseconds: measure,
    }),
  ),
  failures: v.array(v.object({ rank: count, stage: v.picklist(ncclStages), reason: text, detail: text })),
});

export type NcclData = v.InferOutput<typeof ncclData>;
