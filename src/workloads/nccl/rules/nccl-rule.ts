import { type Detection, type Rule, rule } from '../../../diagnose/rule';
import type { Machine } from '../../../machine';
import type { Severity } from '../../../snapshot/finding';
import { known } from '../../../snapshot/reading';
import type { NcclSection } from '../../../snapshot/schema';
import { byRank } from '../failures';

/** A rule that speaks only where the snapshot has the section of `nccl`. */
export function ncclRule<Id extends string>(
  id: Id,
  about: Rule['about'],
  detect: (section: NcclSection, machine: Machine) => Detection | undefined,
  severity: Severity = 'error',
): Rule<Id, never> {
  return rule({
    id,
    severity,
    step: 'result',
    topic: 'launch',
    about,
    detect(machine) {
      const section = known(machine.snapshot.nccl);
      return section && detect(section, machine);
    },
  });
}

/** NCCL's own words, from the logs of these ranks. */
export const warningsOf = (section: NcclSection, ranks: Iterable<number> = section.ranks.keys()): string[] =>
  byRank(
    section,
    [...ranks].flatMap((rank) =>
      (known(known(section.ranks[rank]?.log)?.warnings) ?? []).map((text): [number, string] => [rank, `"${text}"`]),
    ),
  );

export const asRemedies = (actions: string[]) => actions.map((action) => ({ text: action.replace(/\.$/, '') }));
