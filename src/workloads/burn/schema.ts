import * as v from 'valibot';
import { count, flag, measure, reading, text } from '../../snapshot/schema/reading';
import { resultsData } from '../results-schema';

const figure = v.nullable(measure);

export const burnData = v.object({
  ok: v.nullable(flag),
  interrupted: flag,
  results: v.array(
    v.object({
      ...resultsData.entries.results.item.entries,
      teraopsPerSecond: figure,
      percentOfPeak: figure,
      errorCount: v.nullable(count),
      faultyMultiprocessors: v.array(count),
      instruction: v.nullable(text),
      clockMegahertz: figure,
      powerDrawWatts: figure,
      temperatureCelsius: figure,
      testedBytes: v.nullable(count),
      seconds: figure,
    }),
  ),
  notExamined: v.array(text),
  devices: v.array(
    v.object({
      uuid: reading(text),
      cudaIndex: count,
      newEccErrors: reading(v.object({ corrected: count, uncorrected: count })),
      newXids: reading(v.array(count)),
    }),
  ),
});

export type BurnData = v.InferOutput<typeof burnData>;
