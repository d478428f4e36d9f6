import { diagnose } from '../../diagnose/engine';
import { culpritOf, isHarmless, recentSeconds } from '../../diagnose/facts/kernel-log';
import type { Machine } from '../../machine';
import { labelOf } from '../../machine/gpu';
import type { Finding } from '../../snapshot/finding';
import { known } from '../../snapshot/reading';
import type { XidEvent } from '../../snapshot/schema';
import type { Track } from './history';

/** The rule finds an event's GPU by its address, which a virtual one may lack. */
const addressOf = ({ gpu }: Track) => known(gpu.pciBusId) ?? labelOf(gpu);

/** The Xids of the last hour that NVIDIA's catalogue does not say to ignore, as the kernel's log would have them. */
export function recentXids(tracks: Track[], now: string): XidEvent[] {
  return tracks
    .flatMap((track) =>
      [...track.xids].map(([code, { latest, count }]) => ({
        code,
        count,
        pciBusId: addressOf(track),
        ageSeconds: Math.max(0, Date.parse(now) - Date.parse(latest.time)) / 1000,
      })),
    )
    .filter((event) => event.ageSeconds < recentSeconds && !isHarmless(event))
    .sort((left, right) => left.ageSeconds - right.ageSeconds);
}

export const blamesHardware = (event: XidEvent): boolean => culpritOf(event) === 'hardware';

/** What `doctor` would say of these events if it read them in the log, which often takes root. */
export function xidFinding(
  machine: Machine,
  tracks: Track[],
  xids: XidEvent[],
  others: Finding[],
): Finding | undefined {
  if (xids.length === 0) return undefined;
  const gpus = tracks.map((track) => ({ ...track.gpu, pciBusId: addressOf(track) }));
  const snapshot = { ...machine.snapshot, kernelLog: { reachesBoot: false, xids, sxids: [], messages: [] } };
  const found = diagnose({ ...machine, gpus, snapshot }, ['driver', 'hardware']).find(({ id }) => id === 'xid-errors');
  if (!found || others.some(({ id }) => id === found.causedBy)) return found;
  // Its cause may be a finding that only this made-up log gives.
  const { causedBy: _, ...finding } = found;
  return finding;
}
