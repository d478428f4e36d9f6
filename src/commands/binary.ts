import { Argument, InvalidArgumentError, Option } from 'commander';
import { type Block, paragraph } from '../render/blocks';
import { parseCapability } from '../requirements/values';
import { InputError } from '../snapshot/input-error';
import { field, isKnown, known } from '../snapshot/reading';
import type { Judgement } from '../views/binary';
import type { Subject } from '../views/view';
import { type Answer, ExitCode, type Status } from './answer';
import { type CommandDefinition, listingOptions } from './definition';
import { answerListing, type Listing } from './listing';
import { asArgumentParser, type CommonOptions, formatOf } from './options';
import { print } from './output';
import { isReplay, obtainSnapshot, sourceOf } from './source';
import { exitCodeOf } from './verdict';

type Options = CommonOptions & { arch?: string[] };

const plan: Listing['plan'] = { nvml: [], driver: 'devices' };

function parseArchs(text: string, earlier: string[] = []): string[] {
  const words = text.split(/[,;\s]+/).filter(Boolean);
  if (words.length === 0) throw new InvalidArgumentError('Name an architecture, such as sm_90.');
  return [...new Set([...earlier, ...words.map(asArgumentParser(parseCapability))])];
}

function statusOf(judgements: Judgement[], isWhole: boolean): Status {
  const verdicts = judgements.map(({ verdict }) => verdict);
  if (verdicts.some((verdict) => isKnown(verdict) && ['partly', 'no'].includes(verdict.runs))) return 'unmet';
  return isWhole && verdicts.every(isKnown) ? 'ok' : 'unknown';
}

async function answerFor(path: string, options: Options): Promise<Answer> {
  const [{ scanBinaries }, { binaryView, candidateOf, judge }] = await Promise.all([
    import('../host/binaries/packages/scan'),
    import('../views/binary'),
  ]);
  // Asked at each read, since a timer cannot fire while reads follow one another.
  const contents = await scanBinaries(path, () => process.uptime() > options.timeout);

  // Past the deadline a probe would be killed at once, and a sound driver would seem to hang.
  if (options.arch || !contents.isWhole) {
    const snapshot = contents.isWhole && isReplay(options) ? await obtainSnapshot(plan, options) : undefined;
    const driverCuda = snapshot && known(field(snapshot.driver, 'cudaVersion'));
    const judgements = (options.arch ?? []).map((capability) => judge(contents, { capability }, driverCuda));
    const status = statusOf(judgements, contents.isWhole);
    const source = snapshot && sourceOf(snapshot, options);
    const view = binaryView(path, contents, judgements);
    return { ...view, command: 'binary', status, source, findings: [], ok: status === 'ok' };
  }

  const snapshot = await obtainSnapshot(plan, options);
  const driverCuda = known(field(snapshot.driver, 'cudaVersion'));
  let judgements: Judgement[] = [];
  const view = ({ gpus }: Subject) => {
    judgements = gpus.map((gpu) => judge(contents, candidateOf(gpu), driverCuda));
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
  return {
    ...answer,
    status: answer.status === 'broken' || status === 'ok' ? answer.status : status,
    ok: status === 'ok' && exitCodeOf(answer.findings) === ExitCode.Ok,
  };
}

/** The formats for CI end on a sentence. In the others it would only repeat the table. */
function closingFor({ closing = [], status }: Answer, options: Options): Block[] {
  if (!['junit', 'github'].includes(formatOf(options))) return [];
  return status === 'broken' ? [...closing, paragraph('CUDA is broken on this machine.')] : closing;
}

export const binary: CommandDefinition<Options> = {
  name: 'binary',
  summary: 'whether a library, program or wheel will run on this GPU',
  arguments: [new Argument('<file>', 'a library, program, object, archive, cubin, fatbin, PTX file, wheel or folder')],
  options: [
    new Option('--arch <list>', 'judge for these in place of the GPUs here: sm_90, 9.0, 90').argParser(parseArchs),
  ],
  commonOptions: [...listingOptions, '--device'],
  isVerdict: true,
  examples: [
    ['binary libkernels.so', 'will it run here?'],
    ['binary my.whl --arch sm_80,sm_120', 'or on A100 and RTX 5090?'],
    ['binary site-packages/torch', 'every binary in a package'],
  ],
  async run(options, [path = '']) {
    if (options.arch && options.device) throw new InputError('--arch and --device both choose the GPUs: give one');
    const answer = await answerFor(path, options);
    // A list of targets alone says nothing of whether the file runs.
    const isListing = answer.ok && (answer.data as { verdicts: unknown[] }).verdicts.length === 0;
    await print(
      { ...answer, data: { ok: isListing ? null : answer.ok, ...answer.data }, closing: closingFor(answer, options) },
      options,
    );
    return answer.ok ? ExitCode.Ok : ExitCode.No;
  },
};
