import koffi from 'koffi';
import { fn } from '../ffi/bind';
import type { Api } from '../ffi/library';
import { inPlace, input, out, outList, outText, outVersioned } from '../ffi/parameters';
import { type CType, chars, handle, int, partialStruct, size, struct, uint, uint64, uuid } from '../ffi/types';
import { NvmlStatus } from '../tables/status';

export const nvmlApi: Api = {
  name: 'nvml',
  anchorSymbol: 'nvmlInit_v2',
  bufferTooSmall: NvmlStatus.InsufficientSize,
  reasons: {
    [NvmlStatus.NotSupported]: 'not-supported',
    [NvmlStatus.NoPermission]: 'no-permission',
    [NvmlStatus.NotFound]: 'not-found',
    [NvmlStatus.FunctionNotFound]: 'symbol-missing',
    [NvmlStatus.ArgumentVersionMismatch]: 'not-supported',
  },
};

const memoryV1 = struct('nvmlMemory_t', { total: size, free: size, used: size });
const memoryV2 = struct('nvmlMemory_v2_t', { version: uint, total: size, reserved: size, free: size, used: size });
const bar1 = struct('nvmlBAR1Memory_t', { bar1Total: size, bar1Free: size, bar1Used: size });
const utilization = struct('nvmlUtilization_t', { gpu: uint, memory: uint });
// The sensor is left at 0, the GPU die.
const temperature = struct('nvmlTemperature_t', { version: uint, sensorType: int, temperature: int });
const pciInfo = struct('nvmlPciInfo_t', {
  busIdLegacy: chars(16),
  domain: uint,
  bus: uint,
  device: uint,
  pciDeviceId: uint,
  pciSubSystemId: uint,
  busId: chars(32),
});
const migAttributes = struct('nvmlDeviceAttributes_t', {
  multiprocessorCount: uint,
  sharedCopyEngineCount: uint,
  sharedDecoderCount: uint,
  sharedEncoderCount: uint,
  sharedJpegCount: uint,
  sharedOfaCount: uint,
  gpuInstanceSliceCount: uint,
  computeInstanceSliceCount: uint,
  memorySizeMB: size,
});
const processV1 = struct('nvmlProcessInfo_v1_t', { pid: uint, usedGpuMemory: uint64 });
const processV2 = struct('nvmlProcessInfo_v2_t', {
  pid: uint,
  usedGpuMemory: uint64,
  gpuInstanceId: uint,
  computeInstanceId: uint,
});
const byte: CType<number> = { native: koffi.types.uint8, read: (memory, at) => memory.readUInt8(at) };
const registration = { clusterUuid: uuid, status: uint, cliqueId: uint, state: byte };
const fabricInfo = struct('nvmlGpuFabricInfo_t', registration);
const withHealth = { version: uint, ...registration, healthMask: uint };
const fabricInfoV2 = struct('nvmlGpuFabricInfo_v2_t', withHealth);
const fabricInfoV3 = struct('nvmlGpuFabricInfo_v3_t', { ...withHealth, healthSummary: byte });
const sramErrors = partialStruct('nvmlEccSramErrorStatus_v1_t', 104, {
  bThresholdExceeded: { offset: 96, type: uint },
});
export const fieldValue = partialStruct('nvmlFieldValue_t', 40, {
  fieldId: { offset: 0, type: uint },
  nvmlReturn: { offset: 28, type: uint },
  'value.uiVal': { offset: 32, type: uint },
});
const licences = partialStruct('nvmlGridLicensableFeatures_t', 860, {
  isGridLicenseSupported: { offset: 0, type: int },
  licensableFeaturesCount: { offset: 4, type: uint },
  'gridLicensableFeatures[0].featureState': { offset: 12, type: uint },
  'gridLicensableFeatures[1].featureState': { offset: 296, type: uint },
  'gridLicensableFeatures[2].featureState': { offset: 580, type: uint },
});

const device = input(handle);
const text = outText(96, uint);
const deviceText = (symbol: string) => fn(symbol, { device, value: text });
const deviceNumber = (symbol: string) => fn(symbol, { device, value: out(uint) });
const deviceMode = (symbol: string) => fn(symbol, { device, current: out(uint), pending: out(uint) });
const deviceClock = (symbol: string) => fn(symbol, { device, clock: input(int), value: out(uint) });

const highestPid = process.platform === 'linux' ? 2 ** 22 : 2 ** 31;
const hasPid = ({ pid }: { pid: number }) => pid > 0 && pid <= highestPid;

function processList(type: 'Compute' | 'Graphics' | 'MPSCompute') {
  const name = `nvmlDeviceGet${type}RunningProcesses`;
  // Early R535 drivers wrote 32-byte entries under these names.
  const list = outList(processV2, { otherStrides: [32], isPlausible: hasPid });
  return fn([`${name}_v3`, `${name}_v2`], { device, list });
}

function processListV1(type: 'Compute' | 'Graphics' | 'MPSCompute') {
  const list = outList(processV1, { otherStrides: [], isPlausible: hasPid });
  return fn(`nvmlDeviceGet${type}RunningProcesses`, { device, list });
}

/** One export takes either struct. Each row is filed under the CUDA release whose header declares the export so. */
export const fabricHealthRows = {
  12: fn('nvmlDeviceGetGpuFabricInfoV', { device, fabric: outVersioned(fabricInfoV2, 2) }),
  13: fn('nvmlDeviceGetGpuFabricInfoV', { device, fabric: outVersioned(fabricInfoV3, 3) }),
};

