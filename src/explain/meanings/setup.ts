import { brief, type Explanation } from '../explanation';

/** CUDA cannot start, or cannot reach a GPU: the fault is usually in the machine, not in the program. */
export const setupMeanings: Record<number, Explanation> = {
  3: {
    meaning: 'The CUDA runtime could not start in this process.',
    causes: [
      'The process was forked after its parent had used CUDA, as Python multiprocessing and data loaders can do.',
      'MIG is on, but the GPU has no usable instance.',
      'nvidia_uvm failed to set up HMM, a fault of drivers 570 to 580 on some kernels. nvidia-smi still works.',
    ],
    actions: [
      'If only child processes fail, start them with "spawn", or leave CUDA untouched until after the fork.',
      'Run `cuda-inspect devices` to see whether a fresh process can start CUDA, and whether MIG is on.',
      'If every process fails on driver 570 to 580, put `options nvidia_uvm uvm_disable_hmm=1` in a file under /etc/modprobe.d and reload the module.',
    ],
  },
  34: {
    meaning: "The libcuda that was loaded is the toolkit's placeholder for linking, not a driver.",
    causes: [
      "A `stubs` folder is in LD_LIBRARY_PATH or in the program's RPATH, ahead of the real driver.",
      'A libcuda.so.1 link to the stub was made for a build and left in the image.',
      'The stub is the only libcuda: no driver is installed, or the container was started without a GPU.',
    ],
    actions: [
      'Run `cuda-inspect libs` to see which libcuda loads, and why.',
      'Take the `stubs` folder off the run-time path, and remove links that point into it.',
      'If no real libcuda is listed, start the container with `--gpus all`, or install the driver on the host.',
    ],
  },
  35: {
    meaning: 'The CUDA runtime found no driver that it can use: either there is none, or it is too old.',
    causes: [
      'libcuda.so.1 could not be loaded at all: a container started without a GPU, no driver installed, or a driver in a folder that the loader does not search.',
      'The program was built for a newer major release of CUDA than the driver supports. CUDA 12 needs driver 525 or later, and CUDA 13 needs 580.',
      'An old compat libcuda, or a stub, is loaded in place of a driver that is new enough.',
    ],
    actions: [
      'Run `cuda-inspect versions` and `cuda-inspect libs` to tell a missing or hidden driver from an old one.',
      'No libcuda: start the container with `--gpus all`, or install the driver on the host. The toolkit does not include it.',
      'A compat copy or a stub comes first: take its folder off the library path.',
      'The driver really is too old: install a build of the program for the CUDA release that it supports, or upgrade it.',
    ],
  },
  36: {
    meaning: 'CUDA started, but this one call needs a newer driver.',
    causes: ['A newer runtime is running on an older driver of the same major release, which lacks the feature.'],
    actions: [
      'Run `cuda-inspect versions` to compare the runtime with the driver.',
      "Upgrade the driver, or use a build made for the driver's CUDA release.",
    ],
  },
  46: {
    meaning: 'The GPU exists, but it would not give this process a context.',
    causes: [
      'Its compute mode is exclusive and another process has it, or the mode is prohibited.',
      'Other processes hold so much memory that a new context does not fit.',
      'It is a vGPU without a licence, or it is waiting for a reset after a fault.',
    ],
    actions: [
      'Run `cuda-inspect memory` to see who holds the GPU, and `cuda-inspect devices --all` for its compute mode.',
      'Wait, or choose a free GPU. Under a scheduler, use the one that was allocated to the job.',
      'If the GPU is meant to be shared, its administrator can run `nvidia-smi --compute-mode=0`.',
    ],
  },
  100: {
    meaning: 'The driver library loaded, but it sees no GPU that this process may use.',
    causes: [
      'CUDA_VISIBLE_DEVICES hides them all: it is empty, -1, has literal quotes, or starts with an index that does not exist here.',
      'The container or job was given no GPU, or has lost access to /dev/nvidia*.',
      'The kernel module is not loaded, often after a kernel update or under Secure Boot.',
      'On WSL, a Linux driver package hides the libcuda in /usr/lib/wsl/lib.',
      'MIG is on with no instance, the GPU awaits a reset after a fault, or the machine has no NVIDIA GPU.',
    ],
    actions: [
      'Run `cuda-inspect devices`: it lists the GPUs that CUDA cannot see, and says why.',
      'Correct or unset CUDA_VISIBLE_DEVICES. Under a scheduler, request a GPU instead of overriding it.',
      'Run `cuda-inspect versions` to check the kernel module, and `cuda-inspect libs` to see which libcuda loads.',
    ],
  },
  101: {
    meaning: 'The device number does not name a GPU that this process can use for the call.',
    causes: [
      'The index is past the last visible GPU. With CUDA_VISIBLE_DEVICES=3, or one GPU in a container, the only index is 0.',
      'A distributed job started more ranks on this machine than it has GPUs.',
      'CUDA_VISIBLE_DEVICES names one GPU twice, which makes start-up itself fail.',
    ],
    actions: [
      "Run `cuda-inspect devices` in the program's environment to see the indices that CUDA uses.",
      'Count from 0 within the visible GPUs, and choose the device by local rank, not global rank.',
      'Remove repeats from CUDA_VISIBLE_DEVICES.',
    ],
  },
  102: brief(
    'This virtual GPU may not run CUDA until it has a licence.',
    'The guest cannot reach its licence server, or the licence is missing or has run out.',
    'Look at the licence status in `nvidia-smi -q` and at the log of nvidia-gridd, or ask the provider of the VM.',
  ),
  103: brief(
    'The runtime and the driver did not pass the checks that they make on each other at start-up.',
    'libcuda or libcudart is damaged, or a layer that intercepts CUDA calls stands between them.',
    'Run `cuda-inspect libs` to see which copies load, and try without anything in LD_PRELOAD.',
  ),
  127: brief(
    'The runtime failed internally while it was starting.',
    'A damaged or mixed installation of the runtime.',
    'Run `cuda-inspect libs` to find the libcudart that loads, and reinstall the package that owns it.',
  ),
  302: brief(
    'A shared library that CUDA loaded lacks a symbol that it needs.',
    'Libraries from different driver or toolkit releases are mixed.',
    'Run `cuda-inspect libs` and look for copies whose versions disagree.',
  ),
  303: {
    meaning: 'A shared library that CUDA needs could not be loaded or started.',
    causes: [
      'libcuda is missing. TensorFlow and JAX make up this code when they cannot open it.',
      'The driver is only partly installed, or only partly mounted into the container.',
    ],
    actions: [
      'Run `cuda-inspect libs` to see whether libcuda is there and loads.',
      'In a container, start it with `--gpus all`. On a machine that is meant to use only its CPU, ignore the message.',
    ],
  },
  304: {
    meaning: 'The operating system refused or failed a call that the driver made.',
    causes: [
      'A sandbox (seccomp, Landlock, a hardened service) denies memfd_create, writing /proc/self/task/*/comm, or reading /proc/driver/nvidia. nvidia-smi still works.',
      'The process reached a limit, such as on open files or locked memory.',
      'In an OpenGL interop call, the GL or EGL loader library is absent.',
    ],
    actions: [
      'Run `cuda-inspect devices` inside and outside the sandbox. If only the second works, ask its owner to allow the denied call.',
      'Find the call with `strace -f -e status=failed`, and look at `ulimit -a`.',
    ],
  },
  802: {
    meaning: 'The driver is loaded, but a service that the GPUs depend on has not made them ready.',
    causes: [
      'On an NVSwitch server (HGX, DGX), Fabric Manager is missing, stopped or still starting.',
      'Fabric Manager is not exactly the version of the driver, often after only one of them was updated.',
      'On B200-class boards, the NVLink subnet manager (NVLSM) is missing.',
    ],
    actions: [
      'On the host, read `systemctl status nvidia-fabricmanager` and its log.',
      'Install the Fabric Manager whose whole version equals the driver in `cuda-inspect versions`, and start it. In a rented VM this may be up to the provider.',
      'A machine without NVSwitches needs no Fabric Manager: read the kernel log for NVRM messages instead.',
    ],
  },
  803: {
    meaning: 'The libcuda that was loaded does not fit the NVIDIA kernel module that is running.',
    causes: [
      "In a container, the image's compat libcuda is older than the host's driver and is found first. nvidia-smi still works.",
      'The driver was updated and the machine has not been rebooted, so the old module is still loaded.',
      'Two driver installations are mixed, such as a runfile and distribution packages.',
    ],
    actions: [
      'Run `cuda-inspect libs` and `cuda-inspect versions` to compare the libcuda that loads with the module. A newer driver is seldom the fix.',
      'If a compat copy loads, take its folder out of LD_LIBRARY_PATH, or out of /etc/ld.so.conf.d and run `ldconfig`.',
      'If the module on disk differs from the loaded one, reboot.',
      'If it persists, remove every driver installation and install one.',
    ],
  },
  804: {
    meaning: 'libcuda is newer than the kernel module, and this GPU does not allow that (forward compatibility).',
    causes: [
      "A container image's compat libcuda is loaded on a GeForce or another GPU outside the data-centre range.",
      "The driver's libraries were updated and the machine has not been rebooted.",
    ],
    actions: [
      'Run `cuda-inspect libs` and `cuda-inspect versions` to see whether a compat copy loads.',
      "If one does, put the host driver's folder first in LD_LIBRARY_PATH. Where that driver is too old for the program, upgrade it or use an older image.",
      'If none does, reboot to load the module that matches the libraries.',
    ],
  },
  805: {
    meaning: 'The process tried to join the Multi-Process Service (MPS) and could not connect to it.',
    causes: [
      'The MPS daemon is on the other side of a container boundary, or serves another user.',
      'CUDA_MPS_PIPE_DIRECTORY (by default /tmp/nvidia-mps) belongs to a daemon that is gone or stuck.',
    ],
    actions: [
      "Run as the server's user, and share its pipe folder and IPC namespace, or start MPS inside the container.",
      'Read control.log and server.log in CUDA_MPS_LOG_DIRECTORY (by default /var/log/nvidia-mps).',
    ],
  },
  806: brief(
    'A request from this process to the MPS server went unanswered or failed.',
    'The server crashed or was stopped while the process was connected.',
    'Read server.log in CUDA_MPS_LOG_DIRECTORY, and restart the program once the server is back.',
  ),
  807: brief(
    'The MPS server takes no new clients for now.',
    'It is recovering from a fatal GPU fault in another client.',
    'Let the affected clients exit, then try again. server.log names the fault.',
  ),
  808: brief(
    'The MPS server has no room for another client.',
    'As many processes as the GPU allows are already connected.',
    'Run fewer processes on each GPU. `cuda-inspect memory` shows those that are there.',
  ),
  809: brief(
    'The GPU has no work queues left for another MPS client.',
    'Many clients, or clients that each ask for many connections.',
    'Lower CUDA_DEVICE_MAX_CONNECTIONS for the clients, or run fewer of them.',
  ),
  810: brief(
    "The MPS server ended this process's GPU work. The process cannot use CUDA again.",
    'An administrator or a scheduler asked the MPS daemon to terminate this client.',
    'Restart the program. The MPS logs record the request.',
  ),
  916: brief(
    'Changing the encryption keys between the CPU and the GPU failed.',
    'A driver or firmware fault in confidential-computing mode.',
    'Restart the program, and look for Xid 151 in the kernel log, which calls for a restart of the VM.',
  ),
  999: {
    meaning: 'The driver failed and has no better code for why. At start-up, nvidia_uvm is the usual suspect.',
    causes: [
      'nvidia_uvm is in a bad state after suspend and resume. nvidia-smi still works.',
      'nvidia_uvm is not loaded or /dev/nvidia-uvm is missing, and this process may not set it up.',
      'In a container, an outdated CDI file gave /dev/nvidia-uvm the wrong device number.',
      'In the middle of a run: the GPU or its firmware failed.',
    ],
    actions: [
      'Run `cuda-inspect devices`, and look for Xid lines with `sudo dmesg | grep -i xid`.',
      'After a suspend, stop the programs that use CUDA and run `sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm`, or reboot.',
      'If /dev/nvidia-uvm is missing, run `sudo nvidia-modprobe -u -c=0` on the host.',
      'If only containers fail, write the CDI file again with `nvidia-ctk cdi generate`.',
    ],
  },
};
