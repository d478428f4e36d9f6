import { plural } from '../../../diagnose/evidence';
import { type Block, fields, heading, note } from '../../../render/blocks';
import { groupsOf } from '../../../snapshot/collections';
import { type Fleet, namesOf } from './subject';

/** One sentence for the facts that no machine could read, and one for each set of machines that did not collect some. */
export function gapSentences(fleet: Fleet): string[] {
  const { gaps, machines } = fleet;
  const isOnAll = ({ why }: Fleet['gaps'][number]) => why.unavailable !== 'not-collected';
  const partial = gaps.filter((gap) => !isOnAll(gap) && gap.members.length < machines.length);
  const unread = gaps.filter((gap) => !partial.includes(gap));
  const who = (members: number[]) => (members.length > 2 ? plural(members.length, 'machine') : namesOf(fleet, members));
  const byMachines = groupsOf(partial.map((gap) => [gap.members.join(), gap] as const));
  const titles = (some: Fleet['gaps']) => some.map(({ title }) => title).join(', ');
  return [
    ...[...byMachines.values()].map(
      (some) => `Not collected on ${who(some[0]?.members ?? [])}, so not compared there: ${titles(some)}.`,
    ),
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
