import { bandwidth } from './bandwidth';
import { interop } from './interop';
import { nccl } from './nccl';
import { peers } from './peers';
import { selftest } from './selftest';
import type { Workload } from './workload';

/** Every workload in full, in the order in which `report --prove` runs and shows them. */
export const workloadsWith = (ncclRanks?: number): Workload[] => [
  selftest(),
  bandwidth,
  peers,
  interop(),
  nccl({ isRequired: false, rankCount: ncclRanks }),
];

export const workloads = workloadsWith();
