import { culpritOf, describeXids, lookUp, ownXids } from '../../facts/kernel-log';
import { rule } from '../../rule';

export const xidProgramFaults = rule({
  id: 'xid-program-faults',
  severity: 'info',
  step: 'hardware',
  topic: 'hardware',
  about: {
    meaning: "The kernel log has Xid events of the kind that a program's own bug causes. The GPU is most likely well.",
    causes: ['A kernel went out of bounds, failed an assertion or hung.'],
    actions: [
      'Run that program under "cuda-inspect run", which names the launches that can be at fault.',
      'Suspect the GPU only if different programs fail on it alone.',
    ],
  },
  detect(machine) {
    const events = ownXids(machine).filter((event) => culpritOf(event) === 'program');
    const [newest] = events;
    if (!newest) return undefined;
    return {
      title: `A program has faulted on a GPU: Xid ${newest.code}`,
      ...describeXids(events),
      fix: [lookUp(newest)],
    };
  },
});
