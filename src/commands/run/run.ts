import { readFileSync } from 'node:fs';
import type { Answer } from '../../cli/answer';
import { type CommonOptions, formatOf } from '../../cli/options';
import { reportLostOutput } from '../../cli/streams';
import { withDumpPrefix } from '../../collect/io/dump-folder';
import { saveFile } from '../../collect/io/save';
import { DriverStatus } from '../../cuda/tables/status';
import { isCoreDump } from '../../formats/core-dump';
import { parseFileAt } from '../../inspection/failure/dump';
import { withNames } from '../../inspection/failure/names';
import { type Failure, failureOf } from '../../inspection/failure/schema';
import { checkWrappedUsage, runObserved, withOwnDeadline } from '../../inspection/wrapped-program';
import type { Ending, Observation } from '../../observe/observation';
import type { RunFolder } from '../../observe/run-folder';
import { ProcessTrace } from '../../observe/trace';
import { endingText, gapsIn, neverStartedCuda, withObservation } from '../../observe/view';
import { note } from '../../render/blocks';
import type { Finding } from '../../snapshot/finding';
import { InputError } from '../../snapshot/input-error';
import { isKnown, known } from '../../snapshot/reading';
import { type Described, failuresOf, hasUnnoticedFault, rankVariables } from './failures';
import { crashedByDump } from './limits';
import { stopIfStuck } from './stuck';
import { runView } from './view';

export interface RunOptions {
  dump?: boolean;
  stopIfStuck?: number;
  output?: string;
}

type Options = CommonOptions & RunOptions;

/** What decides whether CUDA starts, and nothing that is likely to hold a secret. */
const variablePrefixes = [
  ...[
    'CUDA_',
    'NVIDIA_VISIBLE_DEVICES=',
    'NVIDIA_DRIVER_CAPABILITIES=',
    'LD_',
    'PATH=',
    'PYTHONPATH=',
    'VIRTUAL_ENV=',
    'CONDA_PREFIX=',
  ],
  ...rankVariables.map((name) => `${name}=`),
];

/** The driver's library that writes a dump can crash a program that is launching just then. So the user has to ask. */
const takesDumps = ({ dump, output, stopIfStuck }: Options) => dump ?? (output ?? stopIfStuck) !== undefined;

interface Seen {
  described: Described[];
  traces: ProcessTrace[];
  observer: string;
  /** The program's status cannot show these failures: it was stopped, or was never told. */
  isFailureHidden: boolean;
}

function keepDumps(described: Described[], prefix: string): void {
  for (const { failure, trace } of described.filter(({ failure }) =>
    ['kernel-fault', 'assertion', 'stuck'].includes(failure.kind),
  )) {
    if (!parseFileAt(trace.pathOf('dump'), isCoreDump)) continue;
    const path = `${prefix}-${trace.pid}.nvcudmp`;
    try {
      saveFile(path, readFileSync(trace.pathOf('dump')));
      failure.dumpFile = path;
    } catch (error) {
      // The diagnosis matters more than the file.
      reportLostOutput('the dump', error);
    }
  }
}

async function accompany(
  folder: RunFolder,
  ending: Promise<Ending>,
  options: Options,
  dumpPrefix?: string,
): Promise<Seen> {
  const stuckSeconds = options.stopIfStuck ?? 0;
  const hangs = stuckSeconds ? await stopIfStuck(folder, ending, stuckSeconds) : [];
  const hasFailed = (await ending).exitCode !== 0;
  const traces = ProcessTrace.allIn(folder.records);
  const described = await withOwnDeadline(options, (deadline) =>
    failuresOf(traces, { hasFailed, hangs, stuckSeconds }, deadline),
  );
  if (dumpPrefix) keepDumps(described, dumpPrefix);
  return {
    described,
    traces,
    observer: folder.library,
    isFailureHidden: hangs.length > 0 || traces.some(hasUnnoticedFault),
  };
}

/**
 * The driver cannot report two ways in which CUDA fails to start: it does not load, or a runtime finds it too old and
 * never calls cuInit. They count only where the program failed and `doctor` finds that cause.
 */
