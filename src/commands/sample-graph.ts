import { withDumpPrefix } from '../collect/dump-folder';
import { readGraphs } from '../collect/graph-files';
import type { Plan } from '../collect/plan';
import { keepDraft } from '../collect/save';
import { InputError } from '../snapshot/input-error';
import { field, known, notCollected, wasCollected } from '../snapshot/reading';
import { sampleView } from '../views/dump';
import { ExitCode } from './answer';
import { answerListing, type Listing } from './listing';
import type { CommonOptions } from './options';
import { print } from './output';
import { isReplay, obtainSnapshot } from './source';
import { exitCodeOf } from './verdict';

/** `graph dump` with no program. With no GPU it has saved nothing, so unlike a listing it exits 1. */
export async function dumpSampleGraph(options: CommonOptions & { output: string }): Promise<number> {
  if (isReplay(options)) throw new InputError('a sample graph is built on this machine, not in a snapshot');
  if (options.passive) throw new InputError('a sample graph needs a context, which --passive forbids');
  return withDumpPrefix(options.output, async (prefix) => {
    const file = `${prefix}-sample-${process.pid}.dot`;
    const draft = `${file}.part`;
    const exercises = { sampleGraphFile: draft };
    const plan: Plan = { nvml: [], driver: 'devices', systemMemory: true, ladder: true, exercises };
    const snapshot = await obtainSnapshot(plan, options);
    const climbs = known(field(snapshot.ladder, 'devices')) ?? [];
    const outcome = climbs.map(({ sampleGraph }) => sampleGraph).find(wasCollected) ?? notCollected;
    keepDraft(draft, outcome === true ? file : undefined);

    const entries = outcome === true ? await readGraphs([file]) : [];
    const listing: Listing = {
      command: 'graph dump',
      plan,
      needsOneOf: ['driver'],
      topics: ['driver', 'launch'],
      loadView: async () => () => sampleView(entries, outcome, process.pid, options.verbose),
    };
    const answer = await answerListing(listing, snapshot, options);
    await print(answer.status === 'ok' && outcome !== true ? { ...answer, status: 'unknown' } : answer, options);
    return outcome === true ? exitCodeOf(answer.findings) : ExitCode.No;
  });
}
