import * as v from 'valibot';
import { snapshotFormat, snapshotVersion } from '../format';
import { bandwidthSection } from './bandwidth';
import { burnSection } from './burn';
import { compilersSection } from './compilers';
import { driverSection, runtimesSection } from './driver';
import { frameworksSection, importsSection, packagesSection, programsSection } from './frameworks';
import { hostSection, moduleOnDiskSection, systemMemorySection, systemSection } from './host';
import { interopSection } from './interop';
import { kernelLogSection, kernelSection } from './kernel';
import { launchChecksSection, trialsSection } from './launch-check';
import { librariesSection, pythonSection, toolkitsSection } from './libraries';
import { ncclSection } from './nccl';
import { nvmlSection } from './nvml';
import { peerCopiesSection, peersSection, topologySection } from './peers';
import { platformSection } from './platform';
import { count, deviceList, flag, measure, reading, text } from './reading';
import { selftestSection } from './selftest';
import { variablesSection } from './variables';

/** A probe process that did not finish, and the last thing it said it would do. */
const probeFault = v.object({
  kind: v.picklist(['timed-out', 'crashed']),
  probe: v.picklist(['driver', 'nvml', 'ladder', 'runtime', 'python', 'files']),
  activity: v.nullable(v.object({ kind: v.picklist(['load', 'call', 'read']), name: text })),
  /** The probe's own index of the GPU it was asking about. */
  deviceIndex: v.nullable(count),
  /** How long the activity ran, less the time for which the probe was stopped or waited for a processor. */
  activitySeconds: measure,
  /** The deadline came before the call had had a fair share of the time, so the call is not to blame. */
  cutShort: v.optional(v.literal(true)),
  /** How a crashed probe ended: `SIGSEGV`, `exit code 3`. */
  ending: v.nullable(text),
});

export const snapshotSchema = v.object({
  format: v.literal(snapshotFormat),
  formatVersion: v.literal(snapshotVersion),
  toolVersion: text,
  createdAt: text,
  redacted: flag,
  system: systemSection,
  faults: v.pipe(v.array(probeFault), v.maxLength(4096)),

  host: reading(hostSection),
  moduleOnDisk: reading(moduleOnDiskSection),
  systemMemory: reading(systemMemorySection),
  python: reading(pythonSection),
  libraries: reading(librariesSection),
  toolkits: reading(toolkitsSection),
  nvml: reading(nvmlSection),
  driver: reading(driverSection),
  runtimes: reading(runtimesSection),
  kernel: reading(kernelSection),
  kernelLog: reading(kernelLogSection),
  platform: reading(platformSection),
  frameworks: reading(frameworksSection),
  packages: reading(packagesSection),
  variables: reading(variablesSection),
  compilers: reading(compilersSection),
  programs: reading(programsSection),
  imports: reading(importsSection),
  ladder: reading(launchChecksSection),
  peers: reading(peersSection),
  topology: reading(topologySection),
  peerCopies: reading(peerCopiesSection),
  bandwidth: reading(bandwidthSection),
  selftest: reading(selftestSection),
  interop: reading(interopSection),
  nccl: reading(ncclSection),
  burn: reading(burnSection),
  trials: reading(trialsSection),
  /** The UUIDs that CUDA lists with CUDA_VISIBLE_DEVICES unset. Asked only when it lists none with the variable. */
  withoutVisibleDevices: reading(deviceList(text)),
});

export type Snapshot = v.InferOutput<typeof snapshotSchema>;
export type ProbeFault = v.InferOutput<typeof probeFault>;
export type Activity = NonNullable<ProbeFault['activity']>;

export type * from './bandwidth';
export type * from './burn';
export type * from './change';
export type * from './compilers';
export type * from './driver';
export type * from './frameworks';
export type * from './host';
export type * from './interop';
export type * from './kernel';
export type * from './launch-check';
export type * from './libraries';
export type * from './nccl';
export type * from './nvml';
export type * from './peers';
export type * from './platform';
export type * from './variables';
