import type { LoadFigures, WrongValues } from '../../../snapshot/schema';

/** One kind of work on one GPU. Its calls stop as `must` does. */
export interface Load {
  /** Works for some tens of milliseconds. Work may still be under way afterwards, so that the GPU never rests. */
  advance(): void;
  /** Waits for that work, and checks it. */
  finish(): void;
  /** Whether it has done enough for its figures to mean something. */
  readonly hasDoneEnough: boolean;
  /** How long the GPU says that it has worked, where it says. */
  readonly gpuSeconds: number;
  readonly work: LoadFigures['work'];
  readonly wrong: WrongValues;
}

export const nothingWrong = (): WrongValues => ({ count: 0, multiprocessors: [], detail: null });

export const didNotRun = 'the launch succeeded, yet the kernel did not run';
