import { basename } from 'node:path';
import type { FileTree } from './file-tree';
import { type Gpu, type GpuProcess, isRefusal, type Machine } from './machines/profile';
import type { InstallOptions } from './options';

const hostPidNamespace = 4026531836;
const containerPidNamespace = 4026532513;

const lines = (...texts: string[]) => texts.map((text) => `${text}\n`).join('');
const hex = (value: number, digits: number) => `0x${value.toString(16).padStart(digits, '0')}\n`;
const merged = (trees: FileTree[]): FileTree => Object.assign({}, ...trees);

function under(folder: string, tree: FileTree): FileTree {
  return Object.fromEntries(Object.entries(tree).map(([path, entry]) => [`${folder}/${path}`, entry]));
}

function systemFiles({ systemMemory }: Machine, { pidNamespace }: InstallOptions): FileTree {
  const meminfoLine = (key: string, bytes: number) =>
    `${key.padEnd(15)}${String(Math.floor(bytes / 1024)).padStart(9)} kB`;
  return {
    'etc/os-release': lines(
      'PRETTY_NAME="Ubuntu 24.04 LTS"',
      'NAME="Ubuntu"',
      'VERSION_ID="24.04"',
      'ID=ubuntu',
      'ID_LIKE=debian',
    ),
    'etc/passwd': lines(
      'root:x:0:0:root:/root:/bin/bash',
      'alice:x:1000:1000::/home/alice:/bin/bash',
      'bob:x:1001:1001::/home/bob:/bin/bash',
    ),
    'proc/meminfo': lines(
      meminfoLine('MemTotal:', systemMemory.totalBytes),
      meminfoLine('MemFree:', systemMemory.availableBytes / 2),
      meminfoLine('MemAvailable:', systemMemory.availableBytes),
    ),
    'proc/self/ns/pid': { linkTo: `pid:[${pidNamespace ? containerPidNamespace : hostPidNamespace}]` },
  };
}

function pciFunction(vendor: number, device: number, pciClass: number): FileTree {
  const config = Buffer.alloc(64);
  config.writeUInt16LE(vendor, 0);
  config.writeUInt16LE(device, 2);
  config.writeUIntLE(pciClass, 9, 3);
  return { vendor: hex(vendor, 4), device: hex(device, 4), class: hex(pciClass, 6), config };
}

/** Its ACS capability comes after that for error reporting, as on real switches. */
function bridgeFunction({ acsControl }: Machine): FileTree {
  const files = pciFunction(0x1000, 0xc030, 0x060400);
  if (acsControl === undefined) return files;
  const config = Buffer.concat([files.config as Buffer], 4096);
  config.writeUInt32LE(0x1481_0001, 0x100);
  config.writeUInt32LE(0x0001_000d, 0x148);
  config.writeUInt16LE(0x7f, 0x14c);
  config.writeUInt16LE(acsControl, 0x14e);
  return { ...files, config };
}

/** With bridges above it, a function lies in the tree of /sys/devices, and the bus has only a link to it. */
function onBus(chain: string[], files: FileTree, isInTree: boolean): FileTree {
  const entry = `sys/bus/pci/devices/${chain.at(-1)}`;
  if (!isInTree) return under(entry, files);
  const folder = `devices/pci${chain[0].slice(0, 7)}/${chain.join('/')}`;
  return { ...under(`sys/${folder}`, files), [entry]: { linkTo: `../../../${folder}` } };
}

function pciFiles(machine: Machine, { kernelModule }: InstallOptions): FileTree {
  const { gpus, iommu } = machine;
  const hostBridge = onBus(['0000:00:00.0'], pciFunction(0x8086, 0x29c0, 0x060000), false);
  const gpuFunctions = gpus.flatMap(({ bridges = [], ...gpu }) => {
    const files = {
      ...pciFunction(0x10de, gpu.pciDeviceId, gpu.pciClass),
      numa_node: lines(String(gpu.numaNode ?? -1)),
      // The kernel keeps the ids that it read at boot; only `config` goes to the bus.
      ...(gpu.lost && { config: Buffer.alloc(64, 0xff) }),
      ...(kernelModule && { driver: { linkTo: '../../drivers/nvidia' } }),
      ...(iommu &&
        iommu !== 'off' && { iommu_group: { linkTo: `${'../'.repeat(bridges.length + 3)}kernel/iommu_groups/1` } }),
    };
    return [
      ...bridges.map((_, place) => onBus(bridges.slice(0, place + 1), bridgeFunction(machine), true)),
      onBus([...bridges, gpu.pciBusId], files, bridges.length > 0),
    ];
  });
  return {
    ...merged([hostBridge, ...gpuFunctions]),
    ...(kernelModule && { 'sys/bus/pci/drivers/nvidia/bind': '' }),
    // A tree cannot hold the empty folder that a kernel without an IOMMU has, so one group is always there.
    ...(iommu && { 'sys/kernel/iommu_groups/1/type': lines(iommu) }),
  };
}

