import { once } from 'node:events';
import type { Answer } from '../../cli/answer';
import { withStepDeadline } from '../../cli/deadline';
import type { CommonOptions } from '../../cli/options';
import { styleOf } from '../../cli/streams';
import { emptySnapshot } from '../../collect/draft';
import { answerListing, type Listing } from '../../inspection/listing';
import type { Monitor } from '../../inspection/monitor';
import type { Machine } from '../../machine';
import { uuidDigits } from '../../machine/gpu';
import { type Selector, selectGpus } from '../../machine/select';
import { toned } from '../../render/blocks';
import type { Subject } from '../../render/view';
import { known, unavailable } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import { History } from './history';
import { verdictOn } from './verdict';
import { type TopView, topView } from './view';

export type TopAnswer = Answer & Pick<TopView, 'screenBlocks'>;

export const topListing: Omit<Listing, 'loadView'> = {
  command: 'top',
  plan: { nvml: ['usage', 'processes', 'details', 'activity'], driver: 'load', systemMemory: true },
  needsOneOf: ['nvml'],
  topics: ['driver', 'hardware'],
};

/**
 * A sample may take an interval, within these bounds, before the last one is shown as old. The first has to start the
 * driver.
 */
const patienceSeconds = { first: 5, later: 2, most: 10 };

/** CUDA renumbers the GPUs when one is lost, so an index stands for the GPU that had it at first. */
function pinned(selector: Selector, { gpus }: Machine): Selector {
  if (selector.by !== 'cuda') return selector;
  const named = gpus
    .flatMap((gpu) => [gpu, ...gpu.instances])
    .find(({ cuda }) => known(cuda)?.index === selector.index);
  const uuid = known(named?.uuid);
  return uuid ? { text: selector.text, by: 'uuid', prefix: uuidDigits(uuid) } : selector;
}

const whicheverRemain: Listing['choose'] = ({ gpus }, selectors) =>
  selectors ? selectGpus(gpus, selectors).gpus : gpus;

interface Pending {
  sample: Promise<Snapshot | undefined>;
  since: number;
  hasCome: boolean;
}

/** Turns samples, and the want of one, into answers. */
export class Frames {
  private readonly history: History;
  private last: { snapshot: Snapshot; answer: TopAnswer } | undefined;
  private awaited: Pending | undefined;

  constructor(
    private options: CommonOptions,
    isLive: boolean,
  ) {
    this.history = new History(isLive);
  }

  async of(snapshot: Snapshot): Promise<TopAnswer> {
    const { history, options } = this;
    let machine: Machine | undefined;
    const viewOf = (subject: Subject) => {
      machine = subject.machine;
      history.add(subject);
      if (options.device)
        this.options = { ...options, device: options.device.map((each) => pinned(each, subject.machine)) };
      // What such a sample has of the other GPUs was read before the wait.
      const wasHeldUp =
        this.waitedSeconds() > patienceSeconds.later && snapshot.faults.some(({ kind }) => kind === 'timed-out');
      if (wasHeldUp) history.markOld(this.noAnswer());
      return this.viewAt(snapshot, wasHeldUp ? new Date().toISOString() : snapshot.createdAt);
    };
    const listing = { ...topListing, choose: this.last && whicheverRemain, loadView: async () => viewOf };
    const listed = await answerListing(listing, snapshot, options);
    const answer = { ...listed, ...(machine && verdictOn(listed, machine, history.tracks, options.ignore)) };
    this.last = { snapshot, answer };
    return answer;
  }

  /** The next sample if it comes soon, and otherwise the last one as old. A late sample is kept for the next call. */
  async next(monitor: Monitor, intervalSeconds: number, stop: AbortSignal): Promise<TopAnswer | undefined> {
    if (!this.awaited) {
      const awaited: Pending = {
        sample: monitor.sample(this.last?.answer.findings),
        since: process.uptime(),
        hasCome: false,
      };
      this.awaited = awaited;
      const arrive = () => Object.assign(awaited, { hasCome: true });
      const least = patienceSeconds[this.last ? 'later' : 'first'];
      await withStepDeadline(Math.min(Math.max(least, intervalSeconds), patienceSeconds.most), stop, (deadline) =>
        Promise.race([awaited.sample.then(arrive, arrive), once(deadline, 'abort')]),
      );
    }
    const snapshot = this.awaited.hasCome && (await this.awaited.sample);
    if (stop.aborted) return undefined;
    if (!snapshot) return this.whileWaiting();
    const answer = await this.of(snapshot);
    this.awaited = undefined;
    return answer;
  }

  private waitedSeconds = () => (this.awaited ? process.uptime() - this.awaited.since : 0);

  private noAnswer = () =>
    unavailable('timed-out', `the driver has not answered for ${Math.round(this.waitedSeconds())} s`);

  private viewAt(snapshot: Snapshot, time: string): TopView {
    return topView(this.history, snapshot, time, styleOf(process.stdout, this.options).width);
  }

  private whileWaiting(): TopAnswer {
    const reason = this.noAnswer();
    this.history.markOld(reason);
    const view = this.viewAt(this.last?.snapshot ?? emptySnapshot({ overrides: {} }), new Date().toISOString());
    const notice = this.history.tracks.length > 0 ? [] : [toned(`No figures: ${reason.detail}.`, 'bad')];
    return {
      ...view,
      blocks: [...notice, ...view.blocks],
      screenBlocks: (width) => [...notice, ...view.screenBlocks(width)],
      command: 'top',
      status: this.last?.answer.status === 'broken' ? 'broken' : 'unknown',
      findings: this.last?.answer.findings ?? [],
      ok: false,
    };
  }
}
