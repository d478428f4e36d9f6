import { uuidOfDevice } from '../../machine/cuda-devices';
import { note } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import type { View } from '../../render/view';
import { isKnown, known, reasonOf } from '../../snapshot/reading';
import { resultColumns, resultsView } from '../results-view';
import { isTimeShared } from './measurements';
import type { BurnResult } from './results';
import type { BurnData } from './schema';

const figureColumns = columnNames(`teraopsPerSecond percentOfPeak errorCount faultyMultiprocessors instruction
  clockMegahertz powerDrawWatts temperatureCelsius testedBytes seconds`);

export const burnColumns = [...resultColumns, ...figureColumns];

const rounded = (value: number | undefined) => (value === undefined ? null : Number(value.toPrecision(4)));

function figuresOf({ outcome, speed, device }: BurnResult) {
  const { work, wrong, sensors, seconds } = known(outcome) ?? {};
  return {
    teraopsPerSecond: rounded(speed?.teraopsPerSecond),
    percentOfPeak: isTimeShared(device) ? null : rounded(speed?.percentOfPeak),
    errorCount: wrong?.count ?? null,
    faultyMultiprocessors: wrong?.multiprocessors ?? [],
    instruction: work && 'instruction' in work ? work.instruction : null,
    clockMegahertz: rounded(speed?.megahertz),
    powerDrawWatts: rounded(known(known(sensors)?.watts)),
    temperatureCelsius: known(known(sensors)?.celsius) ?? null,
    testedBytes: work && 'testedBytes' in work ? work.testedBytes : null,
    seconds: rounded(seconds),
  };
}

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

function gapNotes(results: BurnResult[]) {
  return gaps.flatMap(([applies, words]) => {
    const concerned = results.filter((result) => isKnown(result.outcome) && applies(result));
    const [devices, ids] = [({ device }: BurnResult) => device.cuda.index, ({ id }: BurnResult) => id].map((pick) =>
      [...new Set(concerned.map<unknown>(pick))].join(', '),
    );
    return concerned.length > 0 ? note(`CUDA ${devices}: ${words(ids ?? '')}.`) : [];
  });
}

export function burnView(
  results: BurnResult[],
  ok: boolean,
  reservations: string[],
  interrupted: boolean,
): View<BurnData> {
  const ending = interrupted ? ['It was interrupted.'] : [];
  const caveat = ok ? ['A pass does not rule out silent corruption in other work.'] : [];
  const view = resultsView(results, ok, [...ending, ...reservations, ...caveat]);
  const figures = results.map(figuresOf);
  const rows = view.data.results.flatMap((row, place) => (figures[place] ? { ...row, ...figures[place] } : []));
  const devices = [...new Set(results.map(({ device }) => device))].map((device) => ({
    uuid: uuidOfDevice(device),
    cudaIndex: device.cuda.index,
    newEccErrors: device.newEccErrors,
    newXids: device.newXids,
  }));
  return {
    ...view,
    data: { ok, interrupted, results: rows, devices },
    blocks: [...view.blocks, ...gapNotes(results)],
    columns: burnColumns,
    rows,
  };
}
