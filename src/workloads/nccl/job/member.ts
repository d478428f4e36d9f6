import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../../host/files';
import { isUnavailable, type Reading, type Unavailable, unavailable } from '../../../snapshot/reading';
import type { Address, Launch } from './launcher';
import {
  connectionLost,
  fromHub,
  graceSeconds,
  lineOf,
  longestOutcome,
  type Meeting,
  type Outcomes,
  onMessages,
  unlessRejected,
  Waiter,
} from './meeting';

const retryMs = 100;

/** How long rank 0 may take to write its answer. */
const farewellSeconds = 5;

/** Rank 0 may start later than this one. */
async function reach(address: Address, seconds: number): Promise<Reading<Socket>> {
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  let cause: string | undefined = 'no reply';
  while (!deadline.aborted) {
    const socket = connect(address);
    try {
      await once(socket, 'connect', { signal: deadline });
      return socket;
    } catch (error) {
      socket.destroy();
      if (!deadline.aborted) cause = errorCode(error);
      await sleep(retryMs);
    }
  }
  return unavailable('not-found', `could not be reached within ${seconds} s (${cause})`);
}

/** The meeting as any rank but 0 of a launcher's job takes part in it. */
export class Member implements Meeting {
  private round = 0;
  private heard: { round: number; outcomes: Outcomes } | undefined;
  private socket: Socket | undefined;
  /** What has become of rank 0. */
  private loss: Unavailable | undefined;
  private readonly waiter = new Waiter();
  isCutOff = false;

  constructor(
    private readonly launch: Launch,
    private readonly job: string,
  ) {}

  async join(seconds: number): Promise<void> {
    const socket = await reach(this.launch.rendezvous, seconds);
    if (isUnavailable(socket)) return this.lose(socket);
    this.socket = socket;
    socket.on('close', () => this.lose(connectionLost));
    onMessages(socket, fromHub, longestOutcome * this.launch.rankCount, (message) => {
      if ('refusal' in message) return this.lose(unavailable('not-found', message.refusal));
      if (message.outcomes.length === this.launch.rankCount) this.heard = message;
      this.waiter.wake();
    });
  }

  async exchange([own]: Promise<unknown>[], seconds: number): Promise<Outcomes> {
    const round = ++this.round;
    const { rank, rankCount } = this.launch;
    const alone: Outcomes = Array(rankCount).fill(null);
    const working = Promise.resolve(own).then((outcome) => {
      alone[rank] = outcome;
      if (!this.loss) this.socket?.write(lineOf({ job: this.job, rank, round, outcome }));
    });
    await unlessRejected(
      [working],
      this.waiter.until(() => this.heard?.round === round || this.loss !== undefined, seconds + 3 * graceSeconds),
    );
    if (this.heard?.round === round) return this.heard.outcomes;
    this.lose(unavailable('timed-out', `gave no answer within ${seconds} s`));
    this.isCutOff = true;
    return [this.loss, ...alone.slice(1)];
  }

  /** A launcher kills rank 0 as soon as another rank exits with a failure, so the others wait until it has ended. */
  async leave(): Promise<void> {
    await this.waiter.until(() => this.loss !== undefined, farewellSeconds);
    this.socket?.destroy();
  }

  private lose(reason: Unavailable): void {
    this.loss ??= reason;
    this.waiter.wake();
  }
}
