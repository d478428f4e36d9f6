import { driverStatusNames } from './driver-status';
import { nvmlStatusNames } from './nvml-status';
import { runtimeStatusNames } from './runtime-status';

export const statusNames = { driver: driverStatusNames, runtime: runtimeStatusNames, nvml: nvmlStatusNames };

export type StatusApi = keyof typeof statusNames;

/** One of the three APIs, or the table of a library that few commands load. */
export type StatusNaming = StatusApi | { names: Readonly<Partial<Record<number, string>>> };

/** A newer driver may return a code that no table has; it is then kept as its number. */
export function describeStatus(api: StatusNaming, code: number): string {
  const name = (typeof api === 'string' ? statusNames[api] : api.names)[code];
  return name ? `${code} (${name})` : String(code);
}

/** The codes that our own code tells apart. */
export const DriverStatus = {
  InvalidValue: 1,
  OutOfMemory: 2,
  NotInitialized: 3,
  StubLibrary: 34,
  DeviceUnavailable: 46,
  NoDevice: 100,
  InvalidDevice: 101,
  EccUncorrectable: 214,
  NoBinaryForGpu: 209,
  JitCompilerNotFound: 221,
  UnsupportedPtxVersion: 222,
  JitCompilationDisabled: 223,
  OperatingSystem: 304,
  NotFound: 500,
  NotPermitted: 800,
  NotSupported: 801,
  SystemNotReady: 802,
  SystemDriverMismatch: 803,
  CompatNotSupportedOnDevice: 804,
  MpsConnectionFailed: 805,
  Unknown: 999,
} as const;

export const RuntimeStatus = { InsufficientDriver: 35 } as const;

export const NvmlStatus = {
  NotSupported: 3,
  NoPermission: 4,
  NotFound: 6,
  InsufficientSize: 7,
  DriverNotLoaded: 9,
  Timeout: 10,
  FunctionNotFound: 13,
  GpuIsLost: 15,
  ResetRequired: 16,
  LibraryVersionMismatch: 18,
  ArgumentVersionMismatch: 25,
  Unknown: 999,
} as const;
