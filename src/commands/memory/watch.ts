import type { TextAnswer } from '../../cli/answer';
import { showFrames } from '../../cli/live/loop';
import { streamDisplay } from '../../cli/live/stream';
import { type CommonOptions, isReplay } from '../../cli/options';
import { answerListing, type Listing } from '../../inspection/listing';
import { Monitor } from '../../inspection/monitor';
import { planFor, probeSettings } from '../../inspection/source';
import { isCutShort } from '../../snapshot/fault';
import type { Finding } from '../../snapshot/finding';
import { InputError } from '../../snapshot/input-error';

/** Shows a listing until it is interrupted, its reader goes away, or there is nothing left to watch. */
export async function watch(listing: Listing, options: CommonOptions, intervalSeconds: number): Promise<TextAnswer> {
  if (isReplay(options)) throw new InputError('--watch needs this machine, not a snapshot');
  const stopper = new AbortController();
  const monitor = new Monitor(planFor(listing.plan, options), probeSettings(options), stopper.signal, 'ends');
  let findings: Finding[] = [];
  const nextFrame = async () => {
    const snapshot = await monitor.sample(findings);
    if (!snapshot) return undefined;
    const answer = await answerListing(listing, snapshot, options);
    findings = answer.findings;
    const hasNvmlFailed = snapshot.faults.some((fault) => fault.probe === 'nvml' && !isCutShort(fault));
    return { answer, isLast: answer.status === 'no-gpu' || hasNvmlFailed };
  };
  try {
    return { ...(await showFrames(nextFrame, streamDisplay(options), intervalSeconds, stopper)), text: '' };
  } finally {
    monitor.close();
  }
}
