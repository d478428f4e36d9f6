import { loggedRules, ncclStageFailed } from './logged';
import { ncclBandwidthLow, ncclRanksShareGpu, ncclSocketFallback, ncclWrongData } from './results';
import { ncclHangs, ncclLibraryMissing, ncclRankAbsent, ncclRankDied } from './stopped';

/** The rules of `nccl` in their order. `causeOf` lets only one of those about a stopped job speak. */
export const ncclRules = [
  ncclWrongData,
  ncclRankAbsent,
  ncclLibraryMissing,
  ncclRankDied,
  ...loggedRules,
  ncclHangs,
  ncclStageFailed,
  ncclSocketFallback,
  ncclBandwidthLow,
  ncclRanksShareGpu,
] as const;
