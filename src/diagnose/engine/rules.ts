import type { FindingId } from '../../snapshot/finding';
import { workloads } from '../../workloads';
import { copyFailed, pcieLinkDegraded, pcieSlotNarrow } from '../../workloads/bandwidth/rules';
import {
  burnClockLow,
  burnLoadFailed,
  burnNewErrors,
  burnPowerBrake,
  burnPowerLimitLowered,
  burnSlowerThanNeighbours,
  burnSlowForItsClock,
  burnTooHot,
  burnWrongResult,
} from '../../workloads/burn/rules';
import {
  interopComputeOnlyGpu,
  interopNotOnWsl,
  interopWrongOs,
  noDisplay,
} from '../../workloads/interop/rules/absent';
import { contextOnOtherGpu, softwareRendering } from '../../workloads/interop/rules/elsewhere';
import { interopFailed } from '../../workloads/interop/rules/failed';
import {
  containerCapabilityMissingWithGraphics,
  graphicsDriverMissing,
  graphicsLoaderMissing,
  graphicsVendorFileMissing,
} from '../../workloads/interop/rules/setup';
import { ncclRules } from '../../workloads/nccl/rules';
import { p2pBrokenByAcsIommu } from '../../workloads/peers/rules/p2p-broken-by-acs-iommu';
import { p2pCopyFailed } from '../../workloads/peers/rules/p2p-copy-failed';
import { p2pSetupFailed } from '../../workloads/peers/rules/p2p-setup-failed';
import { featureBroken } from '../../workloads/selftest/rules';
import type { Failing, Rule } from '../rule';
import { archListMissesGpu } from '../rules/compilers/arch-list-misses-gpu';
import { buildToolMissing } from '../rules/compilers/build-tool-missing';
import { cudaHomeWrong } from '../rules/compilers/cuda-home-wrong';
import { glibcTooNewForNvcc } from '../rules/compilers/glibc-too-new-for-nvcc';
import { hostCompilerTooNew } from '../rules/compilers/host-compiler-too-new';
import { hostCompilerUnfit } from '../rules/compilers/host-compiler-unfit';
import { nvccMismatch } from '../rules/compilers/nvcc-mismatch';
import { nvccNewerThanDriver } from '../rules/compilers/nvcc-newer-than-driver';
import { nvrtcPredatesGpu } from '../rules/compilers/nvrtc-predates-gpu';
import { projectArchUnsupported } from '../rules/compilers/project-arch-unsupported';
import { ptxasMismatch } from '../rules/compilers/ptxas-mismatch';
import { xlaLibdeviceMissing } from '../rules/compilers/xla-libdevice-missing';
import { containerToolkitMissing } from '../rules/container/container-toolkit-missing';
import { imageRequiresNewerCuda } from '../rules/container/image-requires-newer-cuda';
import { shmTooSmall } from '../rules/container/shm-too-small';
import { libcudaNotLinkable } from '../rules/driver-library/libcuda-not-linkable';
import { codeNewerThanDriver } from '../rules/frameworks/code-newer-than-driver';
import { cudaLibraryMissing } from '../rules/frameworks/cuda-library-missing';
import { cudnnDropsGpu } from '../rules/frameworks/cudnn-drops-gpu';
import { cudnnVersionClash } from '../rules/frameworks/cudnn-version-clash';
import { frameworkCpuBuild } from '../rules/frameworks/framework-cpu-build';
import { frameworkImportFailed } from '../rules/frameworks/framework-import-failed';
import { frameworkLibraryDamaged } from '../rules/frameworks/framework-library-damaged';
import { gpuNewerThanBinary } from '../rules/frameworks/gpu-newer-than-binary';
import { gpuOlderThanBinary } from '../rules/frameworks/gpu-older-than-binary';
import { jetsonGenericWheel } from '../rules/frameworks/jetson-generic-wheel';
import { libraryOlderThanRequired } from '../rules/frameworks/library-older-than-required';
import { mixedCudaWheels } from '../rules/frameworks/mixed-cuda-wheels';
import { onnxruntimeCpuOverwritesGpu } from '../rules/frameworks/onnxruntime-cpu-overwrites-gpu';
import { ptxNewerThanDriver } from '../rules/frameworks/ptx-newer-than-driver';
import { systemToolkitShadowsWheel } from '../rules/frameworks/system-toolkit-shadows-wheel';
import { fabricUnhealthy } from '../rules/hardware/fabric-unhealthy';
import { gpuHealthUnread } from '../rules/hardware/gpu-health-unread';
import { gpuThrottled } from '../rules/hardware/gpu-throttled';
import { nvlinkDown } from '../rules/hardware/nvlink-down';
import { nvswitchErrors } from '../rules/hardware/nvswitch-errors';
import { sramErrorsOverThreshold } from '../rules/hardware/sram-errors-over-threshold';
import { unifiedMemoryNotReported } from '../rules/hardware/unified-memory-not-reported';
import { xidErrors } from '../rules/hardware/xid-errors';
import { xidProgramFaults } from '../rules/hardware/xid-program-faults';
import { deviceIndexMismatch } from '../rules/missing-gpu/device-index-mismatch';
import { extensionFrameworkMismatch } from '../rules/packages/extension-framework-mismatch';
import { libraryLacksSymbol } from '../rules/packages/library-lacks-symbol';
import { packageCpuBuild } from '../rules/packages/package-cpu-build';
import { packageCudaMismatch } from '../rules/packages/package-cuda-mismatch';
import { packageFilesOverwritten } from '../rules/packages/package-files-overwritten';
import { packageLacksGpuCode } from '../rules/packages/package-lacks-gpu-code';
import { packageLibraryDamaged } from '../rules/packages/package-library-damaged';
import { packageLibraryMissing } from '../rules/packages/package-library-missing';
import { packageVersionConflict } from '../rules/packages/package-version-conflict';
import { processAddressSpaceLimit } from '../rules/process/process-address-space-limit';
import { processLacksDeviceNodes } from '../rules/process/process-lacks-device-nodes';
import { processLacksGroup } from '../rules/process/process-lacks-group';
import { processLibraryReplaced } from '../rules/process/process-library-replaced';
import { processLoadedOtherDriver } from '../rules/process/process-loaded-other-driver';
import { processLoadedStub } from '../rules/process/process-loaded-stub';
import { processRuntimeTooNew } from '../rules/process/process-runtime-too-new';
import { cudaLibraryCorrupt } from '../rules/runtime/cuda-library-corrupt';
import { cudnnOffLoaderPath } from '../rules/runtime/cudnn-off-loader-path';
import { driverTooOldForRuntime } from '../rules/runtime/driver-too-old-for-runtime';
import { processorLacksAvx } from '../rules/runtime/processor-lacks-avx';
import { programCannotUseGpu } from '../rules/runtime/program-cannot-use-gpu';
import { runtimeFailed } from '../rules/runtime/runtime-failed';
import { gpuBusy } from '../rules/sharing/gpu-busy';
import { peerCopiesAtRisk } from '../rules/sharing/peer-copies-at-risk';
import { kernelLaunchFailed } from '../rules/unknown-cause/kernel-launch-failed';
import { ptxJitDisabled, ptxJitForced } from '../rules/variables/jit';
import { variableDisablesGpu, variableRefused } from '../rules/variables/objections';
import { driverRules } from './driver-rules';

