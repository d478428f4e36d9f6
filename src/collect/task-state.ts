import { readdirSync, readFileSync } from 'node:fs';
import { statFields } from '../host/proc-stat';

/** What Linux says of a process, its threads and its descendants, taken together. */
export interface TaskState {
  isStopped: boolean;
  /** Some thread is on a processor, or in the queue for one. */
  isRunnable: boolean;
  cpuSeconds: number;
  /** How many pages had to be fetched from a disk or from swap. */
  pagesAwaited: number;
}

/** Places in a `stat` file, counted from the field after the name. */
const place = { state: 0, majorFaults: 9, userTicks: 11, systemTicks: 12 } as const;
const ticksPerSecond = 100;

/** A thread can end at any moment, and a sandbox may lack the file. */
function orNothing(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const fieldsOf = (path: string) => orNothing(() => statFields(readFileSync(path, 'latin1')));

function threadsUnder(pid: number | string): string[][] {
  return orNothing(() => readdirSync(`/proc/${pid}/task`)).flatMap((thread) => {
    const folder = `/proc/${pid}/task/${thread}`;
    return [fieldsOf(`${folder}/stat`), ...fieldsOf(`${folder}/children`).filter(Number).flatMap(threadsUnder)];
  });
}

/** Where nothing can be read, the process seems to be blocked. */
export function taskStateOf(pid: number | undefined): TaskState {
  const threads = pid === undefined || process.platform !== 'linux' ? [] : threadsUnder(pid);
  const states = threads.map((fields) => fields[place.state]);
  const sumAt = (at: number) => threads.reduce((sum, fields) => sum + Number(fields[at] ?? 0), 0);
  return {
    isStopped: states.includes('T') || states.includes('t'),
    isRunnable: states.includes('R'),
    cpuSeconds: (sumAt(place.userTicks) + sumAt(place.systemTicks)) / ticksPerSecond,
    pagesAwaited: sumAt(place.majorFaults),
  };
}
