import { newest } from '../../cuda/ffi/bind';
import {
  computeModeNames,
  driverModelNames,
  fabricStateNames,
  NvmlClock,
  NvmlEccCounter,
  NvmlErrorType,
  NvmlSensor,
  throttleReasonNames,
  unknownPerformanceState,
  virtualizationNames,
} from '../../cuda/tables/nvml-enums';
import { normalizePciBusId } from '../../snapshot/pci';
import { field, mapReading, notCollected, type Reading, unavailable } from '../../snapshot/reading';
import type { NvmlDevice } from '../../snapshot/schema';
import type { Properties } from '../reporter';
import { readFabricHealth, readRecoveryAction, readSramThreshold } from './health';
import { readMemory } from './memory';
import { readMigInstances } from './mig';
import { readProcesses } from './processes';
import type { Nvml, Subject } from './subject';

type DeviceProperties = Properties<Omit<NvmlDevice, 'index' | 'reachable' | 'xidEvents'>, Subject>;

type DeviceCall<Answer> = (inputs: { device: bigint }) => Reading<Answer>;

function value<T>(pick: (nvml: Nvml) => DeviceCall<{ value: T }>) {
  return ({ nvml, device }: Subject) => field(pick(nvml)({ device }), 'value');
}

function converted<Answer extends object, T>(pick: (nvml: Nvml) => DeviceCall<Answer>, convert: (answer: Answer) => T) {
  return ({ nvml, device }: Subject) => mapReading(pick(nvml)({ device }), convert);
}

const clock = (call: 'getClock' | 'getMaxClock', which: number) =>
  value((nvml) => (inputs) => nvml[call]({ ...inputs, clock: which }));

const eccErrors = (type: number, counter: number) =>
  value((nvml) => (inputs) => nvml.getEccErrors({ ...inputs, type, counter }));

const watts = (milliwatts: { value: number }) => milliwatts.value / 1000;

const named = (names: Readonly<Record<number, string>>) => (code: { value: number }) =>
  names[code.value] ?? String(code.value);

const mode = ({ current, pending }: { current: number; pending: number }) => ({
  enabled: Boolean(current),
  enabledAfterReset: Boolean(pending),
});

function throttleReasons({ mask }: { mask: bigint }): string[] {
  const setBits = [...mask.toString(2)].reverse().flatMap((digit, bit) => (digit === '1' ? [bit] : []));
  return setBits.map((bit) => throttleReasonNames[bit] ?? `bit-${bit}`);
}

function readLicence({ nvml, device }: Subject): Reading<boolean> {
  return mapReading(nvml.getLicences({ device }), ({ licences }) => {
    const { isGridLicenseSupported, licensableFeaturesCount, ...states } = licences;
    return isGridLicenseSupported && licensableFeaturesCount > 0
      ? Object.values(states).slice(0, licensableFeaturesCount).some(Boolean)
      : unavailable('not-supported', 'it needs no licence');
  });
}

function readFabric({ nvml, device }: Subject): NvmlDevice['fabric'] {
  return mapReading(nvml.getFabricInfo({ device }), ({ fabric }) => {
    const state = named(fabricStateNames)({ value: fabric.state });
    if (state === 'not-supported') return unavailable('not-supported', 'it is on no NVSwitch fabric');
    return { state, status: state === 'completed' ? fabric.status : null };
  });
}

export const identity = {
  uuid: value((nvml) => nvml.getUuid),
  name: value((nvml) => nvml.getName),
  pciBusId: converted(
    (nvml) => nvml.getPciInfo,
    ({ pci }) => normalizePciBusId(pci.busId) ?? unavailable('not-supported', 'it has no PCI address'),
  ),
  computeCapability: converted(
    (nvml) => nvml.getCapability,
    ({ major, minor }) => `${major}.${minor}`,
  ),
  memory: readMemory,
  migMode: converted((nvml) => nvml.getMigMode, mode),
  migInstances: readMigInstances,
} satisfies Partial<DeviceProperties>;

const usage = {
  utilization: converted(
    (nvml) => nvml.getUtilization,
    ({ rates }) => ({ gpuPercent: rates.gpu, memoryPercent: rates.memory }),
  ),
  temperatureCelsius: ({ nvml, device }) =>
    newest(
      mapReading(nvml.getTemperature({ device }), ({ sensor }) => sensor.temperature),
      () => field(nvml.getTemperatureV1({ device, sensor: NvmlSensor.Gpu }), 'value'),
    ),
  powerDrawWatts: converted((nvml) => nvml.getPowerMilliwatts, watts),
  powerLimitWatts: converted((nvml) => nvml.getPowerLimitMilliwatts, watts),
  driverModel: converted(
    (nvml) => nvml.getDriverModel,
    ({ current }) => named(driverModelNames)({ value: current }),
  ),
} satisfies Partial<DeviceProperties>;

