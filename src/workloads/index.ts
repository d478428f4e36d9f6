import { bandwidth } from './bandwidth';
import { burn } from './burn';
import { interop } from './interop';
import { nccl } from './nccl';
import { peers } from './peers';
import { selftest } from './selftest';
import type { Workload } from './workload';

/** A second of each load shows wrong results and slow work, though not heat. */
const briefBurnSeconds = 8;

/** Every workload in full, in the order in which `report --prove` runs and shows them. */
export const workloadsWith = (ncclRanks?: number, burnSeconds = briefBurnSeconds): Workload[] => [
  selftest(),
  bandwidth,
  peers,
  interop(),
  nccl({ isRequired: false, rankCount: ncclRanks }),
  burn({ seconds: burnSeconds }),
];

export const workloads = workloadsWith();
