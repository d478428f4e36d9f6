import type { Answer } from '../cli/answer';
import { withStepDeadline } from '../cli/deadline';
import { type CommonOptions, formatOf, isReplay } from '../cli/options';
import { findDriver } from '../collect/collector';
import { observe, type Watch } from '../observe';
import type { Observation } from '../observe/observation';
import { gapsIn, withObservation } from '../observe/view';
import type { View } from '../render/view';
import { InputError } from '../snapshot/input-error';
import { probeSettings } from './source';

export function checkWrappedUsage(command: string, program: string[], options: CommonOptions): void {
  if (process.platform !== 'linux') throw new InputError(`${command} -- PROGRAM needs Linux or WSL`);
  // Without the `--`, options meant for the program would be taken as ours.
  const separator = process.argv.indexOf('--');
  if (separator < 0 || process.argv.length - separator - 1 !== program.length) {
    throw new InputError(`put -- before the program: cuda-inspect ${command} -- ${program[0]} ...`);
  }
  if (isReplay(options)) throw new InputError('a program runs on this machine, not in a snapshot');
  if (options.device) throw new InputError("--device does not choose a program's GPUs; CUDA_VISIBLE_DEVICES does");
}

/** The program takes as long as it likes, so our own work before and after it each has the whole timeout. */
export const withOwnDeadline = <T>(options: CommonOptions, work: (deadline: AbortSignal) => Promise<T>): Promise<T> =>
  withStepDeadline(options.timeout, new AbortController().signal, work);

export function runObserved(program: string[], options: CommonOptions, watch: Watch): Promise<Observation> {
  return observe(program.length, watch, {
    outputToStderr: formatOf(options) !== 'table',
    timeoutSeconds: options.timeout,
    imposesDriver: options.libcuda !== undefined,
    findDriver: () => withOwnDeadline(options, (deadline) => findDriver(probeSettings(options), deadline)),
  });
}

/** What was seen of the program. It is a yes only if all of it was seen. */
export function observedAnswer(
  command: string,
  observation: Observation,
  view: View,
  options: CommonOptions,
  isViewWhole = true,
): Answer {
  const ok = isViewWhole && gapsIn(observation).length === 0;
  const status = ok ? 'ok' : 'unknown';
  return {
    ...withObservation(view, observation, options.verbose),
    command,
    status,
    findings: [],
    ok,
    ending: observation,
  };
}
