import { setMaxListeners } from 'node:events';
import type { Selector } from '../machine/select';
import { compareFaults } from '../snapshot/fault';
import { pending, type SnapshotPath, type Task } from '../snapshot/probe-protocol';
import { field, known } from '../snapshot/reading';
import type { Change, LibraryOverrides, ProbeFault, Snapshot } from '../snapshot/schema';
import { ReturnedCalls } from './call-clock';
import { settlePending, setValue } from './draft';
import { ProbeProcess } from './probe-process';

export interface ProbeSettings {
  overrides: LibraryOverrides;
  python?: string | undefined;
  timeoutSeconds: number;
  passive?: boolean | undefined;
  /** The GPUs on which a context may be created; all if not given. */
  selectors?: Selector[] | undefined;
  /** Applied to the probes, never to the CLI or the machine. */
  change?: Change | undefined;
  /** Processes that were started ahead, and that the first jobs take out of this list. */
  started?: ProbeProcess[];
  /** The process for the launch checks. It outlives the inspection, so that stages need not pay for cuInit again. */
  driverProcess?: ProbeProcess | undefined;
  /** Called once the driver has been asked. From then on, work of the CLI's own keeps no probe waiting. */
  meanwhile?: () => void;
}

export interface Job {
  probe: ProbeFault['probe'];
  tasks: Task[];
  /** The process starts at once, but is given its work only after this. */
  after?: Promise<unknown> | undefined;
  /** A process that outlives the job. Without one, the job gets its own. */
  process?: ProbeProcess | undefined;
  /** No second probe goes on after a GPU that stalls or crashes the first. */
  isAlone?: true;
}

const longestPatienceMs = 2000;

const pathOf = (task: Task): SnapshotPath => (task.section === 'runtimes' ? ['runtimes', task.slot] : [task.section]);

/** The sections that a task fills beside its own. */
const readWith: Partial<Record<Task['section'], SnapshotPath[]>> = {
  frameworks: [['variables'], ['compilers']],
  packages: [['programs']],
};

/** Runs jobs in probe processes under one deadline, and writes what they answer into a snapshot. */
export class Runner {
  /** How long something may be silent before we look for a way around it, early enough to finish by the deadline. */
  readonly patienceMs: number;
  private readonly processes = new Set<ProbeProcess>();
  private readonly returned = new ReturnedCalls();

  constructor(
    readonly snapshot: Snapshot,
    readonly settings: ProbeSettings,
    readonly deadline: AbortSignal,
  ) {
    this.patienceMs = Math.min(longestPatienceMs, (settings.timeoutSeconds * 1000) / 4);
    setMaxListeners(0, deadline);
  }

  async run(job: Job): Promise<void> {
    const further = job.tasks.flatMap(({ section }) => readWith[section] ?? []);
    const paths = [...job.tasks.map(pathOf), ...further];
    for (const path of further) setValue(this.snapshot, path, pending);
    // The outline of the launch checks is written by `checkLaunches`, which chooses their GPUs.
    for (const task of job.tasks.filter(({ section }) => section !== 'ladder')) {
      setValue(this.snapshot, pathOf(task), task.section === 'runtimes' ? promisedRuntime(task.path) : pending);
    }
    const lastFault = await this.attempt(job, 0);
    if (lastFault) for (const path of paths) settlePending(this.snapshot, path, lastFault);
  }

  /** Resolves when the work does, or when patience runs out; tells which. */
  async finishesSoon(work: Promise<unknown>): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, this.patienceMs, false);
    });
    return Promise.race([work.then(() => true), patience]).finally(() => clearTimeout(timer));
  }

  /** A process that is discarded with the runner at the latest. */
  startProcess(): ProbeProcess {
    const { started, change } = this.settings;
    const probe = (!change && started?.shift()) || new ProbeProcess(change);
    this.processes.add(probe);
    return probe;
  }

  discardProcesses(): void {
    for (const probe of this.processes) probe.discard();
  }

  /** One GPU that crashes or blocks its probe must not hide the others, so a fresh probe goes on with the next. */
  private async attempt(job: Job, firstDevice: number): Promise<ProbeFault | undefined> {
    const kept = firstDevice === 0 ? job.process : undefined;
    const probe = kept ?? this.startProcess();
    let rest: Promise<ProbeFault | undefined> | undefined;
    const goOnAfter = (deviceIndex: number) => {
      if (rest || job.isAlone || deviceIndex + 1 >= this.deviceCount(job)) return;
      rest = this.attempt(job, deviceIndex + 1);
      // The promise is awaited below, but may fail before then.
      rest.catch(() => {});
    };

    await job.after;
    const { overrides, python, passive, change, timeoutSeconds } = this.settings;
    const failure = await probe.ask(
      {
        tasks: job.tasks,
        firstDevice,
        overrides,
        python,
        passive,
        liftAddressSpaceLimit: change?.liftAddressSpaceLimit,
      },
      {
        deadline: this.deadline,
        timeoutSeconds,
        returned: this.returned,
        patienceMs: this.patienceMs,
        stalled: goOnAfter,
        value: (path, value) => {
          const isAboutOneDevice = path[1] === 'devices' && path.length > 2;
          if (firstDevice === 0 || isAboutOneDevice) setValue(this.snapshot, path, value);
        },
      },
    );
    if (failure || !kept) probe.discard();

    const fault = failure && { probe: job.probe, ...failure };
    if (fault) this.snapshot.faults = [...this.snapshot.faults, fault].sort(compareFaults);
    if (fault && fault.deviceIndex !== null) {
      settlePending(this.snapshot, [job.probe, 'devices', fault.deviceIndex], fault);
      if (fault.kind === 'crashed') goOnAfter(fault.deviceIndex);
    }
    return (await rest) ?? fault;
  }

  private deviceCount({ probe }: Job): number {
    if (probe !== 'driver' && probe !== 'nvml' && probe !== 'ladder') return 0;
    return known(field(this.snapshot[probe], 'devices'))?.length ?? 0;
  }
}

function promisedRuntime(path: string) {
  return { path, version: pending, deviceUuids: pending };
}

export async function withRunner(
  snapshot: Snapshot,
  settings: ProbeSettings,
  deadline: AbortSignal,
  work: (runner: Runner) => Promise<void>,
): Promise<Snapshot> {
  // NVIDIA has shipped no CUDA for macOS since 10.2, so there is nothing to ask.
  if (snapshot.system.platform === 'darwin') return snapshot;
  const runner = new Runner(snapshot, settings, deadline);
  await work(runner).finally(() => runner.discardProcesses());
  return snapshot;
}