/** Root causes first. A rule that explains a failure silences the vaguer ones after it. */
const order = [
  ...driverRules({
    capabilityRule: containerCapabilityMissingWithGraphics,
    stageOutcomes: (snapshot) => workloads.flatMap(({ stageOutcomes }) => stageOutcomes(snapshot)),
  }),
  // The process that --pid names is not as a new one would be.
  processLoadedStub,
  processLibraryReplaced,
  processLoadedOtherDriver,
  processLacksDeviceNodes,
  processLacksGroup,
  processAddressSpaceLimit,
  // The hardware's health.
  sramErrorsOverThreshold,
  xidErrors,
  nvswitchErrors,
  fabricUnhealthy,
  gpuThrottled,
  gpuHealthUnread,
  xidProgramFaults,
  unifiedMemoryNotReported,
  // The launch check and the workloads.
  gpuBusy,
  ptxJitDisabled,
  kernelLaunchFailed,
  featureBroken,
  p2pBrokenByAcsIommu,
  p2pCopyFailed,
  p2pSetupFailed,
  nvlinkDown,
  copyFailed,
  pcieLinkDegraded,
  pcieSlotNarrow,
  burnWrongResult,
  burnLoadFailed,
  burnNewErrors,
  burnTooHot,
  burnPowerBrake,
  burnPowerLimitLowered,
  burnClockLow,
  burnSlowForItsClock,
  burnSlowerThanNeighbours,
  ...ncclRules,
  interopNotOnWsl,
  interopComputeOnlyGpu,
  graphicsDriverMissing,
  graphicsVendorFileMissing,
  softwareRendering,
  contextOnOtherGpu,
  interopFailed,
  graphicsLoaderMissing,
  noDisplay,
  interopWrongOs,
  // Frameworks and runtimes. What calls for another build comes before what mends this one.
  cudaLibraryCorrupt,
  frameworkCpuBuild,
  jetsonGenericWheel,
  gpuOlderThanBinary,
  driverTooOldForRuntime,
  processRuntimeTooNew,
  gpuNewerThanBinary,
  ptxNewerThanDriver,
  codeNewerThanDriver,
  frameworkLibraryDamaged,
  onnxruntimeCpuOverwritesGpu,
  mixedCudaWheels,
  cudaLibraryMissing,
  systemToolkitShadowsWheel,
  cudnnVersionClash,
  libraryOlderThanRequired,
  cudnnDropsGpu,
  // Any package. Each gets the first of these causes that applies.
  packageFilesOverwritten,
  packageLibraryDamaged,
  packageCpuBuild,
  packageCudaMismatch,
  extensionFrameworkMismatch,
  packageLibraryMissing,
  libraryLacksSymbol,
  packageLacksGpuCode,
  packageVersionConflict,
  ptxJitForced,
  variableRefused,
  variableDisablesGpu,
  xlaLibdeviceMissing,
  processorLacksAvx,
  frameworkImportFailed,
  programCannotUseGpu,
  // What compiles at first use.
  buildToolMissing,
  ptxasMismatch,
  nvccMismatch,
  nvccNewerThanDriver,
  cudaHomeWrong,
  hostCompilerTooNew,
  hostCompilerUnfit,
  glibcTooNewForNvcc,
  archListMissesGpu,
  projectArchUnsupported,
  nvrtcPredatesGpu,
  runtimeFailed,
  cudnnOffLoaderPath,
  // What lies in wait for some programs, though CUDA works.
  deviceIndexMismatch,
  imageRequiresNewerCuda,
  shmTooSmall,
  peerCopiesAtRisk,
  libcudaNotLinkable,
  containerToolkitMissing,
] as const;

declare module '../../snapshot/finding' {
  interface KnownRules {
    id: (typeof order)[number]['id'];
  }
}

/** This does not compile if a rule's `dependsOn` has a word that is no rule's id and no failure. */
export const rules: readonly Rule<FindingId, FindingId | Failing | 'gpu-error' | 'package'>[] = order;