function gpuInformation(gpu: Gpu, minor: number, driverVersion: string): string {
  return lines(
    `Model: \t\t ${gpu.name}`,
    `IRQ:   \t\t ${41 + minor}`,
    `GPU UUID: \t ${gpu.uuid}`,
    `Video BIOS: \t ${isRefusal(gpu.vbiosVersion) ? '??.??.??.??.??' : gpu.vbiosVersion.toLowerCase()}`,
    'Bus Type: \t PCIe',
    'DMA Size: \t 52 bits',
    'DMA Mask: \t 0xfffffffffffff',
    `Bus Location: \t ${gpu.pciBusId}`,
    `Device Minor: \t ${minor}`,
    `GPU Firmware: \t ${driverVersion}`,
    'GPU Excluded:\t No',
  );
}

function moduleFiles({ driverVersion, moduleFlavor, architecture, gpus }: Machine): FileTree {
  const banner =
    moduleFlavor === 'open'
      ? `Open Kernel Module for ${architecture}  ${driverVersion}  Release Build  (builder@host)  `
      : `${architecture} Kernel Module  ${driverVersion}  Fri May 31 09:35:42 UTC 2024`;
  const perGpu = gpus.map((gpu, minor) => ({
    [`proc/driver/nvidia/gpus/${gpu.pciBusId}/information`]: gpuInformation(gpu, minor, driverVersion),
    [`dev/nvidia${minor}`]: '',
  }));
  return {
    'proc/driver/nvidia/version': lines(
      `NVRM version: NVIDIA UNIX ${banner}`,
      'GCC version:  gcc version 16.2.0 (GCC) ',
    ),
    'sys/module/nvidia/version': lines(driverVersion),
    ...under('dev', { nvidiactl: '', 'nvidia-uvm': '', 'nvidia-uvm-tools': '' }),
    ...under('dev/nvidia-caps', { 'nvidia-cap1': '', 'nvidia-cap2': '' }),
    ...merged(perGpu),
  };
}

function processFiles(
  { pid, uid, command, cgroup = '/user.slice' }: GpuProcess,
  minor: number,
  driverVersion: string,
): FileTree {
  if (command === undefined || uid === undefined) return {};
  const words = typeof command === 'string' ? command.split(' ') : command;
  const name = basename(words[0]).slice(0, 15);
  const fourTimes = Array(4).fill(uid).join('\t');
  return under(`proc/${pid}`, {
    comm: lines(name),
    cgroup: lines(`0::${cgroup}`),
    cmdline: words.map((word) => `${word}\0`).join(''),
    status: lines(`Name:\t${name}`, `Pid:\t${pid}`, `Uid:\t${fourTimes}`, `Gid:\t${fourTimes}`, `NSpid:\t${pid}`),
    maps: lines(`7f3a40000000-7f3a41200000 r-xp 00000000 08:01 4211    /usr/lib/libcuda.so.${driverVersion}`),
    'fd/3': { linkTo: '/dev/nvidiactl' },
    [`fd/${4 + minor}`]: { linkTo: `/dev/nvidia${minor}` },
  });
}

/** The GPU is behind /dev/dxg. The bus has only Microsoft's virtual 3D controller. */
function wslFiles({ kernelModule }: InstallOptions): FileTree {
  return {
    'proc/sys/kernel/osrelease': lines('6.6.87.2-microsoft-standard-WSL2'),
    ...onBus(['5582:00:00.0'], pciFunction(0x1414, 0x008e, 0x030200), false),
    ...(kernelModule && { 'dev/dxg': '' }),
  };
}

/** The GPU is nvgpu's, and on no PCI bus. NVIDIA's root ports are, and nvidia.ko is loaded for the display alone. */
function jetsonFiles({ driverVersion }: Machine, { kernelModule }: InstallOptions): FileTree {
  const banner = `NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  ${driverVersion}  Release Build`;
  return {
    'etc/nv_tegra_release': lines('# R36 (release), REVISION: 4.0, BOARD: generic, EABI: aarch64'),
    'sys/devices/soc0/family': lines('Tegra'),
    ...onBus(['0001:00:00.0'], pciFunction(0x10de, 0x229e, 0x060400), false),
    'proc/driver/nvidia/version': lines(banner),
    'sys/module/nvidia/version': lines(driverVersion),
    ...under('dev', { nvidiactl: '', nvidia0: '', 'nvidia-modeset': '', nvmap: '' }),
    ...(kernelModule && under('dev', { 'nvhost-gpu': '', 'nvhost-ctrl-gpu': '', 'nvgpu/igpu0/ctrl': '' })),
  };
}

function driverFiles(machine: Machine, options: InstallOptions): FileTree {
  if (machine.platform === 'wsl') return wslFiles(options);
  if (machine.platform === 'jetson') return jetsonFiles(machine, options);
  return { ...pciFiles(machine, options), ...(options.kernelModule && moduleFiles(machine)) };
}

/** What the machine has under /proc, /sys, /dev and /etc. */
export function hostFiles(machine: Machine, options: InstallOptions): FileTree {
  const isVisible = options.hostFiles !== false;
  const processes = machine.gpus.flatMap((gpu, minor) =>
    isRefusal(gpu.processes) ? [] : gpu.processes.map((entry) => processFiles(entry, minor, machine.driverVersion)),
  );
  return {
    ...systemFiles(machine, options),
    ...merged(processes),
    ...(isVisible && { 'dev/null': '', ...driverFiles(machine, options) }),
  };
}
