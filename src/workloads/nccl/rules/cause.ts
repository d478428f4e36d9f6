import { known } from '../../../snapshot/reading';
import type { NcclSection, RankLog } from '../../../snapshot/schema';
import { describeFailures, failuresOf, isFault, nameStage, type RankFailure } from '../failures';
import { warningsOf } from './nccl-rule';

/** Why a job stopped. When one rank fails the others fail or hang too, so only the first of these kinds is told. */
export interface Cause {
  kind: 'absent' | 'library' | 'died' | 'logged' | 'hang' | 'refused';
  /** The ranks that are to blame. */
  ranks: number[];
  failures: RankFailure[];
  clue: RankLog['clue'];
  evidence: string[];
}

const remoteError = 6;

export function causeOf(section: NcclSection): Cause | undefined {
  const faults = failuresOf(section).filter(isFault);
  if (faults.length === 0) return undefined;
  const withReason = (...reasons: string[]) => faults.filter(({ reason }) => reasons.includes(reason.unavailable));
  const clues = section.ranks.map(({ log }) => known(log)?.clue ?? null);
  const cause = (kind: Cause['kind'], failures: RankFailure[], clue: Cause['clue'] = null): Cause => {
    const speakers = clue ? [...clues.keys()].filter((rank) => clues[rank]?.name === clue.name) : undefined;
    const ranks = (kind === 'logged' && speakers) || failures.map(({ rank }) => rank);
    const logged = warningsOf(section, speakers ?? ranks);
    const evidence = [`The stage was ${nameStage(section)}`, ...describeFailures(section, failures), ...logged];
    return { kind, ranks, failures, clue, evidence };
  };

  if (withReason('not-found').length > 0) return cause('absent', withReason('not-found'));
  if (withReason('library-missing', 'symbol-missing').length > 0 && section.stop?.stage === 'library')
    return cause('library', withReason('library-missing', 'symbol-missing'));
  // A rank that has failed is ended at once, and the others then cannot connect to it.
  const causes = clues.filter((clue) => clue?.isCause);
  const ownCause = causes.find((clue) => clue?.name !== 'nccl-cannot-connect');
  const died = withReason('crashed');
  // A full /dev/shm shows as SIGBUS, after NCCL has warned of it.
  if (died.length > 0 && !died.some(({ rank }) => ownCause && clues[rank] === ownCause)) return cause('died', died);
  const refused = faults.filter(({ reason }) => reason.unavailable !== 'timed-out');
  const first = refused.filter(({ reason }) => reason.status !== remoteError);
  const failedAlone = first.some(({ rank }) => !clues[rank]?.isCause);
  const logged = ownCause ?? (failedAlone ? undefined : causes[0]);
  if (logged) return cause('logged', first.length > 0 ? first : faults, logged);
  if (refused.length === 0) return cause('hang', faults, clues.find(Boolean));
  const blamed = first.length > 0 ? first : refused;
  return cause('refused', blamed, clues[blamed[0]?.rank ?? 0]);
}
