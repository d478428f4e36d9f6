import { commandDeadline } from '../cli/deadline';
import { type CommonOptions, isReplay } from '../cli/options';
import { clearProgress, showProgress } from '../cli/progress';
import { type Plan, withHardware } from '../collect/plan';
import { StageRunner } from '../collect/stages';
import type { Topic } from '../diagnose/rule';
import { machineOf } from '../machine';
import { launchOutcome, usableDevices } from '../machine/cuda-devices';
import { type SectionName, uncollected } from '../snapshot/format';
import { InputError } from '../snapshot/input-error';
import type { LaunchExtras } from '../snapshot/probe-protocol';
import { field, isKnown, known, mapReading, notCollected, unavailable, wasCollected } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';
import { workloads } from '../workloads';
import type { Candidate, Run, Workload } from '../workloads/workload';
import { chosenGpus } from './selection';
import { obtainSnapshot, probeSettings } from './source';

/** Every workload starts with the launch check, so that a plain fault is diagnosed as such and a busy GPU is left alone. */
export const planOf = ({ plan }: Workload): Plan =>
  withHardware({
    driver: 'devices',
    systemMemory: true,
    launchCheck: true,
    launchExtras: { keepsContext: true },
    ...plan,
  });

export const topicsOf = ({ topics = [] }: Workload): Topic[] => ['driver', 'launch', 'hardware', ...topics];

function candidatesIn(snapshot: Snapshot, options: CommonOptions): Candidate[] {
  const checks = known(field(snapshot.ladder, 'devices')) ?? [];
  return usableDevices(chosenGpus(machineOf(snapshot), options.device), snapshot).map((device) => {
    const obstacle = launchOutcome(checks.find(({ index }) => index === device.cuda.index));
    const isOwnReason = isKnown(obstacle) || obstacle.unavailable === 'busy';
    return {
      ...device,
      ready: isOwnReason ? obstacle : unavailable('not-collected', `no plain kernel ran: ${obstacle.detail}`),
    };
  });
}

async function fillSection<Section extends SectionName>(workload: Workload<Section>, run: Run): Promise<void> {
  run.snapshot[workload.section] = await workload.run(run);
}

/** Runs workloads on a machine that has been inspected, and writes their sections. A saved snapshot stays as it is. */
export async function addWorkloads(
  snapshot: Snapshot,
  options: CommonOptions,
  asked: Workload[],
  runner = new StageRunner(probeSettings(options)),
): Promise<void> {
  if (asked.length === 0 || isReplay(options)) return;
  try {
    const run = { runner, snapshot, candidates: candidatesIn(snapshot, options), showProgress };
    for (const workload of asked) await fillSection(workload, run);
  } finally {
    clearProgress();
    await runner.endProcess();
  }
}

export function forbidPassive({ passive }: CommonOptions, what: string): void {
  if (passive) throw new InputError(`${what} runs work on the GPU, which --passive forbids`);
}

/** A report holds more than one command runs. Without the rest, a saved snapshot is judged as the live run would be. */
export function withOnly(snapshot: Snapshot, asked: Workload[], { pool }: LaunchExtras = {}): Snapshot {
  const parts = asked.map(({ section, askedPart }) => [section, askedPart?.(snapshot) ?? snapshot[section]]);
  return {
    ...snapshot,
    ...uncollected(workloads.map(({ section }) => section)),
    ladder: mapReading(snapshot.ladder, (ladder) => ({
      ...ladder,
      devices: ladder.devices.map((check) => ({
        ...check,
        pool: pool ? check.pool : notCollected,
        sampleGraph: notCollected,
      })),
    })),
    ...Object.fromEntries(parts),
  };
}

/** Inspects this machine and then runs the workload on it; or reads a snapshot, which must have the workload's section. */
export async function runWorkload(workload: Workload, options: CommonOptions): Promise<Snapshot> {
  forbidPassive(options, 'this');
  const runner = new StageRunner(probeSettings(options));
  try {
    const driverProcess = isReplay(options) ? undefined : runner.process;
    const snapshot = await obtainSnapshot(planOf(workload), options, commandDeadline(options.timeout), {
      driverProcess,
    });
    if (isReplay(options) && !wasCollected(snapshot[workload.section]))
      throw new InputError(`the section ${workload.section} is missing from the snapshot; "report --prove" saves it`);
    await addWorkloads(snapshot, options, [workload], runner);
    return withOnly(snapshot, [workload]);
  } catch (error) {
    await runner.endProcess();
    throw error;
  }
}
