import { randomInt } from 'node:crypto';
import * as v from 'valibot';
import { uuidOfDevice } from '../../../machine/cuda-devices';
import { collectives } from '../../../snapshot/collectives';
import { isKnown, known, mapReading, notCollected, type Reading, unavailable } from '../../../snapshot/reading';
import type { NcclRank, NcclRun, NcclSection } from '../../../snapshot/schema';
import { rankPlace, rankSetup } from '../../../snapshot/schema/nccl';
import { count, listOf, measure, text } from '../../../snapshot/schema/reading';
import { layoutOf } from '../figures';
import { areAllKnown, type Lockstep, type OwnRank } from './lockstep';
import { defaultLargestBytes, repeatsFor, sizesFor } from './sizes';
import { variablesFor } from './variables';

export interface Settings {
  hostname: Reading<string>;
  nodeId: string;
  /** The file or the name to load. */
  library: Reading<string>;
  largestBytes: number | undefined;
}

const arrival = v.object({ ...rankPlace.entries, node: text, gpu: text, seed: count });
const done = v.literal(true);
const timing = v.object({ seconds: measure, firstWrongByte: v.nullable(count) });

function arrivalOf({ device }: OwnRank, { hostname, nodeId }: Settings): Reading<v.InferOutput<typeof arrival>> {
  if (!device) return unavailable('not-visible', 'CUDA sees no GPU there');
  const { gpu, cuda, ready } = device;
  const node = `${known(hostname)} ${nodeId}`;
  return mapReading(ready, () => ({
    hostname,
    cudaIndex: cuda.index,
    uuid: uuidOfDevice(device),
    node,
    gpu: known(gpu.uuid) ?? `${node} ${cuda.index}`,
    seed: randomInt(2 ** 30),
  }));
}

function ranksOf(arrivals: Reading<v.InferOutput<typeof arrival>>[]): NcclRank[] {
  const distinct = (key: 'node' | 'gpu') => [...new Set(arrivals.filter(isKnown).map((each) => each[key]))];
  const [nodes, gpus] = [distinct('node'), distinct('gpu')];
  return arrivals.map((each) => ({
    place: mapReading(each, ({ seed: _, node, gpu, ...rest }) => ({
      ...rest,
      node: nodes.indexOf(node),
      gpu: gpus.indexOf(gpu),
    })),
    setup: notCollected,
    log: notCollected,
  }));
}

/** Every process decides from the same outcomes, and so all of them choose the same sizes and repeats. */
async function runCollectives(job: Lockstep, runs: NcclRun[], sizes: number[], firstSeed: number): Promise<void> {
  for (const collective of collectives) {
    let previous: NcclRun | undefined;
    for (const bytes of sizes) {
      const repeats = repeatsFor(bytes, previous);
      if (repeats === 0) break;
      const order = { collective, bytes, repeats, seed: firstSeed + runs.length };
      const timings = await job.step(collective, timing, ({ stage }) => stage('collective', order), bytes);
      if (!areAllKnown(timings)) return;
      previous = {
        collective,
        bytes,
        seconds: Math.max(1e-9, ...timings.map(({ seconds }) => seconds)),
        wrong: timings.flatMap(({ firstWrongByte: firstByte }, rank) =>
          firstByte === null ? [] : { rank, firstByte },
        ),
      };
      runs.push(previous);
    }
  }
}

/** Writes into `results` as it goes, up to the first stage that fails. */
export async function runStages(
  job: Lockstep,
  results: Pick<NcclSection, 'ranks' | 'runs' | 'cutToBytes'>,
  settings: Settings,
) {
  const arrivals = await job.step('meeting', arrival, (own) => arrivalOf(own, settings));
  results.ranks = ranksOf(arrivals);
  if (!areAllKnown(arrivals)) return;
  const { ranks } = results;
  const rankCount = ranks.length;

  const { library } = settings;
  const setups = await job.step('library', rankSetup, ({ rank, stage }) => {
    const variables = variablesFor(ranks, rank, job.logs.variableFor(rank));
    return isKnown(library) ? stage('library', { file: library, variables }) : library;
  });
  for (const [rank, record] of ranks.entries()) record.setup = setups[rank] ?? notCollected;
  if (job.stop) return;

  const rooms = await job.step('context', v.object({ freeBytes: count }), ({ device, stage }) =>
    device ? stage('context', device.cuda.index) : notCollected,
  );
  if (!areAllKnown(rooms)) return;
  const { provesLinks, mostOnOneGpu } = layoutOf(ranks);
  const room = Math.min(...rooms.map(({ freeBytes }) => freeBytes)) / mostOnOneGpu;
  const due = settings.largestBytes ?? defaultLargestBytes(provesLinks);
  const sizes = sizesFor(due, room, rankCount);
  if (Math.max(...sizes) < Math.max(...sizesFor(due, Infinity, rankCount))) results.cutToBytes = Math.max(...sizes);
  await job.step('buffers', done, ({ stage }) => stage('buffers', Math.max(...sizes)));
  if (job.stop) return;

  const ids = await job.step('bootstrap', listOf(count, 128), ({ rank, stage }) =>
    rank === 0 ? stage('bootstrap', null) : [],
  );
  if (!areAllKnown(ids)) return;
  const [id = []] = ids;
  await job.step('init', done, ({ rank, stage }) => stage('init', { id, rank, rankCount }));
  if (!job.stop) await runCollectives(job, results.runs, sizes, arrivals[0]?.seed ?? 0);
}
