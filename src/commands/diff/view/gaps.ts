import { plural } from '../../../diagnose/evidence';
import { type Block, fields, heading, note } from '../../../render/blocks';
import { type Fleet, namesOf } from './subject';

/** One sentence for the facts that no machine could read, and one for those that only some collected. */
export function gapSentences(fleet: Fleet): string[] {
  const { gaps, machines } = fleet;
  const isOnAll = ({ why }: Fleet['gaps'][number]) => why.unavailable !== 'not-collected';
  const partial = gaps.filter((gap) => !isOnAll(gap) && gap.members.length < machines.length);
  const unread = gaps.filter((gap) => !partial.includes(gap));
  const lacking = [...new Set(partial.flatMap(({ members }) => members))].sort((left, right) => left - right);
  const who = lacking.length > 2 ? plural(lacking.length, 'machine') : namesOf(fleet, lacking);
  const titles = (some: Fleet['gaps']) => some.map(({ title }) => title).join(', ');
  return [
    ...(partial.length > 0 ? [`Not collected on ${who}, so not compared there: ${titles(partial)}.`] : []),
    ...(unread.length > 0 ? [`Unknown on ${machines.length === 2 ? 'both' : 'all'}: ${titles(unread)}.`] : []),
  ];
}

export function gapBlocks(fleet: Fleet, verbose: boolean): Block[] {
  if (fleet.gaps.length === 0) return [];
  if (!verbose) return [note(gapSentences(fleet).join(' '))];
  const rows = fleet.gaps.map(({ title, members, why }): [string, string] => [
    title,
    `${namesOf(fleet, members)}: ${why.detail}`,
  ]);
  return [heading('Not compared'), fields(rows)];
}
