import { selectedCopy } from '../../../machine';
import { withVersion } from '../../evidence';
import { isGone, untriedLibcuda } from '../../facts/process';
import { rule } from '../../rule';
import { commandLine } from '../../shell';

export const processLoadedOtherDriver = rule({
  id: 'process-loaded-other-driver',
  severity: 'warning',
  step: 'driver-library',
  topic: 'process',
  about: {
    meaning: 'The process that --pid names has another libcuda than its variables lead to.',
    causes: ['It has an RPATH, or opened the file by its path.', 'A link or the loader cache has changed since.'],
    actions: ['Try that file with --libcuda, as the user of the process.'],
  },
  detect(machine) {
    const loaded = untriedLibcuda(machine);
    if (!loaded || isGone(loaded)) return undefined;
    const tried = selectedCopy(machine, 'libcuda');
    return {
      title: 'The process has loaded a libcuda that was not tried',
      evidence: [`It has ${withVersion(loaded)}`, `Its variables lead to ${tried ? withVersion(tried) : 'none'}`],
      fix: [
        {
          text: "Try that file as the process's user, since this runs its code",
          command: commandLine('linux', ['cuda-inspect', 'doctor', '--libcuda', loaded.path]),
        },
      ],
    };
  },
});
