import { groupsOf } from '../../snapshot/collections';
import type { Finding } from '../../snapshot/finding';
import { isKnown, known, reasonOf } from '../../snapshot/reading';
import { isTimeShared } from './measurements';
import { newErrorsText } from './new-errors';
import type { BurnResult } from './results';

/** What a pass does not cover, each with the loads that it concerns. */
const gaps: [applies: (result: BurnResult) => unknown, words: (ids: string) => string][] = [
  [({ speed, device }) => speed && isTimeShared(device), () => 'other work shared the GPU, so its speed is not judged'],
  [
    ({ speed, device }) => speed && speed.percentOfPeak === undefined && !isTimeShared(device),
    (ids) =>
      `no verdict on the work for each clock in ${ids}: the peak is not known, or our instruction cannot reach it`,
  ],
  [({ outcome }) => !isKnown(known(outcome)?.sensors), (ids) => `heat and power were not read during ${ids}`],
  [
    ({ outcome, device }) => {
      const work = known(outcome)?.work;
      return (
        work &&
        'operations' in work &&
        work.operations > 0 &&
        work.multiprocessorCount < (known(device.cuda.multiprocessors) ?? 0)
      );
    },
    (ids) => `some multiprocessors got no work in ${ids}`,
  ],
  [({ device }) => !isKnown(device.newXids), () => 'Xids could not be read'],
  [
    ({ device }) => !isKnown(device.newEccErrors) && reasonOf(device.newEccErrors) !== 'not-supported',
    () => 'ECC errors could not be read',
  ],
];

export function gapsOf(results: BurnResult[]): string[] {
  return gaps.flatMap(([applies, words]) => {
    const concerned = results.filter((result) => isKnown(result.outcome) && applies(result));
    const [devices, ids] = [({ device }: BurnResult) => device.cuda.index, ({ id }: BurnResult) => id].map((pick) =>
      [...new Set(concerned.map<unknown>(pick))].join(', '),
    );
    return concerned.length > 0 ? `CUDA ${devices}: ${words(ids ?? '')}` : [];
  });
}

const objectionTo = (result: BurnResult, why = `${result.id}: ${result.detail}`) =>
  `CUDA ${result.device.cuda.index}, ${why}`;

function tooShort(results: BurnResult[], wanted: number): string | undefined {
  const secondsByDevice = groupsOf(
    results.map(({ device, outcome }) => [device, known(outcome)?.seconds ?? 0] as const),
  );
  const shortest = Math.min(...[...secondsByDevice.values()].map((all) => all.reduce((total, each) => total + each)));
  return shortest < wanted ? `The run took ${Math.floor(shortest * 10) / 10} s, not ${wanted} s` : undefined;
}

/**
 * A type that a GPU lacks is no failure, unless it was asked for by name. --ignore excuses a cause. `leastSeconds` is for
 * a saved run, which may be shorter than the one asked for.
 */
export function burnVerdict(results: BurnResult[], findings: Finding[], leastSeconds = 0, areTypesNamed = false) {
  const counts = (id: string) => !findings.some((finding) => finding.id === id && finding.ignored);
  const [failure] = results.flatMap((result) => {
    const { causes, status, device } = result;
    if (causes.some(({ id }) => counts(id)) || (areTypesNamed && status === 'unsupported')) return objectionTo(result);
    const errors = counts('burn-new-errors') && newErrorsText(device);
    return errors ? objectionTo(result, errors) : [];
  });
  const unfinished = results.find(
    ({ status, outcome }) => status === 'skipped' || known(outcome)?.isComplete === false,
  );
  const shortfall = failure || unfinished ? undefined : tooShort(results, leastSeconds);
  const undecided = unfinished ? objectionTo(unfinished) : shortfall;
  return {
    passes: !failure && !undecided && results.some(({ outcome }) => isKnown(outcome)),
    isDecided: failure !== undefined || !undecided,
    /** The first thing that speaks against a pass. */
    objection: failure ?? undecided,
    shortfall,
  };
}
