import { attributeIds } from '../../src/cuda/tables/attributes';
import { gpmIds } from './machines/activity';
import {
  type Answer,
  type Attributes,
  type Gpu,
  type GpuProcess,
  isRefusal,
  type Machine,
  type MigInstance,
  notSupported,
  type Refusal,
} from './machines/profile';
import type { InstallOptions } from './options';

type Scalar = string | number | boolean;
type Value = Scalar | Scalar[] | Refusal | undefined;
type Section = Record<string, Value>;

const nvidiaVendorId = 0x10de;
const allOnes = -1;
const maxMigInstances = 7;
const driverModels = ['WDDM', 'TCC', 'MCDM'];
const garbledName = '\xf8\x95\xa0\x81\x8e\xf8\x91\x80\x81\x89';

/** The file is written a byte a character, which lets a value hold bytes that are not UTF-8. */
const utf8Bytes = (text: string) => Buffer.from(text).toString('latin1');

function numbersOf<T>(answer: Answer<T>, pick: (value: T) => Scalar[]): Value {
  return isRefusal(answer) ? answer : pick(answer);
}

function pciOf({ pciBusId, pciDeviceId, pciSubsystemId }: Gpu) {
  const [domain, bus, slot] = pciBusId.split(/[:.]/).map((part) => Number.parseInt(part, 16));
  const [deviceWord, subsystemWord] = [pciDeviceId, pciSubsystemId].map((id) => id * 0x10000 + nvidiaVendorId);
  return { domain, bus, slot, deviceWord, subsystemWord };
}

function attributeList(gpu: Gpu, overrides: Attributes = {}): Scalar[] {
  const pci = pciOf(gpu);
  const fromPci: Attributes = {
    PCI_DOMAIN_ID: pci.domain,
    PCI_BUS_ID: pci.bus,
    PCI_DEVICE_ID: pci.slot,
    GPU_PCI_DEVICE_ID: pci.deviceWord,
    GPU_PCI_SUBSYSTEM_ID: pci.subsystemWord,
  };
  const replaced = { ...fromPci, ...overrides };
  return Object.entries(gpu.attributes).flatMap(([name, value]) => [attributeIds[name], replaced[name] ?? value]);
}

function processLists(processes: Answer<GpuProcess[]>, belongs = (_: GpuProcess) => true): Section {
  const list = (type: string) =>
    numbersOf(processes, (all) =>
      all
        .filter((entry) => (entry.types ?? ['compute']).some((own) => own === type) && belongs(entry))
        .flatMap(({ pid, usedBytes, gpuInstanceId, computeInstanceId }) =>
          [pid, usedBytes, gpuInstanceId, computeInstanceId].map((value) =>
            typeof value === 'number' ? value : allOnes,
          ),
        ),
    );
  return { computeProcesses: list('compute'), graphicsProcesses: list('graphics'), mpsProcesses: list('mps') };
}

/** What a GPU and a MIG instance both answer. */
function commonKeys(device: Gpu | MigInstance, name: string, options: InstallOptions): Section {
  const { memory, bar1 } = device;
  return {
    name: options.garbledName ? garbledName : utf8Bytes(name),
    cudaName: utf8Bytes(name),
    cudaTotalBytes: device.cudaTotalBytes ?? (isRefusal(memory) ? 0 : memory.totalBytes - memory.reservedBytes),
    cudaFreeBytes:
      device.cudaFreeBytes ??
      (isRefusal(memory) ? undefined : memory.totalBytes - memory.reservedBytes - memory.usedBytes),
    memory: numbersOf(memory, (bytes) => [bytes.totalBytes, bytes.reservedBytes, bytes.usedBytes]),
    bar1: numbersOf(bar1, (bytes) => [bytes.totalBytes, bytes.usedBytes]),
  };
}

const isMigEnabled = ({ migMode }: Gpu) => !isRefusal(migMode) && migMode.enabled;
const instancesOf = (gpu: Gpu) => (isMigEnabled(gpu) ? gpu.migInstances : []);

const peerFaults = [undefined, 'drops', 'corrupts', 'hangs'];
const nvlinkEnds = { inactive: -1, switch: -2 };

/** For c/driver/peers.c and c/nvml/topology.c. */
function linkKeys({ nvlinks, peers = [] }: Gpu): Section {
  const peerKeys = peers.map(({ ancestor, canAccess, nativeAtomics = false, performanceRank = 0, fault }, index) => [
    `peer${index}`,
    [ancestor, canAccess, nativeAtomics, performanceRank, peerFaults.indexOf(fault)],
  ]);
  return {
    ...Object.fromEntries(peerKeys),
    nvlinks: nvlinks?.map((end) => (typeof end === 'number' ? end : nvlinkEnds[end])) ?? notSupported,
    maxPeers: nvlinks?.includes('switch') ? undefined : 8,
  };
}

/** For c/nvml/activity.c. */
function activityKeys(gpu: Gpu): Section {
  const pairs = (figures: Gpu['activity']) =>
    figures && numbersOf(figures, (all) => Object.entries(all).flatMap(([name, value]) => [gpmIds[name], value]));
  const ofInstances = instancesOf(gpu).map((each) => [`activity${each.gpuInstanceId}`, pairs(each.activity)]);
  return { activity: pairs(gpu.activity), ...Object.fromEntries(ofInstances) };
}

