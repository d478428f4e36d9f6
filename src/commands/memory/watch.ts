import type { TextAnswer } from '../../cli/answer';
import { withStepDeadline } from '../../cli/deadline';
import { showFrames } from '../../cli/live/loop';
import { streamDisplay } from '../../cli/live/stream';
import type { CommonOptions } from '../../cli/options';
import { Sampler } from '../../collect/collector';
import { answerListing, type Listing } from '../../inspection/listing';
import { isReplay, planFor, probeSettings } from '../../inspection/source';
import { InputError } from '../../snapshot/input-error';

/** Shows a listing until it is interrupted, its reader goes away, or there is nothing left to watch. */
export async function watch(listing: Listing, options: CommonOptions, intervalSeconds: number): Promise<TextAnswer> {
  if (isReplay(options)) throw new InputError('--watch needs this machine, not a snapshot');
  const stopper = new AbortController();
  const sampler = new Sampler(planFor(listing.plan, options), probeSettings(options));
  const nextFrame = async () => {
    const snapshot = await withStepDeadline(options.timeout, stopper.signal, (deadline) => sampler.sample(deadline));
    if (stopper.signal.aborted) return undefined;
    const answer = await answerListing(listing, snapshot, options);
    return { answer, isLast: answer.status === 'no-gpu' || !sampler.canGoOn };
  };
  try {
    return { ...(await showFrames(nextFrame, streamDisplay(options), intervalSeconds, stopper)), text: '' };
  } finally {
    sampler.close();
  }
}
