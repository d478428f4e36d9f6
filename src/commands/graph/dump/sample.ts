import type { Answer } from '../../../cli/answer';
import { type CommonOptions, isReplay } from '../../../cli/options';
import { withDumpPrefix } from '../../../collect/io/dump-folder';
import type { Plan } from '../../../collect/plan';
import { answerListing, type Listing } from '../../../inspection/listing';
import { obtainSnapshot } from '../../../inspection/source';
import { InputError } from '../../../snapshot/input-error';
import { field, known, notCollected, wasCollected } from '../../../snapshot/reading';
import { readGraphs } from '../read-files';
import { DumpDraft } from './draft';
import { sampleView } from './view';

async function runSample(plan: Plan, draft: DumpDraft, options: CommonOptions) {
  const snapshot = await obtainSnapshot(plan, options);
  const checks = known(field(snapshot.ladder, 'devices')) ?? [];
  const outcome = checks.map(({ sampleGraph }) => sampleGraph).find(wasCollected) ?? notCollected;
  return { snapshot, outcome, files: outcome === true ? [draft.keep()] : [] };
}

/** `graph dump` with no program. With no GPU it has saved nothing, so unlike a listing it answers no. */
export async function dumpSampleGraph(options: CommonOptions & { output: string }): Promise<Answer> {
  if (isReplay(options)) throw new InputError('a sample graph is built on this machine, not in a snapshot');
  if (options.passive) throw new InputError('a sample graph needs a context, which --passive forbids');
  return withDumpPrefix(options.output, async (prefix) => {
    const draft = new DumpDraft(`${prefix}-sample-${process.pid}`);
    const launchExtras = { sampleGraphFile: draft.path };
    const plan: Plan = { nvml: [], driver: 'devices', systemMemory: true, launchCheck: true, launchExtras };
    const { snapshot, outcome, files } = await runSample(plan, draft, options).finally(() => draft.close());

    const entries = files.length > 0 ? await readGraphs(files) : [];
    const listing: Listing = {
      command: 'graph dump',
      plan,
      needsOneOf: ['driver'],
      topics: ['driver', 'launch'],
      loadView: async () => () => sampleView(entries, outcome, process.pid, options.verbose),
    };
    const answer = await answerListing(listing, snapshot, options);
    if (outcome === true) return answer;
    return { ...answer, status: answer.status === 'ok' ? 'unknown' : answer.status, ok: false };
  });
}
