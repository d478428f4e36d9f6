import type { ChildProcess } from 'node:child_process';
import { Readable } from 'node:stream';
import { changedEnvironment } from '../snapshot/environment';
import { describeEnding } from '../snapshot/fault';
import { type ProbeRecord, type ProbeRequest, recordDescriptor, type SnapshotPath } from '../snapshot/probe-protocol';
import type { Activity, Change, ProbeFault } from '../snapshot/schema';
import { CallClock, type ReturnedCalls, tickSeconds } from './call-clock';
import { ownEnvironment, spawnProbe } from './spawn';
import { taskStateOf } from './task-state';

export type Failure = Omit<ProbeFault, 'probe'>;

interface Listener<Value> {
  value: (path: SnapshotPath, value: Value) => void;
  /** Called when one call about a GPU has taken longer than `patienceMs`. The probe is left running. */
  stalled?(deviceIndex: number): void;
  patienceMs?: number;
  deadline: AbortSignal;
  /** How far off the deadline was set. A call is held to hang only if it had a fair share of this. */
  timeoutSeconds?: number;
  /** Shared by the probes of one inspection, since another probe may be the one that reached the other GPUs. */
  returned?: ReturnedCalls;
}

/** Time for the last records to arrive when a descendant of a dead probe keeps the pipe open. */
const drainMs = 100;
const longestExitMs = 700;

const lingering = new Set<ChildProcess>();

/** How many probes were discarded and have not yet exited. */
export const lingeringProbes = (): number => lingering.size;

/** A disposable process that runs driver code. It starts at once, and works when it is asked. */
export class ProbeProcess {
  private readonly child: ChildProcess;
  private activity: Activity | null = null;
  private deviceIndex: number | null = null;
  private clock = new CallClock(process.uptime());
  private ending: string | undefined;
  private onLine?: (line: string) => void;
  private onEnd?: () => void;

  constructor(change?: Change) {
    this.child = spawnProbe(change && changedEnvironment(ownEnvironment(), change));
    const ended = (ending: string) => {
      this.ending ??= ending;
      this.onEnd?.();
    };
    this.child.on('exit', () => lingering.delete(this.child));
    this.child.on('error', (error) => ended(error.message));
    this.child.on('close', (code, signal) => ended(describeEnding(code, signal)));
    this.child.on('exit', (code, signal) => setTimeout(ended, drainMs, describeEnding(code, signal)).unref());
    // A pipe breaks when the probe dies, which the events above report.
    for (const pipe of this.child.stdio ?? []) pipe?.on('error', () => {});
    this.readRecords();
  }

  /** Resolves with nothing once the request is answered in full, or with how the probe failed. */
  ask<Value>(request: Omit<ProbeRequest, 'parentPid'>, listener: Listener<Value>): Promise<Failure | undefined> {
    return new Promise((resolve, reject) => {
      const { stalled, patienceMs } = listener;
      const stall = stalled && setTimeout(() => this.deviceIndex !== null && stalled(this.deviceIndex), patienceMs);
      this.clock = new CallClock(process.uptime());
      const ticker = setInterval(() => this.tick(), tickSeconds * 1000);
      let lastLook: NodeJS.Immediate | undefined;
      const finish = (failure?: Failure) => {
        clearTimeout(stall);
        clearInterval(ticker);
        clearImmediate(lastLook);
        listener.deadline.removeEventListener('abort', readLastRecords);
        this.onLine = this.onEnd = undefined;
        this.activity = this.deviceIndex = null;
        resolve(failure);
      };
      const timedOut = () => {
        this.tick();
        const call = this.callAboutGpu;
        const elsewhere = call && listener.returned?.secondsElsewhere(...call);
        const cutShort = !this.clock.hadItsChance(listener.timeoutSeconds ?? 0, elsewhere);
        finish({ ...this.failure('timed-out'), ...(cutShort && { cutShort }) });
      };
      // Timers run before pipes are read, so after a stop the whole answer may be waiting. It takes two turns to be
      // sure of a read, since the first poll after SIGCONT is merely interrupted.
      const readLastRecords = () => {
        lastLook = setImmediate(() => {
          lastLook = setImmediate(timedOut);
        });
      };

      this.onEnd = () => finish(this.failure('crashed'));
      this.onLine = (line) => {
        const record = parseRecord<Value>(line);
        if (!record) return;
        if ('path' in record) return listener.value(record.path, record.value);
        const call = this.callAboutGpu;
        if (call) listener.returned?.add(...call, process.uptime() - this.clock.startedAt);
        if ('activity' in record) {
          ({ activity: this.activity, deviceIndex: this.deviceIndex } = record);
          this.clock = new CallClock(process.uptime());
          stall?.refresh();
        } else {
          if ('bug' in record) reject(Object.assign(new Error(record.bug.split('\n')[0]), { stack: record.bug }));
          finish();
        }
      };
      listener.deadline.addEventListener('abort', readLastRecords);
      if (this.ending) this.onEnd();
      else if (listener.deadline.aborted) timedOut();
      else this.child.stdin?.write(`${JSON.stringify({ ...request, parentPid: process.pid })}\n`);
    });
  }

  get isAlive(): boolean {
    return this.ending === undefined;
  }

  /** A probe that is stuck in the kernel module outlives being discarded. */
  get hasExited(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null || this.child.pid === undefined;
  }

  /** Discards the probe, and gives the driver a moment to free what it held. */
  async end(): Promise<void> {
    this.discard();
    if (this.hasExited) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, longestExitMs);
      this.child.once('exit', () => {
        clearTimeout(timer);
        resolve();
      });
    });
  }

  /** Does not wait: the driver takes 50 ms to let go of a process, and never lets go of one stuck in the kernel module. */
  discard(): void {
    const { child } = this;
    if (child.pid !== undefined && this.ending === undefined) {
      try {
        process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
      } catch {
        // The probe has ended by itself.
      }
    }
    if (!this.hasExited) lingering.add(child);
    this.ending ??= 'discarded';
    for (const pipe of child.stdio ?? []) pipe?.destroy();
    child.unref();
  }

  private get callAboutGpu(): [call: string, deviceIndex: number] | undefined {
    return this.activity?.kind === 'call' && this.deviceIndex !== null
      ? [this.activity.name, this.deviceIndex]
      : undefined;
  }

  private tick(): void {
    this.clock.tick(process.uptime(), taskStateOf(this.child.pid));
  }

  private failure(kind: Failure['kind']): Failure {
    return {
      kind,
      activity: this.activity,
      deviceIndex: this.deviceIndex,
      activitySeconds: Number(this.clock.ownSeconds.toFixed(3)),
      ending: this.ending ?? null,
    };
  }

  private readRecords(): void {
    let unfinishedLine = '';
    const records = this.child.stdio?.[recordDescriptor];
    if (!(records instanceof Readable)) return;
    records.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = (unfinishedLine + chunk).split('\n');
      unfinishedLine = lines.pop() ?? '';
      for (const line of lines) this.onLine?.(line);
    });
  }
}

/** A library that writes to a descriptor it does not own costs one record, not the command. */
function parseRecord<Value>(line: string): ProbeRecord<Value> | undefined {
  try {
    const record = line.startsWith('{') ? JSON.parse(line) : undefined;
    // Under --pid the probe may be another user's, so no path may lead out of the snapshot.
    const isPlainKey = (key: unknown) => typeof key === 'number' || (typeof key === 'string' && key !== '__proto__');
    return record && 'path' in record && !record.path.every(isPlainKey) ? undefined : record;
  } catch {
    return undefined;
  }
}