const processes = {
  bar1: converted(
    (nvml) => nvml.getBar1,
    ({ bar1 }) => ({ totalBytes: bar1.bar1Total, usedBytes: bar1.bar1Used, freeBytes: bar1.bar1Free }),
  ),
  processes: readProcesses,
} satisfies Partial<DeviceProperties>;

const details = {
  serial: value((nvml) => nvml.getSerial),
  vbiosVersion: value((nvml) => nvml.getVbiosVersion),
  cores: value((nvml) => nvml.getCores),
  memoryBusWidthBits: value((nvml) => nvml.getMemoryBusWidth),
  graphicsClockMegahertz: clock('getClock', NvmlClock.Graphics),
  maxGraphicsClockMegahertz: clock('getMaxClock', NvmlClock.Graphics),
  smClockMegahertz: clock('getClock', NvmlClock.Sm),
  maxSmClockMegahertz: clock('getMaxClock', NvmlClock.Sm),
  memoryClockMegahertz: clock('getClock', NvmlClock.Memory),
  maxMemoryClockMegahertz: clock('getMaxClock', NvmlClock.Memory),
  performanceState: converted(
    (nvml) => nvml.getPerformanceState,
    (state) =>
      state.value === unknownPerformanceState
        ? unavailable('not-supported', 'the driver does not know it')
        : `P${state.value}`,
  ),
  throttleReasons: converted((nvml) => nvml.getThrottleReasons, throttleReasons),
  fanPercent: value((nvml) => nvml.getFanPercent),
  pcieGeneration: value((nvml) => nvml.getPcieGeneration),
  maxPcieGeneration: value((nvml) => nvml.getMaxPcieGeneration),
  pcieLanes: value((nvml) => nvml.getPcieLanes),
  maxPcieLanes: value((nvml) => nvml.getMaxPcieLanes),
  eccMode: converted((nvml) => nvml.getEccMode, mode),
  volatileCorrectedErrors: eccErrors(NvmlErrorType.Corrected, NvmlEccCounter.Volatile),
  volatileUncorrectedErrors: eccErrors(NvmlErrorType.Uncorrected, NvmlEccCounter.Volatile),
  lifetimeCorrectedErrors: eccErrors(NvmlErrorType.Corrected, NvmlEccCounter.Aggregate),
  lifetimeUncorrectedErrors: eccErrors(NvmlErrorType.Uncorrected, NvmlEccCounter.Aggregate),
  remappedRows: converted(
    (nvml) => nvml.getRemappedRows,
    (rows) => ({ ...rows, pending: Boolean(rows.pending), failed: Boolean(rows.failed) }),
  ),
  pageRetirementPending: converted(
    (nvml) => nvml.getPageRetirementPending,
    (state) => Boolean(state.value),
  ),
  computeMode: converted((nvml) => nvml.getComputeMode, named(computeModeNames)),
  persistenceMode: converted(
    (nvml) => nvml.getPersistenceMode,
    (state) => Boolean(state.value),
  ),
  virtualization: converted((nvml) => nvml.getVirtualizationMode, named(virtualizationNames)),
  vgpuLicensed: readLicence,
  fabric: readFabric,
  fabricHealth: readFabricHealth,
  sramThresholdExceeded: readSramThreshold,
  recoveryAction: readRecoveryAction,
} satisfies Partial<DeviceProperties>;

const activity = {
  activity: ({ watch, device }) => watch?.meters.read(device) ?? notCollected,
} satisfies Partial<DeviceProperties>;

/** Everything that holds an activity: an instance's is within the list of instances. */
export const metered = { ...activity, migInstances: readMigInstances };

const changing = {
  memory: readMemory,
  utilization: usage.utilization,
  temperatureCelsius: usage.temperatureCelsius,
  powerDrawWatts: usage.powerDrawWatts,
  smClockMegahertz: details.smClockMegahertz,
  throttleReasons: details.throttleReasons,
  processes: readProcesses,
  ...metered,
};

export const propertyGroups = { usage, processes, details, activity, changing };

export const everyProperty: DeviceProperties = { ...identity, ...usage, ...processes, ...details, ...activity };
