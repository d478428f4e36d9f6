import type { Launch } from './job/launcher';

export interface NcclRequest {
  /** Whether the want of libnccl is a fault. */
  isRequired: boolean;
  /** The job to join. Without one, the ranks are started here. */
  launch?: Launch | undefined;
  /** How many ranks to start here; one for each GPU if not given. */
  rankCount?: number | undefined;
  libnccl?: string | undefined;
  largestBytes?: number | undefined;
  leastGigabytesPerSecond?: number | undefined;
}

/** The part of the section that says what was asked, and not what was found. */
export const demandsOf = ({ isRequired, leastGigabytesPerSecond }: NcclRequest) => ({
  isRequired,
  leastGigabytesPerSecond: leastGigabytesPerSecond ?? null,
});
