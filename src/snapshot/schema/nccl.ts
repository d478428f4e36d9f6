import * as v from 'valibot';
import { collectives, launcherNames, maxRanks, ncclRoutes, ncclStages } from '../collectives';
import { count, deviceList, flag, listOf, measure, reading, text } from './reading';

const rankList = <T>(item: v.GenericSchema<unknown, T>) => listOf(item, maxRanks);

/** Always a reason. */
const obstacle = reading(v.literal(true));

export const rankPlace = v.object({
  hostname: reading(text),
  cudaIndex: count,
  uuid: reading(text),
  /** Nodes and whole GPUs are numbered as the ranks reach them. MIG instances of one GPU have the same number. */
  node: count,
  gpu: count,
});

export const rankSetup = v.object({
  path: text,
  version: text,
  /** The node's ports that are active and whose link is InfiniBand, not Ethernet. */
  infinibandPorts: count,
  /** The user's variable that keeps NCCL off them. */
  infinibandOffBy: v.nullable(v.picklist(['NCCL_IB_DISABLE', 'NCCL_NET'])),
});

export const rankLog = v.object({
  /** What NCCL would use between nodes: `IB`, `Socket`, or a plugin's name. */
  network: v.nullable(text),
  interface: reading(v.nullable(text)),
  routes: listOf(v.picklist(ncclRoutes)),
  warnings: reading(listOf(text)),
  /** Whether NCCL was trying a connection again and again in the stage at which the job stopped. */
  isRetrying: flag,
  /** What `explain` makes of the warnings of the stage at which the job stopped. */
  clue: v.nullable(
    v.object({ name: v.pipe(text, v.regex(/^[\w -]{1,96}$/)), isCause: flag, meaning: text, actions: listOf(text) }),
  ),
});

const rank = v.object({ place: reading(rankPlace), setup: reading(rankSetup), log: reading(rankLog) });

const run = v.object({
  collective: v.picklist(collectives),
  /** The size of the result on each rank. */
  bytes: count,
  /** The time of one operation on the slowest rank. The minimum keeps every rate finite. */
  seconds: v.pipe(measure, v.minValue(1e-9)),
  wrong: rankList(v.object({ rank: count, firstByte: count })),
});

export const ncclSection = v.object({
  /** Null where cuda-inspect started the ranks itself. */
  launcher: v.nullable(
    v.object({ name: v.picklist(launcherNames), ownRank: count, rendezvous: reading(text), isCutOff: flag }),
  ),
  /** False in a report, where a machine need not have NCCL. */
  isRequired: flag,
  leastGigabytesPerSecond: v.nullable(measure),
  /** The selected GPUs that got no rank, by CUDA's index. */
  leftOut: deviceList(v.object({ index: count, reason: obstacle })),
  ranks: rankList(rank),
  runs: listOf(run),
  /** The largest size, where the GPUs had no room for the one that was due. */
  cutToBytes: v.optional(count),
  /** Null if every rank went through every stage. A rank that is not listed had finished the stage, or was stopped. */
  stop: v.nullable(
    v.object({
      stage: v.picklist(ncclStages),
      bytes: v.nullable(count),
      failures: rankList(v.object({ rank: count, reason: obstacle })),
    }),
  ),
});

export type NcclSection = v.InferOutput<typeof ncclSection>;
export type NcclRank = v.InferOutput<typeof rank>;
export type NcclRun = v.InferOutput<typeof run>;
export type RankSetup = v.InferOutput<typeof rankSetup>;
export type RankLog = v.InferOutput<typeof rankLog>;
