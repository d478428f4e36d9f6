import type { Answer } from '../cli/answer';
import { type CommonOptions, isReplay } from '../cli/options';
import { missingSections, type Plan } from '../collect/plan';
import type { ProbeProcess } from '../collect/probe-process';
import type { Topic } from '../diagnose/rule';
import { machineOf } from '../machine';
import { note } from '../render/blocks';
import type { Subject, View } from '../render/view';
import type { SectionName } from '../snapshot/format';
import { InputError } from '../snapshot/input-error';
import type { Snapshot } from '../snapshot/schema';
import { markIgnored, statusOf } from './findings';
import { chosenGpus, findingsAbout } from './selection';
import { boundedIfReplay, boundedView, obtainSnapshot, sourceOf } from './source';

/** A command that shows what is there, and adds the findings that come up on the way. */
export interface Listing<Shown extends View = View> {
  command: string;
  plan: Plan;
  /** A snapshot with none of these sections cannot answer at all. */
  needsOneOf: SectionName[];
  topics: Topic[];
  /** Picks the GPUs that --device names, where one that is absent must not be an error. */
  choose?: typeof chosenGpus | undefined;
  /** Each command pays for the code of its own view alone. */
  loadView(): Promise<(subject: Subject) => Shown>;
}

function requireSections({ command, plan, needsOneOf }: Listing, snapshot: Snapshot): SectionName[] {
  const missing = missingSections(plan, snapshot);
  if (needsOneOf.every((name) => missing.includes(name))) {
    throw new InputError(`${command} needs the section ${needsOneOf.join(' or ')}, which is missing from the snapshot`);
  }
  return missing;
}

export async function answerListing<Shown extends View>(
  listing: Listing<Shown>,
  snapshot: Snapshot,
  options: CommonOptions,
): Promise<Answer & Shown> {
  const missing = isReplay(options) ? requireSections(listing, snapshot) : [];
  const machine = boundedIfReplay(options, () => machineOf(snapshot));
  const gpus = (listing.choose ?? chosenGpus)(machine, options.device);
  const diagnose = await (await import('../diagnose/engine/load')).loadDiagnosis(listing.topics);
  const diagnosis = boundedIfReplay(options, () => diagnose(machine));
  const findings = markIgnored(findingsAbout(diagnosis, machine, options.device), options.ignore);
  const viewOf = await listing.loadView();
  const view = boundedView(options, () => viewOf({ machine, gpus }));
  const missingNote = missing.length > 0 ? [note(`Missing from the snapshot: ${missing.join(', ')}.`)] : [];
  return {
    ...view,
    blocks: [...view.blocks, ...missingNote],
    command: listing.command,
    status: statusOf(findings, missing.length === 0),
    source: sourceOf(snapshot, options),
    findings,
  };
}

export async function inspectAndAnswer(
  listing: Listing,
  options: CommonOptions,
  started: ProbeProcess[],
): Promise<Answer> {
  // The view and the rules load while the probes work.
  const [snapshot] = await Promise.all([
    obtainSnapshot(listing.plan, options, undefined, { started }),
    listing.loadView(),
    import('./warm-up').then(({ warmUp }) => warmUp(listing.topics, options)),
  ]);
  return answerListing(listing, snapshot, options);
}
