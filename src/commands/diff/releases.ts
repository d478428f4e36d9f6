// A later release records more. That a snapshot lacks what its release did not look for says nothing of the machine.
import { isKnown, unavailable, wasCollected } from '../../snapshot/reading';
import { compareVersions } from '../../snapshot/version';
import { copyOf, type Filled, fillIn, gapOf, hasFault, holders, itemOf, itemsIn } from './column';
import { commonest, type Fact, type FactValue, type Value } from './fact';

const notRecorded = unavailable('not-collected', 'its release did not record this');

/** Being without the item wins a tie. Among findings it always wins, so that a healthy machine is not the odd one. */
function likeliestOf({ isFault }: Fact, values: (Value | undefined)[]): Value | undefined {
  const absent = values.filter((value) => value === undefined);
  return isFault && absent.length > 0 ? undefined : commonest([...absent, ...values.filter(Boolean)]);
}

/**
 * A machine whose release did not record something goes with the most of the sound others, and that is a gap. Where
 * all the others have a fault, it stands against them as unknown. `releases` has one entry a machine.
 */
export function acrossReleases(fact: Fact, all: FactValue[], releases: string[]): Filled {
  const [newest, ...earlier] = [...new Set(releases)].sort(compareVersions).reverse();
  if (!newest || earlier.length === 0) return { column: all, gaps: [] };
  const isBefore = (release: string, member: number) => compareVersions(releases[member] ?? '', release) < 0;
  const column = copyOf(all);

  const isCompared = !fact.isOptional && all.some((value) => value !== undefined && isKnown(value));
  const lacking = holders(all, (value, member) => isCompared && !wasCollected(value) && isBefore(newest, member));
  const told = all.filter((value, member) => value !== undefined && !lacking.includes(member));
  const standsAgainst = told.every((value) => hasFault(fact, value));
  for (const member of lacking) column[member] = standsAgainst ? notRecorded : undefined;
  const gaps = lacking.length > 0 && !standsAgainst ? gapOf(fact, '', lacking, notRecorded) : [];

  const itemized = holders(all, (value) => value instanceof Map);
  for (const item of itemsIn(all)) {
    const since = fact.recordedSince?.(item);
    if (!since) continue;
    const older = itemized.filter((member) => isBefore(since, member));
    // An older snapshot that has the item shows that its release could tell.
    if (older.length === 0 || older.some((member) => itemOf(all[member], item))) continue;
    const sound = itemized
      .filter((member) => !isBefore(since, member))
      .map((member) => itemOf(all[member], item))
      .filter((each) => !hasFault(fact, each));
    const usual = sound.length > 0 ? likeliestOf(fact, sound) : notRecorded;
    if (usual) fillIn(column, older, item, usual);
    // A detail may be absent for the plain reason that its subject is.
    if (sound.length > 0 && !fact.isDetail) gaps.push(...gapOf(fact, item, older, notRecorded));
  }
  return { column, gaps };
}
