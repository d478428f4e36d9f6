import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { must, stop } from '../../../probes/gpu/must';
import { firstLineOf, type Probe } from '../../../probes/probe';
import { type ProbeRecord, type ProbeRequest, recordDescriptor } from '../../../snapshot/probe-protocol';
import { isUnavailable } from '../../../snapshot/reading';
import type * as stages from './guest';

/** Runs a stage in the second process, and stops this one where that stage fails. */
type Ask = <Name extends keyof typeof stages>(
  name: Name,
  argument: Parameters<(typeof stages)[Name]>[1],
) => Promise<void>;

/** Where the second process finds a descriptor that it was given. */
export const sharedDescriptor = recordDescriptor + 1;

/** A limit on processes, descriptors or memory says nothing about CUDA. */
const notStarted = (why: string | undefined) => stop('busy', `a second process could not be started (${why})`);

async function start(descriptors: number[]): Promise<ChildProcess> {
  const stdio = ['pipe' as const, 'ignore' as const, 'ignore' as const, 'pipe' as const, ...descriptors];
  try {
    const child = spawn(process.execPath, process.argv.slice(1), { stdio, windowsHide: true });
    await once(child, 'spawn');
    return child;
  } catch (error) {
    return notStarted(firstLineOf(error));
  }
}

/** Another probe, started by this one. It stays in our process group, so the CLI's deadline ends both. */
class SecondProcess {
  private readonly lines: AsyncIterator<string>;
  private readonly ending: Promise<string>;
  /** The last thing that it announced. Until there is one, it has not touched the driver. */
  private doing: string | undefined;

  constructor(
    private readonly probe: Probe,
    private readonly child: ChildProcess,
  ) {
    this.ending = once(this.child, 'exit').then(
      ([code, signal]) => signal ?? `exit code ${code}`,
      (error: Error) => error.message,
    );
    this.child.stdin?.on('error', () => {});
    const records = this.child.stdio[recordDescriptor];
    this.lines = createInterface(records instanceof Readable ? records : Readable.from([]))[Symbol.asyncIterator]();
  }

  readonly ask: Ask = async (name, argument) => {
    const { probe } = this;
    const tasks = [{ section: 'stage' as const, stage: { workload: 'selftest', name, argument } }];
    const request: ProbeRequest = { ...probe.request, parentPid: process.pid, tasks };
    this.child.stdin?.write(`${JSON.stringify(request)}\n`);
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      const record: ProbeRecord = JSON.parse(line.value);
      if ('bug' in record) throw new Error(record.bug);
      if ('activity' in record) {
        this.doing = record.activity.name;
        probe.reporter.announce({ ...record.activity, name: `${this.doing} in a second process` });
      }
      if (!('value' in record)) continue;
      const outcome = record.value;
      return void must(!isUnavailable(outcome) || { ...outcome, detail: `in a second process, ${outcome.detail}` });
    }
    const ending = await this.ending;
    if (!this.doing) notStarted(ending);
    stop('crashed', `${this.doing} crashed in a second process (${ending})`);
  };

  async end(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ending;
  }
}

export async function withSecondProcess(
  probe: Probe,
  descriptors: number[],
  use: (ask: Ask) => Promise<void>,
): Promise<void> {
  const guest = new SecondProcess(probe, await start(descriptors));
  try {
    await use(guest.ask);
  } finally {
    await guest.end();
  }
}
