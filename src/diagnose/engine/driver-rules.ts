import type { Snapshot } from '../../snapshot/schema';
import { cdiSpecStale } from '../rules/container/cdi-spec-stale';
import { containerCapabilityMissing } from '../rules/container/container-capability-missing';
import { containerWithoutGpu } from '../rules/container/container-without-gpu';
import { driverLibsBakedIntoImage } from '../rules/container/driver-libs-baked-into-image';
import { k8sRuntimeNotNvidia } from '../rules/container/k8s-runtime-not-nvidia';
import { wslContainerToolkitTooOld } from '../rules/container/wsl-container-toolkit-too-old';
import { compatOlderThanHost } from '../rules/driver-library/compat-older-than-host';
import { compatOnUnsupportedGpu } from '../rules/driver-library/compat-on-unsupported-gpu';
import { driverDirNotOnLoaderPath } from '../rules/driver-library/driver-dir-not-on-loader-path';
import { driverJitLibraryMissing } from '../rules/driver-library/driver-jit-library-missing';
import { driverLibraryCorrupt } from '../rules/driver-library/driver-library-corrupt';
import { muslOrOldGlibc } from '../rules/driver-library/musl-or-old-glibc';
import { nixDriverPath } from '../rules/driver-library/nix-driver-path';
import { noDriver } from '../rules/driver-library/no-driver';
import { stubLibcuda } from '../rules/driver-library/stub-libcuda';
import { wrongArchitectureLibrary } from '../rules/driver-library/wrong-architecture-library';
import { wslLinuxDriverInstalled } from '../rules/driver-library/wsl-linux-driver-installed';
import { eccOrRowRemap } from '../rules/hardware/ecc-or-row-remap';
import { fabricManagerDown } from '../rules/hardware/fabric-manager-down';
import { gpuDidNotStart } from '../rules/hardware/gpu-did-not-start';
import { gpuFaultStopsCuda } from '../rules/hardware/gpu-fault-stops-cuda';
import { gpuNeedsRecovery } from '../rules/hardware/gpu-needs-recovery';
import { gpuOffTheBus } from '../rules/hardware/gpu-off-the-bus';
import { gpuPowerMissing } from '../rules/hardware/gpu-power-missing';
import { gspHangOrBootFailure } from '../rules/hardware/gsp-hang-or-boot-failure';
import { pciBarUnassigned } from '../rules/hardware/pci-bar-unassigned';
import { driverDroppedGpu } from '../rules/kernel-module/driver-dropped-gpu';
import { driverLacksGpu } from '../rules/kernel-module/driver-lacks-gpu';
import { kernelUserVersionMismatch } from '../rules/kernel-module/kernel-user-version-mismatch';
import { moduleBlacklisted } from '../rules/kernel-module/module-blacklisted';
import { moduleMissingForKernel } from '../rules/kernel-module/module-missing-for-kernel';
import { moduleNotLoaded } from '../rules/kernel-module/module-not-loaded';
import { openModuleRequired } from '../rules/kernel-module/open-module-required';
import { otherDriverOwnsGpu } from '../rules/kernel-module/other-driver-owns-gpu';
import { secureBootRejectsModule } from '../rules/kernel-module/secure-boot-rejects-module';
import { uvmBrokenAfterSuspend } from '../rules/kernel-module/uvm-broken-after-suspend';
import { uvmHmmInitFailure } from '../rules/kernel-module/uvm-hmm-init-failure';
import { uvmNotLoaded } from '../rules/kernel-module/uvm-not-loaded';
import { gpuPoweredOff } from '../rules/missing-gpu/gpu-powered-off';
import { migHidesGpus } from '../rules/missing-gpu/mig-hides-gpus';
import { noGpu } from '../rules/missing-gpu/no-gpu';
import { visibleDevicesHidesGpus } from '../rules/missing-gpu/visible-devices-hides-gpus';
import { windowsGpuNotStarted } from '../rules/missing-gpu/windows-gpu-not-started';
import { wslDriverFindsNoGpu } from '../rules/missing-gpu/wsl-driver-finds-no-gpu';
import { addressSpaceLimit } from '../rules/permissions/address-space-limit';
import { containerDeviceAccessRevoked } from '../rules/permissions/container-device-access-revoked';
import { deviceNodePermission } from '../rules/permissions/device-node-permission';
import { deviceNodesMissing } from '../rules/permissions/device-nodes-missing';
import { sandboxBlocksCuinit } from '../rules/permissions/sandbox-blocks-cuinit';
import { exclusiveComputeMode } from '../rules/sharing/exclusive-compute-mode';
import { mpsUnreachable } from '../rules/sharing/mps-unreachable';
import { vgpuUnlicensed } from '../rules/sharing/vgpu-unlicensed';
import { cudaInitFailed } from '../rules/unknown-cause/cuda-init-failed';
import { driverCrash } from '../rules/unknown-cause/driver-crash';
import { driverHang } from '../rules/unknown-cause/driver-hang';
import { gpuUnusable } from '../rules/unknown-cause/gpu-unusable';
import { inspectionIncomplete } from '../rules/unknown-cause/inspection-incomplete';
import { nvmlInitFailed } from '../rules/unknown-cause/nvml-init-failed';
import { deviceOrderInvalid } from '../rules/variables/device-order-invalid';
import { variableBreaksCuda } from '../rules/variables/variable-breaks-cuda';

