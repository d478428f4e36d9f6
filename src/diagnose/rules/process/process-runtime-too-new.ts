import { known } from '../../../snapshot/reading';
import { compareVersions, releaseOf } from '../../../snapshot/version';
import { isBelowFloor } from '../../compatibility';
import { withVersion } from '../../evidence';
import { loadedCopiesOf, untriedLibcuda } from '../../facts/process';
import { restart } from '../../process-fixes';
import { rule } from '../../rule';
import {
  describeDriver,
  isBeyondDriver,
  orUpgradeDriver,
  trustedDriverCuda,
} from '../frameworks/support/gpus-and-driver';

const advice = "Use a build for the driver's major release of CUDA";

export const processRuntimeTooNew = rule({
  id: 'process-runtime-too-new',
  severity: 'error',
  step: 'runtime',
  topic: 'process',
  dependsOn: ['driver-too-old-for-runtime'],
  about: {
    meaning: 'The process that --pid names has loaded a libcudart that its driver is too old for.',
    causes: ['The program brings its own, as through an RPATH.'],
    actions: [`${advice}, or upgrade the driver.`],
  },
  detect(machine) {
    const { system } = machine.snapshot;
    if (!system.process) return undefined;
    const wasAsked = trustedDriverCuda(machine) !== undefined && !untriedLibcuda(machine);
    const [libcuda] = loadedCopiesOf(machine, 'libcuda');
    const number = known(libcuda?.version) ?? known(system.process.kernelModuleVersion) ?? '0';
    const tooNew = loadedCopiesOf(machine, 'libcudart').flatMap((copy) => {
      const version = known(copy.version);
      const isTooNew = version && (wasAsked ? isBeyondDriver(machine, version) : isBelowFloor(number, version));
      return isTooNew ? { copy, cuda: releaseOf(version) } : [];
    });
    const newest = tooNew
      .map(({ cuda }) => cuda)
      .sort(compareVersions)
      .at(-1);
    if (!newest) return undefined;
    const unlessCompat = libcuda ? '' : ', unless it goes on to load a cuda-compat libcuda';
    return {
      title: `The driver is too old for the CUDA ${newest} runtime of process ${system.process.pid}`,
      evidence: [
        wasAsked ? describeDriver(machine) : `Its driver is ${number}${unlessCompat}`,
        ...tooNew.map(({ copy }) => `It has loaded ${withVersion(copy)}`),
      ],
      fix: [{ text: advice }, ...orUpgradeDriver(machine, newest), restart(system.process)],
      follows: ['driver-too-old-for-runtime'],
    };
  },
});
