import { formatBytes } from '../../snapshot/bytes';
import { groupsOf } from '../../snapshot/collections';
import { wasCutShort } from '../../snapshot/fault';
import { isKnown, known, type Unavailable } from '../../snapshot/reading';
import type { NcclSection } from '../../snapshot/schema';

export interface RankFailure {
  rank: number;
  reason: Unavailable;
}

export const failuresOf = ({ stop }: NcclSection): RankFailure[] =>
  (stop?.failures ?? []).flatMap(({ rank, reason }) => (isKnown(reason) ? [] : { rank, reason }));

/** False where the rank was kept from its work, or our own time ran out. */
export const isFault = ({ reason }: RankFailure): boolean =>
  !['busy', 'not-collected'].includes(reason.unavailable) && !wasCutShort(reason);

/** Whether the loader found no file at all, as opposed to one that it could not load. */
export const isLibraryAbsent = ({ reason }: RankFailure): boolean =>
  reason.unavailable === 'library-missing' &&
  /(?:^|shared library )libnccl\.so\.2: (?:cannot open shared object file: )?No such file|only for Linux$/.test(
    reason.detail,
  );

/** `rank 3`, `ranks 0-2, 5`. */
export function nameRanks(ranks: number[]): string {
  const all = new Set(ranks);
  const ranges = [...all]
    .sort((left, right) => left - right)
    .filter((rank) => !all.has(rank - 1))
    .map((first) => {
      let last = first;
      while (all.has(last + 1)) last++;
      return last > first ? `${first}-${last}` : first;
    });
  return `${all.size === 1 ? 'rank' : 'ranks'} ${ranges.join(', ')}`;
}

export function nameStage({ stop }: NcclSection): string {
  return stop ? `${stop.stage}${stop.bytes === null ? '' : ` of ${formatBytes(stop.bytes)}`}` : '';
}

const mostLines = 6;

/** One line for the ranks that say the same. A single rank is named with its GPU, and its host if there are several. */
export function byRank({ ranks, launcher }: NcclSection, texts: [rank: number, text: string][]): string[] {
  const groups = groupsOf(texts.map(([rank, text]) => [text, rank] as const));
  const lines = [...groups].map(([text, members]) => {
    const place = members.length === 1 ? known(ranks[members[0] ?? 0]?.place) : undefined;
    const hostname = launcher && known(place?.hostname);
    const where = place ? ` (CUDA ${place.cudaIndex}${hostname ? ` on ${hostname}` : ''})` : '';
    return `${nameRanks(members).replace('r', 'R')}${where}: ${text}`;
  });
  return lines.length > mostLines ? [...lines.slice(0, mostLines), `and ${lines.length - mostLines} more`] : lines;
}

export const describeFailures = (section: NcclSection, failures: RankFailure[]): string[] =>
  byRank(
    section,
    failures.map(({ rank, reason }) => [rank, reason.detail]),
  );
