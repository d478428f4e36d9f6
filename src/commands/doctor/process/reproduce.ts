import { canStartProbe } from '../../../collect/running-process';
import { adoptSurroundings } from '../../../collect/spawn';
import { isKnown, known, type Reading, unavailable } from '../../../snapshot/reading';
import type { RunningProcess } from '../../../snapshot/running-process';
import { forProbes } from './variables';

/** Has every later probe start as the process did. Gives what could not be made the same, or why no probe may run. */
export async function reproduce(running: RunningProcess, deadline: AbortSignal): Promise<Reading<string[]>> {
  const { obstacle, variables, workingFolder, unlikeOurs } = running;
  if (obstacle) return unavailable('not-supported', obstacle);
  if (!isKnown(variables)) return variables;
  const user = running.user.uid === process.geteuid?.() ? undefined : running.user;
  // A probe that cannot start would pass for a driver that crashes. The folder may be deleted, or closed to its user.
  for (const cwd of new Set([known(workingFolder) ?? '/', '/'])) {
    adoptSurroundings({ variables: forProbes(variables), cwd, user });
    if (await canStartProbe(deadline)) return cwd === workingFolder ? unlikeOurs : [...unlikeOurs, 'working folder'];
  }
  if (deadline.aborted) return unavailable('timed-out', 'no probe started with its variables before --timeout');
  const orAsUser = user ? ', or its user may not read Node or cuda-inspect' : '';
  return unavailable('failed', `Node does not start with its variables${orAsUser}`);
}
