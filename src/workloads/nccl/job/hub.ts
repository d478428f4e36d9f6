import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { errorCode } from '../../../host/files';
import { InputError } from '../../../snapshot/input-error';
import { isUnavailable, type Unavailable, unavailable } from '../../../snapshot/reading';
import { type Address, describeAddress } from './launcher';
import {
  connectionLost,
  graceSeconds,
  lineOf,
  longestOutcome,
  type Meeting,
  type Outcomes,
  onMessages,
  toHub,
  unlessRejected,
  Waiter,
} from './meeting';

/** The meeting as the process of rank 0 holds it. Where that process has all the ranks, it opens no socket. */
export class Hub implements Meeting {
  readonly isCutOff = false;
  private round = 0;
  private readonly latest = new Map<number, { round: number; outcome: unknown }>();
  private readonly gone = new Map<number, Unavailable>();
  private readonly members = new Map<number, Socket>();
  private readonly waiter = new Waiter();
  private server: Server | undefined;

  constructor(private readonly rankCount: number) {}

  async listen(address: Address, job: string): Promise<void> {
    // A node's own name often leads to its loopback, where no other node could reach it.
    const host = /^(?:127\.[\d.]+|::1|localhost)$/.test(address.host) ? address.host : undefined;
    this.server = createServer((socket) => this.admit(socket, job));
    await once(this.server.listen({ host, port: address.port, backlog: this.rankCount }), 'listening').catch(
      (error) => {
        const where = describeAddress(address);
        throw new InputError(`rank 0 cannot listen at ${where} (${errorCode(error)}); give another --rendezvous`);
      },
    );
    this.server.on('error', () => {}).unref();
  }

  async exchange(own: Promise<unknown>[], seconds: number): Promise<Outcomes> {
    const round = ++this.round;
    const isFirst = round === 1;
    const working = own.map(async (work, rank) => this.record(rank, round, await work));
    const isComplete = () => !this.outcomes.includes(null);
    // In the first round a failure ends no wait: a rank that is still starting should hear of it too.
    const hasFailure = () => !isFirst && this.outcomes.some(isUnavailable);
    const patience = isFirst ? seconds : seconds + graceSeconds;
    await unlessRejected(
      working,
      this.waiter.until(() => isComplete() || hasFailure(), patience),
    );
    if (hasFailure()) await this.waiter.until(isComplete, graceSeconds);
    else {
      const silence = isFirst
        ? unavailable('not-found', `did not arrive within ${seconds} s`)
        : unavailable('timed-out', `gave no answer within ${seconds} s`);
      for (const [rank, outcome] of this.outcomes.entries()) if (outcome === null) this.gone.set(rank, silence);
    }
    this.server?.close();
    const { outcomes } = this;
    const line = lineOf({ round, outcomes });
    for (const socket of this.members.values()) socket.write(line);
    return outcomes;
  }

  /** The sockets close only as this process ends, which tells the other ranks that its answer is written. */
  async leave(): Promise<void> {
    for (const socket of this.members.values()) socket.removeAllListeners('close');
  }

  private get outcomes(): Outcomes {
    return Array.from({ length: this.rankCount }, (_, rank) => {
      const latest = this.latest.get(rank);
      return (latest?.round === this.round ? latest.outcome : this.gone.get(rank)) ?? null;
    });
  }

  private record(rank: number, round: number, outcome: unknown): void {
    if (round >= this.round) this.latest.set(rank, { round, outcome });
    this.waiter.wake();
  }

  private admit(socket: Socket, ownJob: string): void {
    socket.unref();
    onMessages(socket, toHub, longestOutcome, ({ job, rank, round, outcome }) => {
      if (this.members.get(rank) !== socket) {
        const refusal = this.objectionTo(rank, job === ownJob);
        if (refusal) return void socket.end(lineOf({ refusal }));
        this.members.set(rank, socket);
        socket.on('close', () => this.lose(rank));
      }
      this.record(rank, round, outcome);
    });
  }

  private objectionTo(rank: number, isOfThisJob: boolean): string | undefined {
    if (!isOfThisJob || rank < 1 || rank >= this.rankCount)
      return 'has another job, number of ranks or release of cuda-inspect';
    if (this.members.has(rank)) return `has already met another rank ${rank}`;
    return this.gone.has(rank) ? `had stopped waiting for rank ${rank}` : undefined;
  }

  /** A launcher ends all ranks when one dies. So only the first loss is a cause, and we stay to name it. */
  private lose(rank: number): void {
    const isFirst = ![...this.gone.values()].includes(connectionLost);
    if (isFirst && this.round > 1) process.once('SIGTERM', () => {});
    this.gone.set(rank, isFirst ? connectionLost : unavailable('not-collected', 'ended after another rank had'));
    this.waiter.wake();
  }
}
