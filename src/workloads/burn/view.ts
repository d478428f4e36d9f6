import { uuidOfDevice } from '../../machine/cuda-devices';
import { note } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import type { View } from '../../render/view';
import { known } from '../../snapshot/reading';
import { resultColumns, resultsView } from '../results-view';
import { isTimeShared } from './measurements';
import type { BurnResult } from './results';
import type { BurnData } from './schema';
import { gapsOf } from './verdict';

const figureColumns = columnNames(`teraopsPerSecond percentOfPeak errorCount faultyMultiprocessors instruction
  clockMegahertz powerDrawWatts temperatureCelsius testedBytes seconds`);

export const burnColumns = [...resultColumns, ...figureColumns];

const rounded = (value: number | undefined) => (value === undefined ? null : Number(value.toPrecision(4)));

function figuresOf({ outcome, speed, device, wrong }: BurnResult) {
  const { work, sensors, seconds } = known(outcome) ?? {};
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

export function burnView(
  results: BurnResult[],
  ok: boolean,
  reservations: string[],
  interrupted: boolean,
  shortfall?: string,
): View<BurnData> {
  const ending = [...(interrupted ? ['It was interrupted.'] : []), ...(shortfall ? [`${shortfall}.`] : [])];
  const excuse = ok && results.some(({ status }) => status === 'fail') ? ['--ignore excuses what failed.'] : [];
  const caveat = ok ? ['A pass does not rule out silent corruption in other work.'] : [];
  const view = resultsView(results, ok, [...ending, ...reservations, ...excuse, ...caveat]);
  const gaps = gapsOf(results);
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
    data: { ok, interrupted, results: rows, devices, notExamined: gaps.concat(shortfall ?? []) },
    blocks: [...view.blocks, ...gaps.map((gap) => note(`${gap}.`))],
    columns: burnColumns,
    rows,
  };
}
