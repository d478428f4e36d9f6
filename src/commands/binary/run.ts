import { type Answer, isYes, type Status } from '../../cli/answer';
import { shapeOf } from '../../cli/formats';
import { type CommonOptions, formatOf, isReplay } from '../../cli/options';
import { withinDeadline, withTimeToAnswer } from '../../collect/io/within-deadline';
import { answerListing, type Listing } from '../../inspection/listing';
import { obtainSnapshot } from '../../inspection/source';
import { paragraph } from '../../render/blocks';
import type { Subject } from '../../render/view';
import { InputError } from '../../snapshot/input-error';
import { field, isKnown } from '../../snapshot/reading';
import { candidateOf, type Judgement, judge } from './judgement';
import { scanBinaries } from './scan';
import { binaryView } from './view';

type Options = CommonOptions & { arch?: string[] };

const plan: Listing['plan'] = { nvml: [], driver: 'devices' };

function statusOf(judgements: Judgement[], isWhole: boolean): Status {
  const verdicts = judgements.map(({ verdict }) => verdict);
  if (verdicts.some((verdict) => isKnown(verdict) && ['partly', 'no'].includes(verdict.runs))) return 'unmet';
  return isWhole && verdicts.every(isKnown) ? 'ok' : 'unknown';
}

/** Adds what depends on the verdict. Only the formats for CI end on a sentence, which would repeat the table. */
function completed(answer: Answer, judgements: Judgement[], options: Options): Answer {
  // A list of targets alone says nothing of whether the file runs.
  const ok = answer.ok && judgements.length === 0 ? null : answer.ok;
  const broken = answer.status === 'broken' ? [paragraph('CUDA is broken on this machine.')] : [];
  const closing = shapeOf(formatOf(options)) === 'checks' ? [...(answer.closing ?? []), ...broken] : [];
  return { ...answer, data: { ok, ...answer.data }, closing };
}

export async function runBinary(options: Options, path: string): Promise<Answer> {
  if (options.arch && options.device) throw new InputError('--arch and --device both choose the GPUs: give one');
  // The time is checked at each read, since a timer cannot fire while reads follow one another.
  const contents = await scanBinaries(path, () => process.uptime() > options.timeout);

  // Past the deadline a probe would be killed at once, and a sound driver would seem to hang.
  const named = options.arch?.map((capability) => ({ capability }));
  if (!contents.isWhole || (named && !isReplay(options))) {
    const judgeAll = () => (named ?? []).map((candidate) => judge(contents, candidate));
    // What was read by the deadline is still listed, and takes no judging.
    const judgements = contents.isWhole
      ? withinDeadline(withTimeToAnswer(options.timeout), `judging ${path}`, judgeAll)
      : judgeAll();
    const status = statusOf(judgements, contents.isWhole);
    const view = binaryView(path, contents, judgements);
    return completed({ ...view, command: 'binary', status, findings: [], ok: status === 'ok' }, judgements, options);
  }

  const snapshot = await obtainSnapshot(plan, options);
  const driverCuda = field(snapshot.driver, 'cudaVersion');
  let judgements: Judgement[] = [];
  const view = ({ gpus }: Subject) => {
    judgements = (named ?? gpus.map(candidateOf)).map((candidate) => judge(contents, candidate, driverCuda));
    return binaryView(path, contents, judgements);
  };
  const listing: Listing = {
    command: 'binary',
    plan,
    needsOneOf: ['nvml', 'driver'],
    topics: ['driver'],
    loadView: async () => view,
  };
  const answer = await answerListing(listing, snapshot, options);
  const status = statusOf(judgements, true);
  const overall = answer.status === 'broken' || status === 'ok' ? answer.status : status;
  return completed({ ...answer, status: overall, ok: status === 'ok' && isYes(answer) }, judgements, options);
}
