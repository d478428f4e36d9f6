import { isCutShort, wasCutShort } from '../snapshot/fault';
import { field, isKnown, known, type Reading, wasCollected } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';
import { emptySnapshot } from './draft';
import { askDriverLibraries, askNvml } from './driver-libraries';
import { gatherEvidence } from './evidence';
import { hardwareNeedsHost, hasGpuWithoutLinks, loaderTookAnotherCopy } from './follow-up';
import type { Plan } from './plan';
import { ProbeProcess } from './probe-process';
import { type ProbeSettings, type Runner, withRunner } from './runner';
import { readHost, readInstallations, readLibraries, readSections } from './sections';

export async function fill(runner: Runner, plan: Plan, nvmlProcess?: ProbeProcess): Promise<void> {
  const host = plan.host && readHost(runner);
  // Initialising a library can load the kernel module and create device nodes, which erases the evidence.
  const after = host && runner.finishesSoon(host);
  const answers = askDriverLibraries(runner, plan, after, nvmlProcess);
  await Promise.all([
    host,
    answers,
    readInstallations(runner, plan, after),
    // In a large environment each of these two takes as long as the driver does, so they run side by side.
    plan.frameworks && readSections(runner, 'frameworks'),
    plan.frameworks && readSections(runner, 'packages'),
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

export const maxLingeringProbes = 3;

/** Inspects this machine again and again: in full until nothing is cut short, then through one NVML probe that stays alive. */
export class Sampler {
  private nvmlProcess = new ProbeProcess();
  private lingering: ProbeProcess[] = [];
  private previous: Snapshot | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly settings: ProbeSettings,
  ) {}

  /** A fresh probe for each sample of a driver that hangs would leave a stuck process behind each time. */
  get canGoOn(): boolean {
    const nvmlFailed = this.previous?.faults.some((fault) => fault.probe === 'nvml' && !isCutShort(fault));
    return !nvmlFailed && this.lingering.filter((probe) => !probe.hasExited).length < maxLingeringProbes;
  }

  async sample(deadline: AbortSignal): Promise<Snapshot> {
    if (this.previous?.faults.some(isCutShort)) this.startOver();
    const { plan, settings, previous, nvmlProcess } = this;
    const snapshot = previous ? { ...previous, createdAt: new Date().toISOString() } : emptySnapshot(settings);
    this.previous = await withRunner(snapshot, settings, deadline, (runner) =>
      previous ? askNvml(runner, plan, { process: nvmlProcess }) : fill(runner, plan, nvmlProcess),
    );
    return this.previous;
  }

  close(): void {
    this.nvmlProcess.discard();
  }

  private startOver(): void {
    this.close();
    this.lingering = [...this.lingering, this.nvmlProcess].filter((probe) => !probe.hasExited);
    this.nvmlProcess = new ProbeProcess();
    this.previous = undefined;
  }
}
