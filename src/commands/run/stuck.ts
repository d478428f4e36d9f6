import { closeSync, constants, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeAll } from '../../collect/io/write';
import { processesWith } from '../../observe/descendants';
import type { RunFolder } from '../../observe/run-folder';
import { ProcessTrace, type ThreadState } from '../../observe/trace';
import type { History } from '../../observe/trace/history';

/** A process as it was when the program was found stuck. */
export interface Hang {
  trace: ProcessTrace;
  history: History;
  waiting: ThreadState;
}

/** Time is counted in looks, so that a pause (Ctrl-Z, a frozen container) is not taken for a hang. */
const looksPerPeriod = 10;
/** A large dump takes seconds, and those of one GPU's processes are written one after the other. */
const patienceMs = { forDump: 60_000, afterDump: 3000, afterSignal: 5000 };

const progressOf = (traces: ProcessTrace[]) => traces.reduce((sum, { progress }) => sum + progress + 1, 0);

/** A thread that has been in one call all along, or else one that has asked in vain in both halves of the period. */
function waitingThread(trace: ProcessTrace, first: ProcessTrace[], middle: ProcessTrace[]): ThreadState | undefined {
  const [before, between] = [first, middle].map((look) => look.find(({ pid }) => pid === trace.pid)?.threads);
  const { threads } = trace;
  const blocked = threads.filter(
    ({ isInside, callCount }, place) => isInside && callCount === before?.[place]?.callCount,
  );
  const polling = threads.filter(({ pollCount }, place) => {
    const halfway = between?.[place]?.pollCount ?? Infinity;
    return pollCount > halfway && halfway > (before?.[place]?.pollCount ?? Infinity);
  });
  return [...blocked, ...polling].find(({ id }) => id === trace.pid) ?? blocked[0] ?? polling[0];
}

/** No process has moved: while one rank works, the others may rightly wait for it. */
function hangsIn(looks: ProcessTrace[][], folder: RunFolder): Hang[] {
  const [first, middle, last] = [looks[0], looks[looksPerPeriod / 2], looks[looksPerPeriod]];
  if (!first || !middle || !last || progressOf(first) !== progressOf(last)) return [];
  const waiters = last.flatMap((trace) => {
    const waiting = waitingThread(trace, first, middle);
    return waiting ? { trace, waiting } : [];
  });
  // The trace of a process that was killed inside a call stays as it was.
  const alive = waiters.length > 0 ? processesWith(folder.library) : [];
  return waiters
    .filter(({ trace }) => alive.includes(trace.pid))
    .map((each) => ({ ...each, history: each.trace.history() }));
}

function askForDump(trace: ProcessTrace): boolean {
  try {
    const pipe = openSync(trace.pathOf('pipe'), constants.O_WRONLY | constants.O_NONBLOCK);
    writeAll(pipe, '1');
    closeSync(pipe);
    return true;
  } catch {
    return false;
  }
}

function signalAll(folder: RunFolder, signal: NodeJS.Signals): void {
  for (const pid of processesWith(folder.library)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }
}

/** Ends the program once it has waited for the GPU for that long, and gives the processes that waited. */
export async function stopIfStuck(folder: RunFolder, ending: Promise<unknown>, seconds: number): Promise<Hang[]> {
  const ended = new AbortController();
  void ending.catch(() => {}).then(() => ended.abort());
  const goesOnFor = (ms: number) => sleep(ms, true, { signal: ended.signal }).catch(() => false);

  let looks: ProcessTrace[][] = [];
  let hangs: Hang[] = [];
  while (hangs.length === 0) {
    if (!(await goesOnFor((seconds * 1000) / looksPerPeriod))) return [];
    looks = [...looks.slice(-looksPerPeriod), ProcessTrace.allIn(folder.records)];
    hangs = hangsIn(looks, folder);
  }

  // A dump ends its context, so the program gets an error once the dump is whole, and can clean up.
  const asked = hangs
    .filter(({ trace, history }) => history.unfinished().launches.length > 0 && askForDump(trace))
    .map(({ trace }) => trace.pid);
  const awaitsDump = () =>
    ProcessTrace.allIn(folder.records).some(
      ({ pid, failedCalls }) => asked.includes(pid) && !failedCalls.some(({ kind }) => kind === 'fault'),
    );
  for (let waited = 0; waited < patienceMs.forDump && awaitsDump() && (await goesOnFor(100)); ) waited += 100;
  if (asked.length > 0) await goesOnFor(patienceMs.afterDump);
  signalAll(folder, 'SIGTERM');
  for (let waited = 0; waited < patienceMs.afterSignal && processesWith(folder.library).length > 0; waited += 100)
    await sleep(100);
  signalAll(folder, 'SIGKILL');
  return hangs;
}
