import type { DriverDepth } from '../snapshot/probe-protocol';
import { field, isKnown } from '../snapshot/reading';
import { nvmlCannotAnswer } from './follow-up';
import { checkLaunches } from './launch-check';
import type { Plan } from './plan';
import type { ProbeProcess } from './probe-process';
import type { Job, Runner } from './runner';
import { plannedTasks } from './sections';

export function askNvml(runner: Runner, plan: Plan, where: Pick<Job, 'after' | 'process' | 'isAlone'>): Promise<void> {
  const tasks = [
    ...plannedTasks(plan, 'systemMemory'),
    { section: 'nvml' as const, groups: plan.nvml ?? [], skipped: plan.skippedGpus },
    ...(plan.topology || plan.nvlinks ? [{ section: 'topology' as const, nvlinksOnly: !plan.topology }] : []),
  ];
  return runner.run({ probe: 'nvml', tasks, ...where });
}

/** Asks libcuda and NVML side by side, and then whatever depends on both answers. */
export async function askDriverLibraries(
  runner: Runner,
  plan: Plan,
  after?: Promise<unknown>,
  nvmlProcess?: ProbeProcess,
): Promise<void> {
  const { snapshot } = runner;
  // NVML has more to answer, so its probe starts first.
  const nvml = askNvml(runner, plan, { after, process: nvmlProcess });
  const driverProcess = plan.launchCheck && (runner.settings.driverProcess ?? runner.startProcess());
  const peers = plannedTasks(plan, 'peers');
  const askDriver = (depth: DriverDepth) =>
    runner.run({ probe: 'driver', tasks: [{ section: 'driver', depth }, ...peers], after, process: driverProcess });
  const driver = plan.driver && askDriver(plan.driver);

  const goOn = async () => {
    // Only NVML knows whether a GPU has room for a context, and it is slowest on a machine that has none.
    await Promise.all([driverProcess ? nvml : runner.finishesSoon(nvml), driver]);
    const driverLoads =
      isKnown(field(snapshot.driver, 'library')) && !snapshot.faults.some(({ probe }) => probe === 'driver');
    if (!driverLoads) return;
    if (driverProcess) await checkLaunches(runner, driverProcess, plan.launchExtras ?? {});
    else if (plan.driver === 'load' && nvmlCannotAnswer(snapshot)) await askDriver('devices');
  };
  await Promise.all([nvml, goOn()]);
}
