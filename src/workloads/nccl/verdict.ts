import { plural } from '../../diagnose/evidence';
import type { UsableDevice } from '../../machine/cuda-devices';
import { formatBytes } from '../../snapshot/bytes';
import { collectives } from '../../snapshot/collectives';
import { isKnown, known, type Reading } from '../../snapshot/reading';
import type { NcclSection } from '../../snapshot/schema';
import { failuresOf, isFault, isLibraryAbsent, nameRanks, nameStage } from './failures';
import { largestBandwidth, largestRun, layoutOf } from './figures';

export interface NcclVerdict {
  ok: boolean;
  /** False where it is no yes only because something could not be tried. */
  decided: boolean;
  summary: string;
}

const no = (summary: string): NcclVerdict => ({ ok: false, decided: true, summary });
const undecided = (summary: string): NcclVerdict => ({ ok: false, decided: false, summary });

/** The all-reduce's bus bandwidth, if it is below what was asked for. */
export function shortfallOf(section: NcclSection): number | undefined {
  const rate = section.stop ? undefined : largestBandwidth(section, 'all-reduce');
  return rate !== undefined && rate < (section.leastGigabytesPerSecond ?? 0) ? rate : undefined;
}

function whatItCovers({ ranks }: NcclSection): string {
  const { provesLinks, nodeCount, gpuCount } = layoutOf(ranks);
  if (provesLinks) return `NCCL gives right results between ${gpuCount} GPUs on ${plural(nodeCount, 'node')}`;
  return ranks.length === 1
    ? 'NCCL gives right results on one rank, which proves nothing about links'
    : `NCCL gives right results on ${ranks.length} ranks that share ${plural(gpuCount, 'GPU')}, which proves nothing about links between GPUs`;
}

function whyItStopped(section: NcclSection): NcclVerdict {
  const failures = failuresOf(section);
  const [faults, [first]] = [failures.filter(isFault), failures];
  if (faults.length === section.ranks.length && faults.every(isLibraryAbsent)) return no('there is no libnccl to test');
  const where = `the test stopped at the stage ${nameStage(section)}`;
  if (faults.length > 0) return no(`${where}, on ${nameRanks(faults.map(({ rank }) => rank))}`);
  return undecided(first ? `${where}, on rank ${first.rank}: ${first.reason.detail}` : where);
}

/** `due` are the devices that must each have had a rank. A saved run may have had fewer. */
export function ncclVerdict(section: Reading<NcclSection>, due: UsableDevice[] = []): NcclVerdict {
  if (!isKnown(section)) return undecided(`NCCL was not tried: ${section.detail}`);
  const { ranks, runs, stop, leftOut, cutToBytes, leastGigabytesPerSecond: least } = section;
  const untried = leftOut.map(
    ({ index, reason }) => `CUDA ${index} was left out${isKnown(reason) ? '' : `: ${reason.detail}`}`,
  );
  if (ranks.length === 0)
    return untried[0] ? undecided(`no rank was started; ${untried[0]}`) : no('there is no GPU to try NCCL on');
  const wrong = runs.find(({ wrong }) => wrong.length > 0);
  if (wrong) return no(`${wrong.collective} gave wrong data`);
  if (stop) return whyItStopped(section);
  const missing = collectives.find((collective) => !largestRun(section, collective));
  if (missing) return undecided(`${missing} was not tried`);

  const lacksLog = ranks.some(({ log }) => !isKnown(log));
  const covered = [
    whatItCovers(section),
    ...(lacksLog ? ["for want of NCCL's log, its route was not judged"] : []),
    ...(cutToBytes ? [`for want of free memory, the largest size was ${formatBytes(cutToBytes)}`] : []),
  ].join('; ');
  const shortfall = shortfallOf(section);
  // A small size is slow on the best of links.
  if (shortfall !== undefined)
    return (cutToBytes ? undecided : no)(`${covered}; all-reduce reaches ${shortfall} GB/s, below ${least}`);
  const named = [...ranks.map(({ place }) => known(place)?.cudaIndex), ...leftOut.map(({ index }) => index)];
  for (const { cuda } of due) if (!named.includes(cuda.index)) untried.push(`CUDA ${cuda.index} had no rank`);
  if (untried.length > 0) return undecided([covered, ...untried].join('; '));
  if (least !== null && !layoutOf(ranks).provesLinks) return undecided(`${covered}, so --min-bandwidth cannot be met`);
  return { ok: true, decided: true, summary: covered };
}
