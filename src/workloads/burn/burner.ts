import type { StageRunner } from '../../collect/stages';
import type { LoadId } from '../../snapshot/loads';
import { field, isKnown, known, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { DeviceBurn } from '../../snapshot/schema';
import { ContextGate } from '../context-gate';
import type { Candidate, Run } from '../workload';
import type * as stages from './probe';

type Entry = DeviceBurn['loads'][number];

const interrupted = unavailable('not-collected', 'interrupted');
const afterHang = unavailable('not-collected', 'an earlier load did not finish');

/** The rest of the system needs the other half of a memory that the GPU shares with it. */
const shareOfSystemMemory = 0.5;

/** Runs the loads on one device, in a probe of its own. What it has found can be read at any moment. */
export class Burner {
  readonly loads: Entry[];
  startedCount = 0;
  xids: Reading<number[]> = unavailable('not-collected', 'no load ran');
  private readonly runner: StageRunner;

  constructor(
    private readonly run: Run,
    private readonly candidate: Candidate,
    private readonly ids: readonly LoadId[],
    private readonly interruption: AbortSignal,
  ) {
    this.runner = run.runner.another();
    this.loads = ids.map((id) => ({ id, outcome: interrupted }));
  }

  /** The time of a load that does not run goes to those after it. */
  async burn(seconds: number, onProgress: () => void): Promise<void> {
    const { gpu, cuda, ready } = this.candidate;
    const gate = new ContextGate(() => this.stage('enter', cuda.index), ready);
    const available = known(field(this.run.snapshot.systemMemory, 'availableBytes')) ?? 0;
    const target = {
      ordinal: cuda.index,
      nvmlIndex: field(gpu.nvml, 'index'),
      mostBytes: known(cuda.integrated) ? available * shareOfSystemMemory : undefined,
    };
    let secondsLeft = seconds;
    for (const [place, id] of this.ids.entries()) {
      const entry = this.loads[place];
      if (!entry || this.isInterrupted) return;
      this.startedCount++;
      const request = { ...target, id, seconds: secondsLeft / (this.ids.length - place) };
      const prepared = await gate.run(async () => (this.isInterrupted ? interrupted : this.stage('prepare', request)));
      if (this.isInterrupted) return;
      if (isKnown(prepared)) await this.work(entry, onProgress);
      else entry.outcome = prepared;
      if (isKnown(entry.outcome)) secondsLeft -= request.seconds;
      // Each further load could cost the whole timeout again.
      if (reasonOf(entry.outcome) === 'timed-out') gate.ready = afterHang;
    }
  }

  end(): Promise<void> {
    return this.runner.endProcess();
  }

  private get stage() {
    return this.runner.stagesOf<typeof stages>('burn');
  }

  private get isInterrupted(): boolean {
    return this.interruption.aborted;
  }

  private async work(entry: Entry, onProgress: () => void): Promise<void> {
    do {
      const slice = await this.stage('work', undefined);
      if (this.isInterrupted) return;
      const wrong = known(slice)?.wrong ?? known(entry.outcome)?.wrong;
      entry.outcome = field(slice, 'outcome');
      if (!isKnown(entry.outcome) && wrong?.count) entry.wrongBefore = wrong;
      const [earlier, codes] = [known(this.xids), field(slice, 'xids')];
      this.xids = earlier ? [...new Set([...earlier, ...(known(codes) ?? [])])] : codes;
      onProgress();
    } while (known(entry.outcome)?.isComplete === false);
    // Some errors stick to the context, and would fail every later load.
    if (!isKnown(entry.outcome)) await this.end();
  }
}
