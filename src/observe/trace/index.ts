import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openFile } from '../../host/files';
import { entries, numberAt, Records, textAt, uuidAt } from '../layout';
import { History, type OriginId, originAt } from './history';
import { dumpStates, ErrorRecord, errorKinds, Thread, Trace, textBytes, traceLimits } from './layout';

export interface ThreadState {
  id: number;
  /** A place in the history's texts. */
  call: number;
  origin: OriginId;
  isInside: boolean;
  callCount: number;
  /** How often the driver has told it that work is not ready. */
  pollCount: number;
}

function startOf(path: string, bytes: number): Buffer {
  const file = openFile(path);
  try {
    return file.read(0, bytes);
  } finally {
    file.close();
  }
}

function errorOf(kind: (typeof errorKinds)[number], record: Buffer) {
  const { at } = ErrorRecord;
  const word = (place: number) => numberAt(record, place);
  return {
    kind,
    record,
    status: word(at.status),
    time: word(at.time),
    call: word(at.call),
    origin: originAt(record, at.origin),
    nativeOrigin: `${word(at.nativeStack)} 0` as const,
    thread: { id: word(at.threadId), name: textAt(record, at.threadName, 16) },
    capturingThreadId: word(at.capturingThreadId),
    launchesSince: word(at.wentOn),
    bytesSince: word(at.bytesSince),
    wasRetried: word(at.wasRetried) > 0,
    deviceUuid: word(at.hasUuid) ? uuidAt(record, at.uuid) : null,
    requestedBytes: word(at.requestedBytes),
    heldBytes: word(at.heldBytes),
    freeBytes: word(at.freeBytes),
    totalBytes: word(at.totalBytes),
    reasons: [...new Set(textAt(record, at.reason, textBytes.reason).split('\n'))].filter(Boolean),
  };
}

export type FailedCall = ReturnType<typeof errorOf>;

/** One process's trace as it was at one moment. Only its small start is read until `history` is asked for. */
export class ProcessTrace {
  private constructor(
    private readonly stem: string,
    private readonly start: Buffer,
    readonly pid: number,
  ) {}

  /** Leaves out a trace that its process is still making. */
  static allIn(folder: string): ProcessTrace[] {
    const stems = readdirSync(folder).flatMap((name) => /^(\d+)\.trace$/.exec(name)?.[1] ?? []);
    return stems
      .sort((left, right) => Number(left) - Number(right))
      .map((number) => join(folder, number))
      .flatMap((stem) => {
        const start = startOf(`${stem}.trace`, Trace.at.launches);
        if (start.length < Trace.at.launches || numberAt(start, Trace.at.textBytes) === 0) return [];
        return new ProcessTrace(stem, start, numberAt(startOf(stem, 8), Records.at.pid));
      });
  }

  pathOf(file: 'dump' | 'image' | 'pipe'): string {
    return `${this.stem}.${file}`;
  }

  has(mark: 'hasLog' | 'isFull' | 'calledInit' | 'isLateFork'): boolean {
    return numberAt(this.start, Trace.at[mark]) > 0;
  }

  get dumps(): (typeof dumpStates)[number] {
    return dumpStates[numberAt(this.start, Trace.at.dumps)] ?? 'refused';
  }

  /** When the driver began a dump or set about one, or 0. Times are nanoseconds on one clock for the whole machine. */
  get dumpTime(): number {
    return numberAt(this.start, Trace.at.dumpTime) || numberAt(this.start, Trace.at.dumpDueTime);
  }

  /** It grows with each launch and each wait that ends. */
  get progress(): number {
    return (
      numberAt(this.start, Trace.at.progressCount) +
      numberAt(this.start, Trace.at.launchCount) +
      numberAt(this.start, Trace.at.capturedCount)
    );
  }

  /** The oldest first. */
  get failedCalls(): FailedCall[] {
    return errorKinds
      .map((kind, place) => errorOf(kind, this.start.subarray(Trace.at.errors + place * ErrorRecord.bytes)))
      .filter(({ status }) => status !== 0)
      .sort((left, right) => left.time - right.time);
  }

  get threads(): ThreadState[] {
    return entries(this.start, Trace.at.threadCount, Trace.at.threads, Thread, traceLimits.threads).map((record) => ({
      id: numberAt(record, Thread.at.id),
      call: numberAt(record, Thread.at.call),
      origin: originAt(record, Thread.at.origin),
      isInside: numberAt(record, Thread.at.isInside) > 0,
      callCount: numberAt(record, Thread.at.callCount),
      pollCount: numberAt(record, Thread.at.pollCount),
    }));
  }

  /** As they were at its last failed call, or else when it started CUDA. */
  get variables(): Record<string, string> {
    const block = this.start.toString('utf8', Trace.at.variables, Trace.at.variables + textBytes.variables);
    const lines = block.split('\0');
    const pairs = lines.slice(0, lines.indexOf('')).map((line) => line.split(/=(.*)/s, 2));
    return Object.fromEntries(pairs);
  }

  history(): History {
    return new History(readFileSync(`${this.stem}.trace`));
  }
}
