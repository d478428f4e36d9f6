import type { ExportTable } from './export-table';
import { isUnavailable, type Reading, unavailable } from './reading';
import type { RunningProcess } from './running-process';
import type { Activity, LibraryOverrides, Snapshot } from './schema';

/**
 * NVML properties beyond a GPU's identity and memory, which are read with every group but `changing`. That one has
 * only what changes from second to second.
 */
export type NvmlGroup = 'usage' | 'processes' | 'details' | 'activity' | 'changing';

/** `load` stops before cuInit, which costs more than all the rest. */
export type DriverDepth = 'load' | 'devices' | 'attributes';

/** The sections that are read from files, and take no settings. */
export type FileSection =
  | 'host'
  | 'kernel'
  | 'kernelLog'
  | 'platform'
  | 'moduleOnDisk'
  | 'systemMemory'
  | 'python'
  | 'toolkits'
  | 'frameworks'
  | 'packages';

/** What else to do in the context of each launch check, once its kernel has run. */
export interface LaunchExtras {
  pool?: true;
  /** Where to write a sample graph. It is built on one GPU only. */
  sampleGraphFile?: string;
  /** Stages follow in the same process. With several GPUs each context is released all the same. */
  keepsContext?: true | undefined;
}

/** One part of a workload, with a deadline of its own: a call of what workloads/WORKLOAD/probe exports as `name`. */
export interface Stage {
  workload: string;
  name: string;
  argument: unknown;
}

export type Task =
  | { section: FileSection | 'imports' | 'peers' }
  | { section: 'topology'; nvlinksOnly: boolean }
  | { section: 'stage'; stage: Stage }
  | { section: 'exports'; paths: string[] }
  | { section: 'ladder'; ordinals: (number | null)[]; extras: LaunchExtras }
  | { section: 'process'; pid: number }
  | { section: 'demangle'; names: string[] }
  | { section: 'libraries'; scope: 'driver' | 'all'; loaded?: LibraryOverrides }
  | { section: 'nvml'; groups: NvmlGroup[]; skipped?: number[] | undefined }
  | { section: 'driver'; depth: DriverDepth }
  | { section: 'runtimes'; slot: number; path: string };

/** One line of JSON on a probe's standard input. */
export interface ProbeRequest {
  parentPid: number;
  tasks: Task[];
  /** GPUs below this index were dealt with by an earlier probe. */
  firstDevice: number;
  overrides: LibraryOverrides;
  python?: string | undefined;
  liftAddressSpaceLimit?: boolean | undefined;
  /** No context may be created. */
  passive?: boolean | undefined;
}

/** All that a probe may answer with: the sections of a snapshot, and the results of the tasks that fill none. */
export interface ProbeResults extends Snapshot {
  exports: Reading<ExportTable>[];
  process: Reading<RunningProcess>;
  /** A name that could not be made readable is null. */
  demangle: (string | null)[];
  /** `RunStage` gives the caller the type that the stage's function returns. */
  stage: unknown;
}

export type SnapshotPath = readonly (string | number)[];

/** One line of JSON on a probe's descriptor 3. Libraries print to standard output, so that cannot carry them. */
export type ProbeRecord<Value = unknown> =
  | { path: SnapshotPath; value: Value }
  | { activity: Activity; deviceIndex: number | null }
  | { done: true }
  | { bug: string };

export const recordDescriptor = 3;

/** Stands for a value that a probe has promised. If the probe never sends it, the collector puts the cause there. */
export const pending = unavailable('not-collected', 'pending');

export function isPending(value: unknown): boolean {
  return isUnavailable(value) && value.unavailable === pending.unavailable && value.detail === pending.detail;
}
