import type { Answer } from '../../cli/answer';
import { type CommonOptions, isReplay } from '../../cli/options';
import { answerListing, type Listing } from '../../inspection/listing';
import { withOnly } from '../../inspection/run-workloads';
import { obtainSnapshot } from '../../inspection/source';
import { checkWrappedUsage, observedAnswer, runObserved } from '../../inspection/wrapped-program';
import { note } from '../../render/blocks';
import { InputError } from '../../snapshot/input-error';
import { field, known, wasCollected } from '../../snapshot/reading';
import { ownPoolsView } from './own-view';
import { observedPoolsView } from './program-view';

const ownPools: Listing = {
  command: 'pools',
  plan: { nvml: [], driver: 'devices', systemMemory: true, launchCheck: true, launchExtras: { pool: true } },
  needsOneOf: ['driver'],
  topics: ['driver', 'launch'],
  loadView: async () => ownPoolsView,
};

async function showOwnPools(options: CommonOptions): Promise<Answer> {
  if (options.passive) throw new InputError('trying a pool needs a context, which --passive forbids');
  const snapshot = withOnly(await obtainSnapshot(ownPools.plan, options), [], { pool: true });
  const answer = await answerListing(ownPools, snapshot, options);
  const isEachTried = known(field(snapshot.ladder, 'devices'))?.every(({ pool }) => wasCollected(pool));
  const isUntried = answer.status === 'ok' && !isEachTried;
  const why =
    isUntried && isReplay(options)
      ? [note('The pool check is missing from the snapshot. "report" saves it, unless given --passive.')]
      : [];
  return { ...answer, status: isUntried ? 'unknown' : answer.status, blocks: [...answer.blocks, ...why] };
}

export async function runPools(options: CommonOptions, program: string[]): Promise<Answer> {
  if (program.length === 0) return showOwnPools(options);
  checkWrappedUsage('pools', program, options);
  const observation = await runObserved(program, options, { watchesMemory: true });
  return observedAnswer('pools', observation, observedPoolsView(observation, options.verbose), options);
}
