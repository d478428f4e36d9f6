// The structs of native/observer/failures/trace.h. A test holds the two together.
import { words } from '../layout';

export const traceLimits = {
  launches: 8192,
  captured: 16_384,
  older: 8192,
  streams: 512,
  threads: 256,
  frames: 49_152,
};
export const textBytes = { texts: 3 << 20, reason: 512, variables: 32_768 };

export const errorKinds = [
  'fault',
  'out-of-memory',
  'launch-refused',
  'no-kernel-image',
  'capture-broken',
  'start-failed',
] as const;

export const dumpStates = [
  'not-asked',
  'enabled',
  'user-settings',
  'other-tool',
  'old-driver',
  'no-debugger-library',
  'under-mps',
  'file-limit',
  'refused',
] as const;

export const Frame = words({ caller: 1, file: 1, function: 1, line: 1, address: 1 });
export const Origin = words({ stack: 1, servedStack: 1 });
export const Kernel = words({ name: 1, grid: 1, block: 1, sharedBytes: 1 });

const [origin, kernel] = [Origin.bytes / 8, Kernel.bytes / 8];

export const Launch = words({ kernel, origin, stream: 1, isGraph: 1, capture: 1 });
export const OlderLaunch = words({ launch: Launch.bytes / 8, lastNumber: 1 });
export const Stream = words({ id: 1, key: 1, handle: 1, context: 1, lastLaunch: 1, finished: 1, guarded: 1 });
export const Thread = words({ id: 1, call: 1, isInside: 1, callCount: 1, pollCount: 1, pythonState: 1, origin });

export const ErrorRecord = words({
  status: 1,
  time: 1,
  threadId: 1,
  threadName: 2,
  call: 1,
  origin,
  nativeStack: 1,
  kernel,
  wentOn: 1,
  bytesSince: 1,
  wasRetried: 1,
  hasUuid: 1,
  uuid: 2,
  requestedBytes: 1,
  heldBytes: 1,
  freeBytes: 1,
  totalBytes: 1,
  capturingThreadId: 1,
  reason: textBytes.reason / 8,
});

export const Trace = words({
  hasLog: 1,
  dumps: 1,
  dumpDueTime: 1,
  dumpTime: 1,
  isFull: 1,
  calledInit: 1,
  isLateFork: 1,
  progressCount: 1,
  launchCount: 1,
  capturedCount: 1,
  streamCount: 1,
  threadCount: 1,
  frameCount: 1,
  textBytes: 1,
  errors: (errorKinds.length * ErrorRecord.bytes) / 8,
  threads: (traceLimits.threads * Thread.bytes) / 8,
  streams: (traceLimits.streams * Stream.bytes) / 8,
  variables: textBytes.variables / 8,
  launches: (traceLimits.launches * Launch.bytes) / 8,
  captured: (traceLimits.captured * Launch.bytes) / 8,
  older: (traceLimits.older * OlderLaunch.bytes) / 8,
  lost: OlderLaunch.bytes / 8,
  frames: (traceLimits.frames * Frame.bytes) / 8,
  texts: textBytes.texts / 8,
});
