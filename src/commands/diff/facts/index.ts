import { field, mapReading } from '../../../snapshot/reading';
import type { Fact } from '../fact';
import * as diagnosed from './findings';
import * as hardware from './hardware';
import { perGpu } from './per-gpu';
import { rateFacts } from './rates';
import * as software from './software';
import { launchFact, workloadFacts } from './workloads';

const { propertyFacts } = hardware;
const { orNone, selectedLibraries, describeCopy } = software;

const byName = (item: string) => item;
const asVariable = { titleOf: byName, absent: 'not set' };
const asFinding = {
  titleOf: (id: string) => `Finding ${id}`,
  absent: 'none',
  isFault: diagnosed.isError,
  recordedSince: diagnosed.findingSince,
  isAlwaysItemized: true,
} as const;

/** Everything that `diff` compares, the most likely culprit first. What is not here is never a difference. */
// biome-ignore format: one line a fact
export const facts: readonly Fact[] = [
  { id: 'driver', title: 'Driver', read: software.driverVersion },
  { id: 'driver-cuda', title: "Driver's CUDA", read: software.driverCuda },
  { id: 'module', title: 'Kernel module', read: software.loadedModule },
  { id: 'module-flavor', title: 'Module flavour', read: software.moduleFlavor },
  { id: 'module-on-disk', title: 'Module on disk', read: ({ snapshot }) => orNone(field(snapshot.moduleOnDisk, 'version'), 'none') },
  { id: 'kernel', title: 'Kernel', read: ({ snapshot }) => snapshot.system.kernelRelease, hasPaths: true },
  { id: 'platform', title: 'Platform', read: ({ snapshot: { system } }) => `${system.platform} ${system.arch}` },

  { id: 'library', title: 'Libraries', read: selectedLibraries('system', describeCopy), titleOf: byName, absent: 'none', isEssential: true, hasPaths: true },
  { id: 'library-path', title: 'Library paths', read: selectedLibraries('system', software.placeOfCopy), titleOf: (name) => `${name} path`, absent: 'none', isDetail: true, hasPaths: true },
  { id: 'python-library', title: "Python's libraries", read: selectedLibraries('python', describeCopy), titleOf: (name) => `${name} for Python`, absent: 'none of its own', hasPaths: true },
  { id: 'cuda-init', title: 'cuInit', read: ({ snapshot }) => software.startOf(field(snapshot.driver, 'init')) },
  { id: 'nvml-init', title: 'nvmlInit', read: ({ snapshot }) => software.startOf(field(snapshot.nvml, 'init')) },

  { id: 'gpu-count', title: 'GPUs', read: hardware.gpuCount, isEssential: true },
  { id: 'gpu-lost', title: 'Lost GPUs', read: hardware.lostGpus },
  { id: 'cuda-devices', title: 'CUDA devices', read: hardware.cudaDeviceCount },
  ...propertyFacts('model'),
  ...propertyFacts('health'),

  { id: 'nvlinks', title: 'NVLinks', read: perGpu(hardware.nvlinksOf) },
  { id: 'fabric', title: 'NVSwitch fabric', read: perGpu(hardware.fabricOf) },
  ...propertyFacts('link'),
  { id: 'pcie-paths', title: 'PCIe paths', read: hardware.pciePaths },
  { id: 'peer-access', title: 'Peer access', read: hardware.peerAccess },

  ...propertyFacts('mode'),
  { id: 'mig-instances', title: 'MIG instances', read: perGpu(hardware.migInstancesOf) },
  ...propertyFacts('setting'),

  { id: 'visible-devices', title: 'Device variables', read: software.visibleDevices, ...asVariable, hasPaths: true },
  { id: 'environment', title: 'Environment', read: software.environment, ...asVariable, recordedSince: software.variableSince, hasPaths: true },
  { id: 'container', title: 'Container', read: ({ snapshot }) => mapReading(field(snapshot.host, 'container'), (kind) => kind ?? 'none') },
  { id: 'distribution', title: 'Distribution', read: ({ snapshot }) => field(field(snapshot.host, 'distribution'), 'name') },
  { id: 'toolkits', title: 'Toolkits', read: software.toolkits },
  { id: 'nvcc', title: 'Toolkit on PATH', read: software.toolkitOnPath },

  { id: 'framework', title: 'Frameworks', read: software.frameworks, titleOf: byName, absent: 'not installed' },
  { id: 'framework-library', title: "Frameworks' libraries", read: software.frameworkLibraries, titleOf: byName, absent: 'not used', isDetail: true, recordedSince: () => '0.2.0' },
  { id: 'python', title: 'Python', read: ({ snapshot: { python } }) => mapReading(orNone<typeof python | null>(python, null), (found) => (found ? found.version : 'none')) },
  { id: 'python-environment', title: 'Python environment', read: ({ snapshot }) => orNone(field(snapshot.python, 'prefix'), 'none'), hasPaths: true },

  { id: 'finding', title: 'Findings', read: diagnosed.findings, ...asFinding },
  { id: 'log-finding', title: 'Xids in the kernel log', read: diagnosed.logFindings, ...asFinding },
  launchFact,
  { id: 'launch-finding', title: 'Findings of the launch', read: diagnosed.launchFindings, ...asFinding },

  ...workloadFacts,
  ...rateFacts,
  { id: 'proof-finding', title: 'Findings of the tests', read: diagnosed.workloadFindings, ...asFinding },
];
