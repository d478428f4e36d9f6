import { once } from 'node:events';
import type { StageRunner } from '../../collect/stages';
import type { LoadId } from '../../snapshot/loads';
import { field, isKnown, known, mapReading, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { BurnSection, DeviceBurn, LoadFigures } from '../../snapshot/schema';
import { ContextGate } from '../context-gate';
import type { Candidate, Run } from '../workload';
import type * as stages from './probe';
import { lookAtGpus, newErrorsOf, otherUseOf, untilOursHaveLeft } from './surroundings';

export interface BurnSettings {
  /** For all loads together. */
  seconds: number;
  ids: readonly LoadId[];
  /** Whether to load a GPU that others are using. */
  force?: boolean | undefined;
}

const interrupted = unavailable('not-collected', 'interrupted');
const afterHang = unavailable('not-collected', 'an earlier load did not finish');

/** The rest of the system needs the other half of a memory that the GPU shares with it. */
const shareOfSystemMemory = 0.5;

/** Runs the loads on one device, in a probe of its own. */
class Burner {
  readonly loads: DeviceBurn['loads'] = [];
  xids: Reading<number[]> = interrupted;
  private readonly runner: StageRunner;

  constructor(
    private readonly run: Run,
    private readonly candidate: Candidate,
    private readonly interruption: AbortSignal,
  ) {
    this.runner = run.runner.another();
  }

  async burn({ ids, seconds }: BurnSettings, onProgress: () => void): Promise<void> {
    const { gpu, cuda, ready } = this.candidate;
    const stage = this.runner.stagesOf<typeof stages>('burn');
    const gate = new ContextGate(() => stage('enter', cuda.index), ready);
    const available = known(field(this.run.snapshot.systemMemory, 'availableBytes')) ?? 0;
    const request = {
      ordinal: cuda.index,
      nvmlIndex: field(gpu.nvml, 'index'),
      seconds: seconds / ids.length,
      mostBytes: known(cuda.integrated) ? available * shareOfSystemMemory : undefined,
    };
    for (const id of ids) {
      if (this.interruption.aborted) return;
      const entry = { id, outcome: interrupted as Reading<LoadFigures> };
      this.loads.push(entry);
      let answer: Reading<true | LoadFigures> = await gate.run(() =>
        this.unlessInterrupted(() => stage('prepare', { ...request, id })),
      );
      while (isKnown(answer) && (answer === true || !answer.isComplete)) {
        answer = await this.unlessInterrupted(() => stage('work', undefined));
        if (isKnown(answer)) entry.outcome = answer;
        onProgress();
      }
      if (this.interruption.aborted) return;
      if (isKnown(answer)) this.addXids(await this.unlessInterrupted(() => stage('takeXids', undefined)));
      else entry.outcome = answer;
      // Each further load could cost the whole timeout again.
      if (reasonOf(answer) === 'timed-out') gate.ready = afterHang;
    }
  }

  end(): Promise<void> {
    return this.runner.endProcess();
  }

  private async unlessInterrupted<T>(stage: () => Promise<Reading<T>>): Promise<Reading<T>> {
    return this.interruption.aborted ? interrupted : stage();
  }

  private addXids(codes: Reading<number[]>): void {
    const earlier = known(this.xids);
    this.xids = earlier ? [...earlier, ...(known(codes) ?? [])] : codes;
  }
}

function progressOf(burners: Burner[], { ids }: BurnSettings, startedAt: number): string {
  const place = Math.max(...burners.map(({ loads }) => loads.length));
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
    const ready = mapReading(candidate.ready, () => (isLeftAlone ? unavailable('busy', otherUse) : (true as const)));
    const burner = new Burner(run, { ...candidate, ready }, interruption.signal);
    return { candidate, burner, wasShared: otherUse !== undefined && !isLeftAlone };
  });
  const burners = devices.map(({ burner }) => burner);
  const startedAt = performance.now();
  const onProgress = () => interruption.signal.aborted || run.showProgress(progressOf(burners, settings, startedAt));

  process.once('SIGINT', stop);
  try {
    const burning = Promise.all(burners.map((burner) => burner.burn(settings, onProgress)));
    await Promise.race([burning, once(interruption.signal, 'abort')]);
  } finally {
    process.off('SIGINT', stop);
    await Promise.all(burners.map((burner) => burner.end()));
  }

  const after = await look();
  return {
    wasInterrupted: interruption.signal.aborted,
    devices: devices.map(({ candidate, burner, wasShared }) => ({
      index: candidate.cuda.index,
      wasShared,
      loads: settings.ids.map((id) => burner.loads.find((load) => load.id === id) ?? { id, outcome: interrupted }),
      ...newErrorsOf(before, after, candidate, burner.xids),
    })),
  };
}
