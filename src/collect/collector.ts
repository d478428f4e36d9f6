import { wasCutShort } from '../snapshot/fault';
import { field, isKnown, known, type Reading, wasCollected } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';
import { emptySnapshot } from './draft';
import { askDriverLibraries } from './driver-libraries';
import { gatherEvidence } from './evidence';
import { hardwareNeedsHost, hasGpuWithoutLinks, loaderTookAnotherCopy } from './follow-up';
import type { Plan } from './plan';
import type { ProbeProcess } from './probe-process';
import { type ProbeSettings, type Runner, withRunner } from './runner';
import { readHost, readInstallations, readLibraries, readSections } from './sections';

export async function fill(runner: Runner, plan: Plan, nvmlProcess?: ProbeProcess): Promise<void> {
  // In a large environment each of these takes longer than the driver does, so they start first and run side by side.
  const python = plan.frameworks ? [readSections(runner, 'packages'), readSections(runner, 'frameworks')] : [];
  const host = plan.host && readHost(runner);
  // Initialising a library can load the kernel module and create device nodes, which erases the evidence.
  const after = host && runner.finishesSoon(host);
  const answers = askDriverLibraries(runner, plan, after, nvmlProcess);
  const { meanwhile } = runner.settings;
  await Promise.all([
    host,
    answers,
    meanwhile && Promise.resolve(after).then(() => setImmediate(meanwhile)),
    readInstallations(runner, plan, after),
    ...python,
    plan.imports && runner.run({ probe: 'python', tasks: [{ section: 'imports' }], after }),
    gatherEvidence(runner, plan, answers),
  ]);

  if (plan.kernelLog && hardwareNeedsHost(runner.snapshot) && !wasCollected(runner.snapshot.host))
    await readHost(runner);
  if (hasGpuWithoutLinks(runner.snapshot) && !wasCollected(runner.snapshot.kernel))
    await readSections(runner, 'kernel');

  const scope = known(field(runner.snapshot.libraries, 'scope'));
  if (scope && !runner.deadline.aborted && loaderTookAnotherCopy(runner.snapshot)) await readLibraries(runner, scope);
}

/** Inspects this machine. At the deadline it resolves with what it has. */
export function collect(plan: Plan, settings: ProbeSettings, deadline: AbortSignal): Promise<Snapshot> {
  return withRunner(emptySnapshot(settings), settings, deadline, (runner) => fill(runner, plan));
}

/** The path of the libcuda that a program would get, if it loads. */
export async function findDriver(settings: ProbeSettings, deadline: AbortSignal): Promise<Reading<string>> {
  const { driver } = await withRunner(emptySnapshot(settings), settings, deadline, (runner) =>
    runner.run({ probe: 'driver', tasks: [{ section: 'driver', depth: 'load' }] }),
  );
  const library = field(driver, 'library');
  if (isKnown(library)) return library;
  if (wasCutShort(library)) return { ...library, detail: `${library.detail}; give a longer --timeout` };
  return { ...library, detail: `the driver does not load (${library.detail}); "cuda-inspect doctor" tells why` };
}
