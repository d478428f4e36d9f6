import * as v from 'valibot';
import { libraryCopy } from './libraries';
import { deviceNode, limit } from './platform';
import { count, flag, reading, text } from './reading';

/** What has become of a file since a process loaded it. `unknown`: its path does not lead us to that file. */
export const fileState = v.picklist(['present', 'deleted', 'replaced', 'unknown']);

const loadedCopy = v.object({
  name: text,
  path: text,
  version: reading(text),
  kind: libraryCopy.entries.kind,
  state: fileState,
});

/** What the rules know of the process that --pid names. */
export const processSection = v.object({
  pid: count,
  uid: count,
  /** What started it, where that has its own place for variables. */
  starter: v.nullable(v.picklist(['jupyter', 'system-service', 'user-service'])),
  unit: v.nullable(text),
  copies: v.array(loadedCopy),
  kernelModuleVersion: reading(text),
  /** We have /dev/nvidiactl, and its /dev does not. */
  lacksDeviceNodes: flag,
  /** The nodes as its groups may open them. Empty unless it is our user with other groups, which no probe takes. */
  nodes: v.array(deviceNode),
  addressSpaceLimit: reading(limit),
});

export type LoadedCopy = v.InferOutput<typeof loadedCopy>;
export type ProcessSection = v.InferOutput<typeof processSection>;
