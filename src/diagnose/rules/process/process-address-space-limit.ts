import { formatBytes } from '../../../snapshot/bytes';
import { known } from '../../../snapshot/reading';
import { platformFact } from '../../facts/host';
import { restart } from '../../process-fixes';
import { rule } from '../../rule';
import { knownTooLowBytes } from '../permissions/address-space-limit';

const advice = 'Lift the limit in what starts it: "ulimit -v", LimitAS= in systemd, or the job\'s request';

export const processAddressSpaceLimit = rule({
  id: 'process-address-space-limit',
  severity: 'error',
  step: 'cuda-init',
  topic: 'process',
  about: {
    meaning: 'The process that --pid names may not reserve as many addresses as CUDA needs.',
    causes: ['Its virtual memory is limited.'],
    actions: [`${advice}.`],
  },
  detect(machine) {
    const { process } = machine.snapshot.system;
    const bytes = known(process?.addressSpaceLimit)?.softBytes ?? Infinity;
    // A limit that the probes had too was tried.
    const wasTried = bytes === platformFact(machine, 'addressSpaceLimit')?.softBytes;
    if (!process || bytes > knownTooLowBytes || wasTried) return undefined;
    return {
      title: `Process ${process.pid} has too little virtual memory for CUDA`,
      evidence: [`Its ulimit -v is ${formatBytes(bytes)}; CUDA has failed under ${formatBytes(knownTooLowBytes)}`],
      fix: [{ text: advice }, restart(process)],
    };
  },
});