/** What the workloads add to two of these rules. Those cases have other topics than `driver`. */
interface OfWorkloads {
  capabilityRule?: typeof containerCapabilityMissing;
  stageOutcomes?: (snapshot: Snapshot) => unknown[];
}

/** The start of the order of all rules: why CUDA or NVML does not start. It holds every rule of the topic `driver`. */
export const driverRules = ({
  capabilityRule = containerCapabilityMissing,
  stageOutcomes = () => [],
}: OfWorkloads = {}) =>
  [
    // There is no GPU to reach.
    noGpu,
    gpuOffTheBus,
    gpuPoweredOff,
    // The driver was never given to this container or guest.
    k8sRuntimeNotNvidia,
    containerWithoutGpu,
    capabilityRule,
    wslLinuxDriverInstalled,
    wslContainerToolkitTooOld,
    // The loader takes the wrong libcuda, or none.
    driverLibsBakedIntoImage,
    wrongArchitectureLibrary,
    driverLibraryCorrupt,
    stubLibcuda,
    compatOlderThanHost,
    compatOnUnsupportedGpu,
    muslOrOldGlibc,
    nixDriverPath,
    driverDirNotOnLoaderPath,
    // The kernel module is not loaded, does not fit, or could not start the GPU.
    kernelUserVersionMismatch,
    driverDroppedGpu,
    moduleBlacklisted,
    moduleMissingForKernel,
    secureBootRejectsModule,
    otherDriverOwnsGpu,
    pciBarUnassigned,
    gpuPowerMissing,
    openModuleRequired,
    driverLacksGpu,
    gspHangOrBootFailure,
    gpuDidNotStart,
    moduleNotLoaded,
    // No driver is installed.
    noDriver,
    windowsGpuNotStarted,
    // Something about this process keeps it from the GPU.
    containerDeviceAccessRevoked,
    deviceNodePermission,
    cdiSpecStale,
    deviceOrderInvalid,
    variableBreaksCuda,
    visibleDevicesHidesGpus,
    addressSpaceLimit,
    sandboxBlocksCuinit,
    deviceNodesMissing,
    mpsUnreachable,
    driverJitLibraryMissing,
    // Something else in the driver stops cuInit or a context. Evidence comes before guesses.
    migHidesGpus,
    gpuFaultStopsCuda,
    gpuNeedsRecovery,
    fabricManagerDown,
    uvmNotLoaded,
    uvmBrokenAfterSuspend,
    uvmHmmInitFailure,
    eccOrRowRemap,
    exclusiveComputeMode,
    vgpuUnlicensed,
    wslDriverFindsNoGpu,
    // The driver fails, and no rule above knows why.
    driverCrash,
    driverHang,
    inspectionIncomplete(stageOutcomes),
    cudaInitFailed,
    nvmlInitFailed,
    gpuUnusable,
  ] as const;
