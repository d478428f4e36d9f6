import { commandDeadline } from '../cli/deadline';
import { type CommonOptions, isReplay } from '../cli/options';
import { type Plan, withHardware } from '../collect/plan';
import type { Topic } from '../diagnose/rule';
import type { Snapshot } from '../snapshot/schema';
import { obtainSnapshot, probeSettings } from './source';

/** Up to the checked kernel, and the state of the hardware. */
export const driverPlan = withHardware({
  host: true,
  systemMemory: true,
  nvml: ['processes'],
  driver: 'devices',
  launchCheck: true,
});

export const wholePlan: Plan = {
  ...driverPlan,
  moduleOnDisk: true,
  python: true,
  libraries: 'all',
  toolkits: true,
  runtimes: true,
  frameworks: true,
};

/** What a snapshot holds, and so what `diff` collects of this machine. */
export const reportPlan: Plan = {
  ...wholePlan,
  driver: 'attributes',
  peers: true,
  topology: true,
  launchExtras: { pool: true },
};

interface Examination {
  deadline?: AbortSignal;
  /** Loads the code that shows the answer. It is called while the driver works, so that the user does not wait for it. */
  loadView?: () => Promise<unknown>;
}

/** Inspects this machine and tries the fixes, or reads a snapshot in which that was done. */
export async function examine(
  fullPlan: Plan,
  topics: readonly Topic[],
  options: CommonOptions,
  { deadline = commandDeadline(options.timeout), loadView }: Examination = {},
): Promise<Snapshot> {
  const plan = options.passive ? { ...fullPlan, launchCheck: undefined } : fullPlan;
  if (isReplay(options)) return obtainSnapshot(plan, options, deadline);
  const meanwhile = async () => {
    await import('./try-fixes');
    if (loadView) await Promise.all([loadView(), (await import('./warm-up')).warmUp(topics, options)]);
  };
  const snapshot = await obtainSnapshot(plan, options, deadline, { meanwhile });
  const { tryFixes } = await import('./try-fixes');
  snapshot.trials = await tryFixes(snapshot, plan, topics, probeSettings(options), deadline);
  return snapshot;
}
