import type { Socket } from 'node:net';
import * as v from 'valibot';
import { unavailable } from '../../../snapshot/reading';

/** An outcome for each rank of the job. Null stands for a rank that was still at work when the round ended. */
export type Outcomes = unknown[];

/**
 * Where the ranks tell each other how each stage went. It does not rest on NCCL, so it can name a rank that is absent
 * or has died.
 */
export interface Meeting {
  /** Whether this process has lost rank 0, and with it all word of the others. */
  readonly isCutOff: boolean;
  /** Every process calls this for the same rounds, with what its own ranks are working on. */
  exchange(own: Promise<unknown>[], seconds: number): Promise<Outcomes>;
  leave(): Promise<void>;
}

export const connectionLost = unavailable('crashed', 'its process ended, or its connection broke');

/** Once a rank has failed, the others mostly wait for it in vain. They get this long to fail in their own words. */
export const graceSeconds = 1.5;

const round = v.pipe(v.number(), v.integer());

export const toHub = v.object({ job: v.string(), rank: round, round, outcome: v.unknown() });
export const fromHub = v.union([
  v.object({ round, outcomes: v.array(v.unknown()) }),
  v.object({ refusal: v.string() }),
]);

export const lineOf = (message: v.InferOutput<typeof toHub | typeof fromHub>) => `${JSON.stringify(message)}\n`;

/** Each line is one message. Whatever sends anything else is no rank, and is disconnected. */
export function onMessages<T>(
  socket: Socket,
  schema: v.GenericSchema<unknown, T>,
  longestLine: number,
  hear: (message: T) => void,
): void {
  const parse = (line: string) => {
    try {
      return v.parse(schema, JSON.parse(line));
    } catch {
      return undefined;
    }
  };
  let unfinished = '';
  // An error is followed by "close", which is what both sides act on.
  socket.on('error', () => {});
  socket.setNoDelay().setEncoding('utf8');
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const message of lines.map(parse)) {
      if (message) hear(message);
      else return void socket.destroy();
    }
    if (unfinished.length > longestLine) socket.destroy();
  });
}

/** No rank's outcome comes near this many characters. */
export const longestOutcome = 32_768;

/** Lets one task wait for a condition that events make true. */
export class Waiter {
  /** Call it after each change. */
  wake = (): void => {};

  until(holds: () => boolean, seconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, seconds * 1000);
      this.wake = () => {
        if (!holds()) return;
        clearTimeout(timer);
        resolve();
      };
      this.wake();
    });
  }
}

/** Our own bug in a rank's probe must end the wait for the round, and not pass for a hang. */
export const unlessRejected = <T>(own: Promise<unknown>[], waiting: Promise<T>): Promise<T> =>
  Promise.race([waiting, Promise.all(own).then(() => waiting)]);
