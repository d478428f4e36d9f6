import { hostFact } from '../../../machine';
import { compareVersions, releaseOf } from '../../../snapshot/version';
import { archOfCapability } from '../../gpu-code';
import { rule } from '../../rule';
import {
  describeDriver,
  isBeyondDriver,
  orUpgradeDriver,
  targetsOf,
  trustedDriverCuda,
} from '../frameworks/support/gpus-and-driver';
import { isUsedDirectly, preferredNvcc } from './builders';

export const nvccNewerThanDriver = rule({
  id: 'nvcc-newer-than-driver',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  dependsOn: ['nvcc-mismatch'],
  about: {
    meaning:
      'nvcc is from a newer minor release of CUDA than the driver. Its machine code runs, but its PTX does not: a program that was not built for this very GPU returns 222, "unsupported toolchain". It is reported only where no Python package uses the GPU.',
    causes: ['The toolkit was upgraded, and the driver was not.'],
    actions: ["Give nvcc this GPU's architecture with -arch, or upgrade the driver."],
  },
  detect(machine, explained) {
    const [nvcc, driverCuda] = [preferredNvcc(machine), trustedDriverCuda(machine)];
    if (!nvcc || !driverCuda || !isUsedDirectly(machine, nvcc.path) || explained.has('nvcc-mismatch')) return undefined;
    const release = releaseOf(nvcc.version);
    if (compareVersions(release, driverCuda) <= 0 || isBeyondDriver(machine, release)) return undefined;
    // Without -arch, nvcc makes machine code for one old GPU alone.
    const byDefault = compareVersions(release, '13.0') >= 0 ? 'sm_75' : 'sm_52';
    const arch = targetsOf(machine)
      .map(({ capability }) => archOfCapability(capability))
      .find((each) => each !== byDefault);
    if (!arch) return undefined;
    return {
      title: `The driver cannot compile the PTX of this nvcc (${release})`,
      // An image brings its nvcc whether or not anything is compiled in it.
      severity: hostFact(machine, 'container') ? 'info' : 'warning',
      evidence: [
        `${nvcc.nvcc} is CUDA ${nvcc.version}`,
        describeDriver(machine),
        `Without -arch=${arch}, what it builds needs that PTX on this GPU`,
      ],
      fix: [{ text: `Compile with -arch=${arch}` }, ...orUpgradeDriver(machine, release)],
    };
  },
});