function gpuSection(gpu: Gpu, firstInstance: number, options: InstallOptions): Section {
  const plainKeys = Object.entries(gpu).filter(([, value]) => typeof value !== 'object' || isRefusal(value));
  const mode = (answer: Gpu['eccMode']) => numbersOf(answer, (value) => [value.enabled, value.enabledAfterReset]);
  const pci = pciOf(gpu);
  return {
    defaultPowerLimitMilliwatts: gpu.powerLimitMilliwatts,
    ...Object.fromEntries(plainKeys),
    xidEvents: gpu.xidEvents,
    ...activityKeys(gpu),
    ...commonKeys(gpu, gpu.name, options),
    ...processLists(gpu.processes),
    ...linkKeys(gpu),
    attributes: attributeList(gpu),
    computeCapability: [gpu.attributes.COMPUTE_CAPABILITY_MAJOR ?? 0, gpu.attributes.COMPUTE_CAPABILITY_MINOR ?? 0],
    shortBusId: gpu.pciBusId.toUpperCase(),
    longBusId: gpu.pciBusId.toUpperCase().padStart(16, '0'),
    pciNumbers: [pci.domain, pci.bus, pci.slot, pci.deviceWord, pci.subsystemWord],
    utilization: numbersOf(gpu.utilization, (rates) => [rates.gpuPercent, rates.memoryPercent]),
    eccMode: mode(gpu.eccMode),
    driverModel: gpu.driverModel ? Array(2).fill(driverModels.indexOf(gpu.driverModel)) : notSupported,
    eccErrors: numbersOf(gpu.eccErrors, (errors) => [
      errors.volatileCorrected,
      errors.volatileUncorrected,
      errors.lifetimeCorrected,
      errors.lifetimeUncorrected,
    ]),
    remappedRows: numbersOf(gpu.remappedRows, (rows) => [
      rows.correctable,
      rows.uncorrectable,
      rows.pending,
      rows.failed,
    ]),
    pageRetirementPending: gpu.pageRetirementPending ?? notSupported,
    fabric: numbersOf(gpu.fabric ?? notSupported, ({ state, result, healthMask = 0, healthSummary = -1 }) => [
      state,
      result,
      healthMask,
      healthSummary,
    ]),
    sramThresholdExceeded: gpu.sramThresholdExceeded ?? notSupported,
    recoveryAction: gpu.recoveryAction ?? notSupported,
    migMode: mode(gpu.migMode),
    maxMigCount: isMigEnabled(gpu) ? maxMigInstances : 0,
    migDevices: isMigEnabled(gpu) ? [firstInstance, gpu.migInstances.length] : notSupported,
    migAttributes: notSupported,
  };
}

function instanceSection(instance: MigInstance, gpu: Gpu, parent: number, options: InstallOptions): Section {
  const { uuid, gpuInstanceId, computeInstanceId, multiprocessors, profile, memory } = instance;
  const slices = Number(/(\d)g\./.exec(profile)?.[1] ?? 1);
  const computeSlices = Number(/(\d)c\./.exec(profile)?.[1] ?? slices);
  // An instance has a copy engine, a decoder and a JPEG engine for each slice, and no encoder or optical flow engine.
  const engines = [slices, slices, 0, slices, 0];
  const mebibytes = isRefusal(memory) ? 0 : Math.floor(memory.totalBytes / 2 ** 20);
  const runsHere = (entry: GpuProcess) =>
    entry.gpuInstanceId === gpuInstanceId && entry.computeInstanceId === computeInstanceId;
  return {
    parent,
    uuid,
    gpuInstanceId,
    computeInstanceId,
    legacyMigName: `MIG-${gpu.uuid}/${gpuInstanceId}/${computeInstanceId}`,
    ...commonKeys(instance, `${gpu.name} MIG ${profile}`, options),
    ...processLists(gpu.processes, runsHere),
    attributes: attributeList(gpu, { MULTIPROCESSOR_COUNT: multiprocessors }),
    migAttributes: [multiprocessors, ...engines, slices, computeSlices, mebibytes],
  };
}

function render(section: Section): string {
  const word = (scalar: Scalar) => String(typeof scalar === 'boolean' ? Number(scalar) : scalar);
  return Object.entries(section)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} ${isRefusal(value) ? `!${value.status}` : [value].flat().map(word).join(' ')}\n`)
    .join('');
}

/** The file that c/profile.c reads: `key value` lines for the machine, then `[device]` and `[fault]` sections. */
export function profileText(machine: Machine, options: InstallOptions): Buffer {
  const { gpus } = machine;
  const firstInstanceOf = (index: number) => gpus.length + gpus.slice(0, index).flatMap(instancesOf).length;
  const cudaDevicesOf = (index: number) => {
    const gpu = gpus[index];
    if (gpu.lost || !options.kernelModule) return [];
    return isMigEnabled(gpu) ? gpu.migInstances.map((_, at) => firstInstanceOf(index) + at) : [index];
  };
  const cudaOrder = machine.cudaOrder ?? [...gpus.keys()];
  const busOrder = cudaOrder.toSorted((left, right) => (gpus[left].pciBusId < gpus[right].pciBusId ? -1 : 1));
  const [major, minor] = machine.cudaVersion.split('.').map(Number);

  const devices = [
    ...gpus.map((gpu, index) => gpuSection(gpu, firstInstanceOf(index), options)),
    ...gpus.flatMap((gpu, index) => instancesOf(gpu).map((instance) => instanceSection(instance, gpu, index, options))),
  ];
  const sections = [
    render({
      driverVersion: machine.driverVersion,
      cudaVersion: major * 1000 + minor * 10,
      moduleLoaded: options.kernelModule,
      processStride: options.processStride,
      gpuCount: gpus.length,
      cudaDevices: cudaOrder.flatMap(cudaDevicesOf),
      cudaDevicesByBus: busOrder.flatMap(cudaDevicesOf),
    }),
    ...devices.map((device) => `[device]\n${render(device)}`),
    ...(options.faults ?? []).map((fault) => `[fault]\n${render({ ...fault })}`),
  ];
  return Buffer.from(sections.join(''), 'latin1');
}
