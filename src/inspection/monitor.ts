import { setTimeout as sleep } from 'node:timers/promises';
import { withStepDeadline } from '../cli/deadline';
import { fill } from '../collect/collector';
import { emptySnapshot, settlePending } from '../collect/draft';
import { askNvml } from '../collect/driver-libraries';
import { nvmlCannotAnswer } from '../collect/follow-up';
import type { Plan } from '../collect/plan';
import { lingeringProbes, ProbeProcess } from '../collect/probe-process';
import { type ProbeSettings, type Runner, withRunner } from '../collect/runner';
import { keepHeapSmall } from '../host/own-heap';
import { machineOf } from '../machine';
import { isCutShort } from '../snapshot/fault';
import type { Finding } from '../snapshot/finding';
import { field, isKnown, known, wasCollected } from '../snapshot/reading';
import type { NvmlDevice, ProbeFault, Snapshot } from '../snapshot/schema';
import { silenceOf } from './silence';

/** How often the readings that seldom change are taken again. They are three quarters of the calls. */
const refreshSeconds = 30;
/** How long a verdict on the libraries and the host's files stands. Sooner would cost over 2% of a core. */
const verdictSeconds = { clean: 120, withFinding: 90 };
const maxLingeringProbes = 3;
const lingerPollMs = 200;

const devicesOf = ({ nvml }: Snapshot) => known(field(nvml, 'devices')) ?? [];

/** Stands for NVML as a whole in a list of GPUs' indices. */
const wholeLibrary = -1;

function silentIn(snapshot: Snapshot): number[] {
  if (!isKnown(field(snapshot.nvml, 'devices'))) return [wholeLibrary];
  return machineOf(snapshot).gpus.flatMap((gpu) => (isKnown(gpu.nvml) && silenceOf(gpu) ? gpu.nvml.index : []));
}

/** A GPU that answers keeps what it was not asked this time. One that is silent keeps only its names. */
function inherit(device: NvmlDevice, former: NvmlDevice, isSilent: boolean): void {
  const keys = isSilent ? (['uuid', 'name', 'pciBusId'] as const) : (Object.keys(device) as (keyof NvmlDevice)[]);
  for (const key of keys) {
    const isWanted = isSilent ? !isKnown(device[key]) && isKnown(former[key]) : !wasCollected(device[key]);
    if (isWanted) Object.assign(device, { [key]: former[key] });
  }
}

/**
 * Samples this machine through one NVML probe, for as long as it answers. A GPU that hangs or crashes the probe is left
 * out of the next one, so that the others go on. A scout, which is a probe of its own, finds out when it is back.
 */
export class Monitor {
  private probe: ProbeProcess | undefined;
  private previous: Snapshot | undefined;
  /** The last list of GPUs that NVML gave. */
  private devices: NvmlDevice[] = [];
  private silent: number[] = [];
  private readonly leftOut = new Map<number, ProbeFault>();
  /** Whether the host's files and libcuda must be asked again, since what they have to explain has changed. */
  private needsInspection = true;
  private inspectedAt = 0;
  private refreshAt = 0;
  private scoutAt = 0;
  private scoutCount = 0;
  private isScouting = false;
  /** Whether a fresh NVML answers otherwise than the one we keep. */
  private isOutdated = false;

  constructor(
    private readonly plan: Plan,
    private readonly settings: ProbeSettings,
    private readonly stop: AbortSignal,
    /** A view that ends at a fault has only that sample to show the other GPUs, and no frame to tell of a wait. */
    private readonly atFault: 'goes-on' | 'ends',
  ) {}

  /**
   * Takes as long as the driver does, up to the timeout, and longer while too many probes are stuck in it. It gives
   * nothing once it is stopped, or has given up that wait.
   */
  async sample(lastFindings: Finding[] = []): Promise<Snapshot | undefined> {
    if (this.atFault === 'ends' && this.previous?.faults.some(isCutShort)) this.previous = undefined;
    keepHeapSmall();
    this.doubtOldVerdict(lastFindings);
    if (this.isOutdated) {
      await this.probe?.end();
      this.isOutdated = false;
      this.needsInspection = true;
    }
    const probe = await this.liveProbe();
    if (!probe) return undefined;
    const snapshot = await this.ask(probe);
    if (this.stop.aborted) return undefined;
    this.takeIn(snapshot);
    this.sendScout();
    return snapshot;
  }

  close(): void {
    this.probe?.discard();
  }

  private doubtOldVerdict(findings: Finding[]): void {
    const seconds = verdictSeconds[findings.some(({ severity }) => severity !== 'info') ? 'withFinding' : 'clean'];
    // The host's files hang when the driver does.
    if (!this.previous || this.leftOut.size > 0 || process.uptime() < this.inspectedAt + seconds) return;
    this.needsInspection = true;
    if (this.isScouting || lingeringProbes() > 0 || this.silent.includes(wholeLibrary)) return;
    // After an upgrade the NVML that we keep still works, while every new program fails.
    this.scout(wholeLibrary, (seen) => {
      this.isOutdated ||= !seen.faults.some(isCutShort) && silentIn(seen).includes(wholeLibrary);
    });
  }

