import { known } from '../../../snapshot/reading';
import { withVersion } from '../../evidence';
import { isGone } from '../../facts/process';
import { restart } from '../../process-fixes';
import { rule } from '../../rule';

export const processLibraryReplaced = rule({
  id: 'process-library-replaced',
  severity: 'warning',
  step: 'driver-library',
  topic: 'process',
  about: {
    meaning: 'The process that --pid names uses a library that is no longer on disk. What it loads next may not fit.',
    causes: ['The driver or a package was upgraded while it ran.'],
    actions: ["Restart the process. After a driver's upgrade, reload the kernel module or reboot first."],
  },
  detect({ snapshot: { system } }) {
    const gone = system.process?.copies.filter(isGone) ?? [];
    if (!system.process || gone.length === 0) return undefined;
    const module = known(system.process.kernelModuleVersion);
    const driver = gone.find(({ name, kind }) => name === 'libcuda' && kind === 'driver');
    const version = known(driver?.version);
    const isMismatch = module && version && module !== version;
    // Loaded again, the upgraded libcuda would meet the old module.
    const needsModule = driver && !isMismatch ? [{ text: 'If the driver was upgraded, save the work and reboot' }] : [];
    return {
      title: `Process ${system.process.pid} uses libraries that are no longer on disk`,
      severity: isMismatch ? 'error' : 'warning',
      step: driver ? 'driver-library' : 'runtime',
      evidence: [
        ...gone.map((copy) => `${withVersion(copy)} was ${copy.state}`),
        ...(isMismatch ? [`The kernel module is now ${module}, which does not work with that libcuda`] : []),
      ],
      fix: [...needsModule, restart(system.process)],
    };
  },
});
