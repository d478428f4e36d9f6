import { DriverStatus } from '../../../cuda/tables/status';
import { hasSignOfGpu, launchFailures, type Machine } from '../../../machine';
import { known } from '../../../snapshot/reading';
import type { CodeTarget, GpuCode } from '../../../snapshot/schema/gpu-code';
import { withVariable } from '../../fixes';
import { verdictFor } from '../../gpu-code';
import { type Detection, rule } from '../../rule';
import { cudaBuildsOf, titleOf } from '../frameworks/support/builds';
import { targetsOf, trustedDriverCuda } from '../frameworks/support/gpus-and-driver';
import { packagesOf } from '../packages/support/package-rule';

/** The newer name overrides the older one. The driver takes only 1 for a yes: `true` and 2 change nothing. */
function switchedOn(machine: Machine, names: string[]): string | undefined {
  const name = names.find((each) => machine.env[each] !== undefined);
  return name && hasSignOfGpu(machine) && machine.env[name]?.trim() === '1' ? name : undefined;
}

/** Whether most of the modules that load on a GPU here would not, if the driver took only one kind of code. */
function needsMoreThan(machine: Machine, kind: CodeTarget['kind'], code: GpuCode | undefined): boolean {
  if (!code?.modules.length) return false;
  const modules = code.modules.map((group) => ({
    ...group,
    targets: group.targets.filter((target) => target.kind === kind),
  }));
  return targetsOf(machine).some(({ capability }) => {
    const loading = (each: GpuCode) => {
      const { native, jit } = verdictFor(each, capability, trustedDriverCuda(machine)).modules;
      return native + jit;
    };
    return loading({ modules }) * 2 < loading(code);
  });
}

function describeSwitch(machine: Machine, variable: string, kept: CodeTarget['kind'], remark: string): Detection {
  const frameworks = cudaBuildsOf(machine).filter(({ gpuCode }) => needsMoreThan(machine, kept, known(gpuCode)));
  const others = packagesOf(machine).filter(({ code }) => needsMoreThan(machine, kept, known(code?.gpuCode[0])));
  const stopped = [...frameworks, ...others];
  const [first] = stopped;
  const [ignored, lacked] = kept === 'ptx' ? ['machine code', 'PTX'] : ['PTX', 'machine code'];
  return {
    title: first
      ? `${variable} leaves ${titleOf(first)} without kernels`
      : `${variable} makes the driver ignore ${ignored}`,
    severity: frameworks.length > 0 ? 'error' : first ? 'warning' : 'info',
    packages: stopped.map(({ name }) => name),
    evidence: [
      `With ${variable}=1 the driver loads only ${lacked}`,
      ...(first ? stopped.map((each) => `${titleOf(each)} has no ${lacked} that runs on this GPU`) : [remark]),
    ],
    fix: [{ text: `Unset ${variable}`, ...withVariable(machine, variable, undefined) }],
  };
}

export const ptxJitForced = rule({
  id: 'ptx-jit-forced',
  severity: 'error',
  step: 'python',
  topic: 'python',
  about: {
    meaning:
      'CUDA_FORCE_PTX_JIT or CUDA_FORCE_JIT makes the driver ignore machine code, so a build without PTX for this GPU has no kernel image. It is a note where no such build is seen.',
    causes: ['The variable is left over from a test of forward compatibility.'],
    actions: ['Unset it.'],
  },
  detect(machine) {
    const variable = switchedOn(machine, ['CUDA_FORCE_PTX_JIT', 'CUDA_FORCE_JIT']);
    const remark = 'Programs start slowly, and those without PTX for this GPU fail';
    return variable ? describeSwitch(machine, variable, 'ptx', remark) : undefined;
  },
});

export const ptxJitDisabled = rule({
  id: 'ptx-jit-disabled',
  severity: 'info',
  step: 'kernel',
  topic: 'launch',
  about: {
    meaning:
      'CUDA_DISABLE_PTX_JIT or CUDA_DISABLE_JIT keeps the driver from compiling PTX. Programs with machine code for this GPU are not affected. It is an error where a framework has none.',
    causes: ['The variable was set to find code that is not built for this GPU.'],
    actions: ['Unset it, if a program fails with status 223.'],
  },
  detect(machine) {
    const variable = switchedOn(machine, ['CUDA_DISABLE_PTX_JIT', 'CUDA_DISABLE_JIT']);
    if (!variable) return undefined;
    // Only in a snapshot of an earlier release did the launch check run with the variable.
    const wasRefused = launchFailures(machine).some(
      ({ failure }) => failure.status === DriverStatus.JitCompilationDisabled,
    );
    const check = `The launch check is PTX, and ${wasRefused ? 'could not run' : 'is made without the variable'}`;
    const found = describeSwitch(machine, variable, 'sass', `Programs that are built for this GPU run. ${check}`);
    return { ...found, step: found.packages?.length ? 'python' : 'kernel', explains: wasRefused ? ['launch'] : [] };
  },
});