  private async liveProbe(): Promise<ProbeProcess | undefined> {
    if (this.probe?.isAlive) return this.probe;
    const givesUpAt = process.uptime() + this.settings.timeoutSeconds;
    while (lingeringProbes() >= maxLingeringProbes && !this.stop.aborted) {
      if (this.atFault === 'ends' && process.uptime() > givesUpAt) return undefined;
      await sleep(lingerPollMs);
    }
    if (this.stop.aborted) return undefined;
    this.refreshAt = 0;
    this.probe = new ProbeProcess();
    return this.probe;
  }

  private run(snapshot: Snapshot, work: (runner: Runner) => Promise<void>): Promise<Snapshot> {
    const { settings, stop } = this;
    return withStepDeadline(settings.timeoutSeconds, stop, (deadline) =>
      withRunner(snapshot, settings, deadline, work),
    );
  }

  private ask(probe: ProbeProcess): Promise<Snapshot> {
    const { previous } = this;
    const plan = { ...this.plan, skippedGpus: [...this.leftOut.keys()] };
    // An inspection starts several probes, and each could get stuck beside one that already is.
    const inspects = !previous || (this.needsInspection && lingeringProbes() === 0);
    // The readings of a brief request are those of a view of activity, and more than any other plan has.
    const isWhole = !plan.nvml?.includes('activity') || this.needsInspection || process.uptime() >= this.refreshAt;
    if (isWhole) this.refreshAt = process.uptime() + refreshSeconds;
    if (inspects) {
      this.needsInspection = false;
      this.inspectedAt = process.uptime();
      return this.run(emptySnapshot(this.settings), (runner) => fill(runner, plan, probe));
    }
    const brief: Plan = { nvml: ['changing'], skippedGpus: plan.skippedGpus };
    if (nvmlCannotAnswer(previous)) brief.systemMemory = true;
    const faults = previous.faults.filter((fault) => fault.probe !== 'nvml');
    return this.run({ ...previous, createdAt: new Date().toISOString(), faults }, (runner) =>
      askNvml(runner, isWhole ? plan : brief, { process: probe, ...(this.atFault === 'goes-on' && { isAlone: true }) }),
    );
  }

  private takeIn(snapshot: Snapshot): void {
    const hasFault = snapshot.faults.some(({ probe }) => probe === 'nvml');
    const newFaults = snapshot.faults.filter((fault) => fault.probe === 'nvml' && !isCutShort(fault));
    for (const [index, fault] of this.leftOut) {
      settlePending(snapshot, ['nvml', 'devices', index], fault);
      snapshot.faults.push(fault);
    }
    for (const fault of newFaults) if (fault.deviceIndex !== null) this.leftOut.set(fault.deviceIndex, fault);

    const silent = silentIn(snapshot);
    const devices = devicesOf(snapshot);
    if (devices.length === this.devices.length) {
      for (const [index, former] of this.devices.entries())
        inherit(devices[index] ?? former, former, silent.includes(index));
    }
    if (devices.length > 0) this.devices = devices;

    // The host's files hang when the driver does, so they are not asked about a hang.
    const withoutHangs = (indices: number[]) => indices.filter((index) => !this.leftOut.has(index)).join();
    if (!hasFault) {
      this.needsInspection ||= this.previous !== undefined && withoutHangs(silent) !== withoutHangs(this.silent);
      this.silent = silent;
    }
    // An Xid often comes with new ECC counts, or a call for a reset.
    if (devices.some(({ xidEvents }) => known(xidEvents)?.length))
      this.refreshAt = Math.min(this.refreshAt, process.uptime() + 1);
    this.previous = snapshot;
  }

  /** A fresh NVML may see a GPU, or a driver, that the one we keep has given up. */
  private sendScout(): void {
    const now = process.uptime();
    const suspects = [...new Set([...this.leftOut.keys(), ...this.silent])];
    const isUnfinished = this.previous?.faults.some(({ probe }) => probe !== 'nvml');
    if (this.isScouting || (suspects.length === 0 && !isUnfinished) || this.scoutAt === 0)
      this.scoutAt = now + Math.min(this.settings.timeoutSeconds, refreshSeconds);
    if (now < this.scoutAt || lingeringProbes() > 0) return;
    this.scoutAt = 0;
    const suspect = suspects[this.scoutCount++ % suspects.length];
    if (suspect === undefined) {
      this.needsInspection = true;
      return;
    }
    this.scout(suspect, (seen) => {
      if (seen.faults.length > 0 || silentIn(seen).some((index) => index === suspect || index === wholeLibrary)) return;
      this.leftOut.delete(suspect);
      this.isOutdated = true;
    });
  }

  private scout(suspect: number, report: (seen: Snapshot) => void): void {
    this.isScouting = true;
    const skippedGpus = [...this.devices.keys()].filter((index) => index !== suspect);
    const plan = { ...this.plan, skippedGpus };
    void this.run(emptySnapshot(this.settings), (runner) => askNvml(runner, plan, { isAlone: true })).then((seen) => {
      this.isScouting = false;
      report(seen);
    });
  }
}
