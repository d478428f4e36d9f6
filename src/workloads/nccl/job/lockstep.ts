import * as v from 'valibot';
import type { RunStage } from '../../../collect/stages';
import type { NcclStage } from '../../../snapshot/collectives';
import { isUnavailable, type Known, type Reading, type Unavailable, unavailable } from '../../../snapshot/reading';
import type { NcclSection } from '../../../snapshot/schema';
import { reading } from '../../../snapshot/schema/reading';
import type { Candidate } from '../../workload';
import type * as stages from '../probe';
import type { LogFiles } from './log-files';
import type { Meeting } from './meeting';

/** A rank that this process runs, in a probe of its own. */
export interface OwnRank {
  rank: number;
  /** Under a launcher a rank without a GPU still comes to the meeting, to say so. */
  device: Candidate | undefined;
  stage: RunStage<typeof stages>;
}

type Work<T> = (own: OwnRank) => Reading<T> | Promise<Reading<T>>;

const stopped = unavailable('not-collected', 'stopped when another rank failed');
const garbled = unavailable('failed', 'its answer could not be read');

export const areAllKnown = <R>(outcomes: R[]): outcomes is Known<R>[] => !outcomes.some(isUnavailable);

/** Takes all ranks through one stage at a time, and notes the first stage at which any of them fails. */
export class Lockstep {
  stop: NcclSection['stop'] = null;

  constructor(
    private readonly meeting: Meeting,
    private readonly ownRanks: OwnRank[],
    readonly logs: LogFiles,
    private readonly timeoutSeconds: number,
    private readonly showProgress: (text: string) => void,
  ) {}

  /** Gives every rank's outcome of the work. Those of other processes come from outside, so each is checked. */
  async share<T>(schema: v.GenericSchema<unknown, T>, work: Work<T>, seconds: number): Promise<Reading<T>[]> {
    const outcomes = await this.meeting.exchange(
      this.ownRanks.map(async (own) => work(own)),
      seconds,
    );
    return outcomes.map((outcome) => {
      const parsed = v.safeParse(reading(schema), outcome);
      return outcome === null ? stopped : parsed.success ? parsed.output : garbled;
    });
  }

  async step<T>(stage: NcclStage, schema: v.GenericSchema<unknown, T>, work: Work<T>, bytes: number | null = null) {
    this.showProgress(`NCCL: ${stage}`);
    for (const { rank } of this.ownRanks) this.logs.markStage(rank);
    const outcomes = await this.share(schema, work, this.timeoutSeconds);
    const failures = outcomes.flatMap((reason, rank): { rank: number; reason: Unavailable }[] =>
      isUnavailable(reason) && reason !== stopped ? [{ rank, reason }] : [],
    );
    if (!areAllKnown(outcomes)) this.stop = { stage, bytes, failures };
    return outcomes;
  }
}
