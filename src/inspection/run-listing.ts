import type { Answer } from '../cli/answer';
import { type CommonOptions, isReplay } from '../cli/options';
import { ProbeProcess } from '../collect/probe-process';
import { heading } from '../render/blocks';
import type { Section } from '../render/view';
import type { Listing } from './listing';

export async function runListing(listing: Listing, options: CommonOptions): Promise<Answer> {
  // Every listing asks NVML and the driver. Node starts for their probes while the code that asks them loads.
  const started = isReplay(options) ? [] : [new ProbeProcess(), new ProbeProcess()];
  try {
    return await (await import('./listing')).inspectAndAnswer(listing, options, [...started]);
  } finally {
    for (const probe of started) probe.discard();
  }
}

/** A listing's tables as a section of a report. `title` is for a view that has no heading of its own. */
export async function sectionOf(listing: Listing, title?: string): Promise<Section> {
  const view = await listing.loadView();
  return (subject) => [...(title ? [heading(title)] : []), ...view(subject).blocks];
}
