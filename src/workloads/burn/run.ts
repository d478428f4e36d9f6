import { once } from 'node:events';
import type { LoadId } from '../../snapshot/loads';
import { known, mapReading, unavailable } from '../../snapshot/reading';
import type { BurnSection } from '../../snapshot/schema';
import type { Run } from '../workload';
import { Burner } from './burner';
import { lookAtGpus, newErrorsOf, otherUseOf, untilOursHaveLeft } from './surroundings';

export interface BurnSettings {
  /** For all loads together. */
  seconds: number;
  ids: readonly LoadId[];
  /** Whether to load a GPU that others are using. */
  force?: boolean | undefined;
  /** Whether Ctrl-C leaves the results so far, instead of ending the command. */
  outlivesCtrlC?: boolean | undefined;
}

function progressOf(burners: Burner[], { ids }: BurnSettings, startedAt: number): string {
  const place = Math.max(...burners.map(({ startedCount }) => startedCount));
  const outcomes = burners.flatMap(({ loads }) => loads.flatMap(({ outcome }) => known(outcome) ?? []));
  const wrongCount = outcomes.reduce((sum, { wrong }) => sum + wrong.count, 0);
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  return `${ids[place - 1]} (${place}/${ids.length}), ${seconds} s, ${wrongCount} wrong so far. Ctrl-C stops.`;
}

/** Loads every device at once, as a job would, so that they share the node's power and cooling. */
export async function burnDevices(run: Run, settings: BurnSettings): Promise<BurnSection> {
  await run.runner.endProcess();
  const look = () => lookAtGpus(run.runner.settings);
  const before = await untilOursHaveLeft(look, run.candidates);
  const interruption = new AbortController();
  const stop = () => interruption.abort();
  const devices = run.candidates.map((candidate) => {
    const otherUse = otherUseOf(before, candidate);
    const isLeftAlone = otherUse !== undefined && !settings.force;
    const ready = mapReading(candidate.ready, () =>
      isLeftAlone ? unavailable('busy', `${otherUse}; "burn --force" loads it anyway`) : (true as const),
    );
    const burner = new Burner(run, { ...candidate, ready }, settings.ids, interruption.signal);
    return { candidate, burner, wasShared: otherUse !== undefined && !isLeftAlone };
  });
  const burners = devices.map(({ burner }) => burner);
  const startedAt = performance.now();
  const onProgress = () => run.showProgress(progressOf(burners, settings, startedAt));

  if (settings.outlivesCtrlC) process.once('SIGINT', stop);
  try {
    const burning = Promise.all(burners.map((burner) => burner.burn(settings.seconds, onProgress)));
    await Promise.race([burning, once(interruption.signal, 'abort')]);
  } finally {
    process.off('SIGINT', stop);
    await Promise.all(burners.map((burner) => burner.end()));
  }

  const loaded = devices.filter(({ burner }) => burner.loads.some(({ outcome }) => known(outcome)));
  const after = await untilOursHaveLeft(
    look,
    interruption.signal.aborted ? [] : loaded.map(({ candidate }) => candidate),
  );
  return {
    wasInterrupted: interruption.signal.aborted,
    devices: devices.map(({ candidate, burner, wasShared }) => ({
      index: candidate.cuda.index,
      wasShared,
      wasJoined: otherUseOf(after, candidate) !== undefined,
      loads: burner.loads,
      ...newErrorsOf(before, after, candidate, burner.xids),
    })),
  };
}
