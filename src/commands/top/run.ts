import { setTimeout as sleep } from 'node:timers/promises';
import type { TextAnswer } from '../../cli/answer';
import { type Display, showFrames } from '../../cli/live/loop';
import { canRedraw, streamDisplay } from '../../cli/live/stream';
import { type CommonOptions, isReplay } from '../../cli/options';
import { formatAnswer } from '../../cli/output';
import { protectInputs } from '../../collect/io/save';
import { Monitor } from '../../inspection/monitor';
import { obtainSnapshot, planFor, probeSettings } from '../../inspection/source';
import { fileDisplay, screenDisplay } from './displays';
import { Frames, type TopAnswer, topListing } from './frames';

export interface TopOptions {
  once?: true;
  interval: number;
  output?: string;
}

type Options = CommonOptions & TopOptions;

const fileOf = ({ output }: Options) => (output === '-' ? undefined : output);

/** Activity is a mean over some time, so the frame is that of a second sample, an interval after the first. */
async function measureOnce(monitor: Monitor, options: Options): Promise<TopAnswer> {
  const frames = new Frames(options, false);
  const sample = async () => {
    const snapshot = await monitor.sample();
    if (!snapshot) throw new Error('a sample was stopped, though nothing stops it');
    return frames.of(snapshot);
  };
  const first = await sample();
  if (first.status !== 'ok') return first;
  await sleep(options.interval * 1000);
  return sample();
}

async function showOnce(answer: TopAnswer, options: Options): Promise<TextAnswer> {
  const file = fileOf(options);
  if (file === undefined) return { ...answer, text: formatAnswer(answer, options, 0) };
  await fileDisplay(file, options).show({ answer, isLast: true }, 0);
  return { ...answer, text: '' };
}

function displayFor(options: Options, quit: () => void): Display<TopAnswer> {
  const file = fileOf(options);
  if (file !== undefined) return fileDisplay(file, options);
  return canRedraw(options) ? screenDisplay(options, quit) : streamDisplay(options);
}

export async function runTop(given: Options): Promise<TextAnswer> {
  const options: Options = given.output === undefined ? given : { format: 'prometheus', ...given };
  if (isReplay(options)) {
    if (options.from !== undefined) protectInputs([options.from]);
    return showOnce(await new Frames(options, false).of(await obtainSnapshot(topListing.plan, options)), options);
  }
  const stopper = new AbortController();
  const monitor = new Monitor(planFor(topListing.plan, options), probeSettings(options), stopper.signal, 'goes-on');
  try {
    if (options.once) return await showOnce(await measureOnce(monitor, options), options);
    const frames = new Frames(options, true);
    const nextFrame = async () => {
      const answer = await frames.next(monitor, options.interval, stopper.signal);
      return answer && { answer, isLast: answer.status === 'no-gpu' };
    };
    const display = displayFor(options, () => stopper.abort());
    return { ...(await showFrames(nextFrame, display, options.interval, stopper)), text: '' };
  } finally {
    stopper.abort();
    monitor.close();
  }
}
