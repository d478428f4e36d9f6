import type { CommonOptions } from '../../cli/options';
import type { Size } from '../../cli/values';

export interface OwnOptions {
  minBandwidth?: number;
  ranks?: number;
  local?: true;
  maxSize?: Size;
  rendezvous?: string;
  libnccl?: string;
}

export type Options = CommonOptions & OwnOptions;