export const nvmlRows = {
  init: fn('nvmlInit_v2', {}),
  getDriverVersion: fn('nvmlSystemGetDriverVersion', { value: text }),
  getCount: fn('nvmlDeviceGetCount_v2', { count: out(uint) }),
  getDevice: fn('nvmlDeviceGetHandleByIndex_v2', { index: input(uint), device: out(handle) }),

  getUuid: deviceText('nvmlDeviceGetUUID'),
  getName: deviceText('nvmlDeviceGetName'),
  getSerial: deviceText('nvmlDeviceGetSerial'),
  getVbiosVersion: deviceText('nvmlDeviceGetVbiosVersion'),
  getPciInfo: fn('nvmlDeviceGetPciInfo_v3', { device, pci: out(pciInfo) }),
  getCapability: fn('nvmlDeviceGetCudaComputeCapability', { device, major: out(int), minor: out(int) }),
  getCores: deviceNumber('nvmlDeviceGetNumGpuCores'),

  getMemory: fn('nvmlDeviceGetMemoryInfo_v2', { device, memory: outVersioned(memoryV2, 2) }),
  getMemoryV1: fn('nvmlDeviceGetMemoryInfo', { device, memory: out(memoryV1) }),
  getBar1: fn('nvmlDeviceGetBAR1MemoryInfo', { device, bar1: out(bar1) }),
  getMemoryBusWidth: deviceNumber('nvmlDeviceGetMemoryBusWidth'),

  getComputeProcesses: processList('Compute'),
  getGraphicsProcesses: processList('Graphics'),
  getMpsProcesses: processList('MPSCompute'),
  getComputeProcessesV1: processListV1('Compute'),
  getGraphicsProcessesV1: processListV1('Graphics'),
  getMpsProcessesV1: processListV1('MPSCompute'),

  getUtilization: fn('nvmlDeviceGetUtilizationRates', { device, rates: out(utilization) }),
  getTemperature: fn('nvmlDeviceGetTemperatureV', { device, sensor: outVersioned(temperature, 1) }),
  getTemperatureV1: fn('nvmlDeviceGetTemperature', { device, sensor: input(int), value: out(uint) }),
  getPowerMilliwatts: deviceNumber('nvmlDeviceGetPowerUsage'),
  getPowerLimitMilliwatts: deviceNumber('nvmlDeviceGetEnforcedPowerLimit'),
  getDefaultPowerLimitMilliwatts: deviceNumber('nvmlDeviceGetPowerManagementDefaultLimit'),
  getFanPercent: deviceNumber('nvmlDeviceGetFanSpeed'),
  getPerformanceState: deviceNumber('nvmlDeviceGetPerformanceState'),
  getClock: deviceClock('nvmlDeviceGetClockInfo'),
  getMaxClock: deviceClock('nvmlDeviceGetMaxClockInfo'),
  getThrottleReasons: fn(['nvmlDeviceGetCurrentClocksEventReasons', 'nvmlDeviceGetCurrentClocksThrottleReasons'], {
    device,
    mask: out(uint64),
  }),

  getPcieGeneration: deviceNumber('nvmlDeviceGetCurrPcieLinkGeneration'),
  getMaxPcieGeneration: deviceNumber('nvmlDeviceGetMaxPcieLinkGeneration'),
  getPcieLanes: deviceNumber('nvmlDeviceGetCurrPcieLinkWidth'),
  getMaxPcieLanes: deviceNumber('nvmlDeviceGetMaxPcieLinkWidth'),

  getEccMode: deviceMode('nvmlDeviceGetEccMode'),
  getEccErrors: fn('nvmlDeviceGetTotalEccErrors', { device, type: input(int), counter: input(int), value: out(size) }),
  getRemappedRows: fn('nvmlDeviceGetRemappedRows', {
    device,
    correctable: out(uint),
    uncorrectable: out(uint),
    pending: out(uint),
    failed: out(uint),
  }),
  getPageRetirementPending: deviceNumber('nvmlDeviceGetRetiredPagesPendingStatus'),
  getSramErrors: fn('nvmlDeviceGetSramEccErrorStatus', { device, status: outVersioned(sramErrors, 1) }),
  getFieldValues: fn('nvmlDeviceGetFieldValues', { device, count: input(int), values: inPlace(fieldValue) }),

  getComputeMode: deviceNumber('nvmlDeviceGetComputeMode'),
  getPersistenceMode: deviceNumber('nvmlDeviceGetPersistenceMode'),
  getDriverModel: fn(['nvmlDeviceGetDriverModel_v2', 'nvmlDeviceGetDriverModel'], {
    device,
    current: out(uint),
    pending: out(uint),
  }),
  getVirtualizationMode: deviceNumber('nvmlDeviceGetVirtualizationMode'),
  getLicences: fn('nvmlDeviceGetGridLicensableFeatures_v4', { device, licences: out(licences) }),
  // Older drivers lack its successor, which is asked only for the fabric's health.
  getFabricInfo: fn('nvmlDeviceGetGpuFabricInfo', { device, fabric: out(fabricInfo) }),

  getMigMode: deviceMode('nvmlDeviceGetMigMode'),
  getMaxMigCount: deviceNumber('nvmlDeviceGetMaxMigDeviceCount'),
  getMigDevice: fn('nvmlDeviceGetMigDeviceHandleByIndex', { device, index: input(uint), instance: out(handle) }),
  getGpuInstanceId: deviceNumber('nvmlDeviceGetGpuInstanceId'),
  getComputeInstanceId: deviceNumber('nvmlDeviceGetComputeInstanceId'),
  getMigAttributes: fn('nvmlDeviceGetAttributes_v2', { device, attributes: out(migAttributes) }),
};
