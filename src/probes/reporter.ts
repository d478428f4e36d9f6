import { writeSync } from 'node:fs';
import { type ProbeRecord, type ProbeResults, recordDescriptor, type SnapshotPath } from '../snapshot/probe-protocol';
import type { Known, Unavailable } from '../snapshot/reading';
import type { Activity } from '../snapshot/schema';

/** How each field of a snapshot object is read. A new property is one more row. */
export type Properties<T, Subject> = { [K in keyof T]: (subject: Subject) => T[K] };

/** An object among a probe's results. Its keys and values are checked against the snapshot's schema by the compiler. */
export class Place<T> {
  constructor(
    private readonly path: SnapshotPath,
    private readonly write: (path: SnapshotPath, value: unknown) => void,
  ) {}

  at<K extends keyof T & (string | number)>(key: K): Place<Known<T[K]>> {
    return new Place([...this.path, key], this.write);
  }

  set<K extends keyof T & (string | number)>(key: K, value: T[K]): void {
    this.write([...this.path, key], value);
  }

  update(values: Partial<T>): void {
    for (const key in values) this.write([...this.path, key], values[key]);
  }

  read<Subject>(properties: Partial<Properties<T, Subject>>, subject: Subject): void {
    for (const key in properties) this.write([...this.path, key], properties[key]?.(subject));
  }

  /** Gives every wanted field the reason why the object as a whole could not be reached. */
  fail(wanted: Partial<Record<keyof T, unknown>>, reason: Unavailable): void {
    for (const key in wanted) this.write([...this.path, key], reason);
  }
}

const pythonPackage = /^.*\/(?:site|dist)-packages(?:(?=\/[^/]+\.dist-info(?:\/|$))|\/[^/]+)/;
const longestSilenceSeconds = 0.1;

/** Sends results to the CLI. Writes are synchronous, so whatever came before a hang or a crash has arrived. */
export class Reporter {
  /** The GPU that the coming calls are about. */
  deviceIndex: number | null = null;
  private unsent = '';
  private pathBeingRead: string | undefined;
  private announcedAt = 0;

  /** Values wait for the next announcement: nothing risky happens before it. */
  readonly results = new Place<ProbeResults>([], (path, value) => {
    this.unsent += `${JSON.stringify({ path, value })}\n`;
  });

  /**
   * Each record wakes the CLI. So a file is announced once for all that it is asked in a row, and the folder of a
   * Python package stands for its files, which can be hundreds. A site folder stands for the metadata of its packages.
   */
  readonly announce = ({ kind, name }: Activity): void => {
    const path = kind === 'read' ? (pythonPackage.exec(name)?.[0] ?? name) : undefined;
    if (path !== undefined && path === this.pathBeingRead && this.unsent === '' && !this.isOverdue) return;
    this.send({ activity: { kind, name: path ?? name }, deviceIndex: this.deviceIndex });
    this.pathBeingRead = path;
    this.announcedAt = process.uptime();
  };

  /** Many slow reads under one announcement would pass for one read that hangs. */
  private get isOverdue(): boolean {
    return process.uptime() - this.announcedAt > longestSilenceSeconds;
  }

  send(record: ProbeRecord): void {
    const bytes = Buffer.from(`${this.unsent}${JSON.stringify(record)}\n`);
    this.unsent = '';
    this.pathBeingRead = undefined;
    for (let written = 0; written < bytes.length; ) written += writeSync(recordDescriptor, bytes, written);
  }
}
