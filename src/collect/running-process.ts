import { describeFault } from '../snapshot/fault';
import { InputError } from '../snapshot/input-error';
import type { Task } from '../snapshot/probe-protocol';
import { isKnown, type Reading, unavailable } from '../snapshot/reading';
import type { RunningProcess } from '../snapshot/running-process';
import { ProbeProcess } from './probe-process';

async function askOnce<Value>(tasks: Task[], deadline: AbortSignal): Promise<Reading<Value> | undefined> {
  const probe = new ProbeProcess();
  let answer: Reading<Value> | undefined;
  const value = (_: unknown, given: Reading<Value>) => {
    answer = given;
  };
  const failure = await probe
    .ask({ tasks, firstDevice: 0, overrides: {} }, { deadline, value })
    .finally(() => probe.discard());
  return failure ? unavailable(failure.kind, describeFault({ probe: 'files', ...failure })) : answer;
}

/** The files of /proc wait for a process that is stuck in the kernel, so a probe reads them. */
export async function readRunningProcess(pid: number, deadline: AbortSignal): Promise<RunningProcess> {
  if (process.platform !== 'linux') throw new InputError('--pid reads /proc, and so works on Linux only');
  const found = await askOnce<RunningProcess>([{ section: 'process', pid }], deadline);
  if (found && isKnown(found)) return found;
  throw new InputError(`--pid: ${found?.detail}`);
}

export const canStartProbe = async (deadline: AbortSignal): Promise<boolean> => isKnown(await askOnce([], deadline));