async function whyNotStarted(observation: Observation, seen: Seen | undefined, options: Options) {
  const lead = seen?.described.find(({ isRecovered }) => !isRecovered);
  const traces = seen?.traces ?? [];
  const mayHaveGivenUp =
    observation.exitCode !== 0 && !observation.signal && seen && !traces.some((trace) => trace.has('calledInit'));
  const isDriverMissing =
    traces.length === 0 && !isKnown(observation.processes) && observation.processes.unavailable !== 'not-visible';
  const isAsked = lead
    ? lead.failure.kind === 'start-failed' && !lead.trace.has('isLateFork')
    : mayHaveGivenUp && (traces.length > 0 || isDriverMissing);
  if (!isAsked || !seen) return undefined;
  const variables = (lead?.trace ?? traces.at(-1))?.variables;
  const environment = variables?.LD_PRELOAD
    ? { variables, prefixes: variablePrefixes, observer: seen.observer }
    : undefined;
  const { doctorsCauses } = await import('./machine');
  const causes = await withOwnDeadline(options, (deadline) => doctorsCauses(environment, options, deadline));
  const isAboutStart = ({ id, step }: Finding) =>
    lead || isDriverMissing ? step !== 'python' : id === 'driver-too-old-for-runtime';
  return causes.filter(isAboutStart);
}

async function completed(failures: Failure[], options: Options): Promise<Failure[]> {
  const [first, ...others] = await withOwnDeadline(options, (deadline) => withNames(failures, deadline));
  if (!first?.memory) return first ? [first, ...others] : [];
  const { withNeighbours } = await import('./machine');
  return [await withOwnDeadline(options, (deadline) => withNeighbours(first, options, deadline)), ...others];
}

function lastWords(observation: Observation, hasFailure: boolean): string[] {
  const gaps = gapsIn(observation);
  if (hasFailure) return [endingText(observation), ...gaps];
  const seen =
    gaps.length > 0 ? gaps : [known(observation.processes)?.length ? 'No CUDA failure was seen.' : neverStartedCuda];
  const left =
    observation.stillRunning && gaps.length === 0
      ? ['Some of its processes are still running, and are no longer watched.']
      : [];
  return [...(observation.exitCode === 0 ? [] : [endingText(observation)]), ...seen, ...left];
}

const causeInItsProcess =
  "With the program's variables CUDA starts now, so the cause lay in its process, such as a limit or a sandbox, or has passed.";

const stubOfItsOwn =
  "The program loaded NVIDIA's link-time stub in place of the driver, through its RPATH or RUNPATH or by its path. Link it again without the stubs folder in -rpath; LD_DEBUG=libs shows the file.";

async function answer(program: string[], options: Options, dumpPrefix?: string): Promise<Answer> {
  let seen: Seen | undefined;
  const observation = await runObserved(program, options, {
    ...{ watchesMemory: true, tracesFailures: true, variablePrefixes },
    ...{ takesDumps: takesDumps(options), dumpsOnRequest: options.stopIfStuck !== undefined },
    accompany: async (folder, ending) => {
      seen = await accompany(folder, ending, options, dumpPrefix);
    },
  });
  const described = seen?.described ?? [];
  const all = await completed(
    described.map(({ failure }) => failure),
    options,
  );
  const [failures, recovered] = [false, true].map((wanted) =>
    all.filter((_, place) => described[place]?.isRecovered === wanted),
  );
  const findings = await whyNotStarted(observation, seen, options);
  let [failure = null, ...otherFailures] = failures ?? [];
  if (!failure && findings?.length)
    failure = failureOf({
      kind: 'start-failed',
      summary: 'The program failed without having started CUDA, which cannot start here.',
    });
  if (failure && findings?.length === 0)
    failure.limits.push(failure.status === DriverStatus.StubLibrary ? stubOfItsOwn : causeInItsProcess);

  if (observation.signal === 'SIGSEGV' && seen?.traces.some((trace) => trace.dumpTime > 0))
    failure?.limits.push(crashedByDump);

  const view = runView(
    { failure, otherFailures, recovered: recovered ?? [] },
    observation.exitCode !== 0,
    Boolean(options.verbose),
  );
  const words = lastWords(observation, failure !== null).join(' ');
  // A notice is never wrapped, so a run in which nothing failed adds one line.
  const isBrief = view.blocks.length === 0 && formatOf(options) === 'table';
  return {
    ...view,
    data: withObservation(view, observation).data,
    closing: isBrief ? [] : [note(words)],
    notices: isBrief ? [`cuda-inspect: ${words}`] : [],
    command: 'run',
    status: failure ? 'broken' : gapsIn(observation).length > 0 ? 'unknown' : 'ok',
    findings: findings ?? [],
    ok: !seen?.isFailureHidden,
    ending: observation,
    isAside: true,
  };
}

export async function runProgram(options: Options, program: string[]): Promise<Answer> {
  if (program.length === 0) throw new InputError('name a program after --: cuda-inspect run -- python train.py');
  checkWrappedUsage('run', program, options);
  if (options.output === undefined) return answer(program, options);
  if (options.dump === false) throw new InputError('-o keeps a dump, and --no-dump takes none');
  return withDumpPrefix(options.output, (prefix) => answer(program, options, prefix));
}
