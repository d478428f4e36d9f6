import { formatBytes } from '../../snapshot/bytes';
import { collectives } from '../../snapshot/collectives';
import { known, mapReading } from '../../snapshot/reading';
import type { NcclSection } from '../../snapshot/schema';
import type { Compared, Workload } from '../workload';
import { failuresOf, isFault, isLibraryAbsent } from './failures';
import { largestBandwidth, largestRun, layoutOf, routesOf } from './figures';
import { demandsOf, type NcclRequest } from './request';

/** An empty list says that not every GPU was tried. */
function compared(section: NcclSection): string | Compared[] {
  const { ranks, runs, stop, leftOut } = section;
  const faults = failuresOf(section).filter(isFault);
  if (faults.some(isLibraryAbsent)) return 'no libnccl';
  if (runs.some(({ wrong }) => wrong.length > 0)) return 'fails: wrong data';
  if (stop && faults.length > 0) return `fails at ${stop.stage}`;
  if (stop || ranks.length === 0 || leftOut.length > 0) return [];
  const routes = routesOf(ranks).sort();
  return routes.length > 0 ? `pass, via ${routes.join(', ')}` : 'pass';
}

/** Only the rates of a whole machine's links can be held against another's, and only at the same size. */
function rates(section: NcclSection | undefined): [string, number][] {
  if (!section || section.stop || section.leftOut.length > 0 || !layoutOf(section.ranks).provesLinks) return [];
  return collectives.flatMap((collective): [string, number][] => {
    const rate = largestBandwidth(section, collective);
    const size = formatBytes(largestRun(section, collective)?.bytes ?? 0);
    return rate === undefined ? [] : [[`${collective} of ${size} on ${section.ranks.length} ranks`, rate]];
  });
}

export const nccl = (request: NcclRequest): Workload<'nccl'> => ({
  section: 'nccl',
  plan: { python: true, libraries: 'all' },
  run: async (run) => (await import('./run')).runRanks(run, request),
  askedPart: (snapshot) => mapReading(snapshot.nccl, (section) => ({ ...section, ...demandsOf(request) })),
  stageOutcomes(snapshot) {
    const section = known(snapshot.nccl);
    const failures = section ? failuresOf(section) : [];
    // One rank's fault accounts for the others running out of time.
    return failures.some(isFault) ? [] : failures.map(({ reason }) => reason);
  },
  report: { title: 'NCCL', load: async () => (await import('./view')).reportedNccl },
  diff: {
    id: 'nccl',
    title: 'NCCL',
    read: ({ snapshot }) => mapReading(snapshot.nccl, compared),
    rates: { title: 'NCCL bus bandwidth', unit: 'GB/s', read: ({ snapshot }) => rates(known(snapshot.nccl)) },
  },
});
