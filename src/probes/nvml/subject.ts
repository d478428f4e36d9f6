import type { Bound } from '../../cuda/ffi/bind';
import { fabricHealthRows, nvmlRows } from '../../cuda/nvml/rows';
import type { HostContext } from '../../host/context';
import type { Watch } from './watch';

export const deviceRows = {
  ...nvmlRows,
  getFabricHealth: fabricHealthRows[13],
  getFabricHealthV2: fabricHealthRows[12],
};

export type Nvml = Bound<typeof deviceRows>;

/** A GPU or a MIG instance: NVML's calls take either handle. */
export interface Subject {
  nvml: Nvml;
  device: bigint;
  host: HostContext;
  withProcesses: boolean;
  /** Given where activity is wanted. */
  watch?: Watch | undefined;
}
