import { plural } from '../../diagnose/evidence';
import type { Gpu } from '../../machine/gpu';
import { formatBytes } from '../../snapshot/bytes';
import { isKnown, known } from '../../snapshot/reading';
import type { LoadFigures, Snapshot } from '../../snapshot/schema';
import type { Result } from '../results-view';
import { causesOf, isOfSharing } from './causes';
import { shows } from './clock';
import {
  burntDevices,
  type Cause,
  isTimeShared,
  type Measurement,
  measurementsOf,
  type Speed,
  whole,
} from './measurements';

export type BurnResult = Result & Measurement & { causes: Cause[] };

function speedText({ id, device }: Measurement, { teraopsPerSecond, percentOfPeak, megahertz }: Speed): string {
  const figure = teraopsPerSecond >= 100 ? whole(teraopsPerSecond) : teraopsPerSecond.toPrecision(3);
  const share = percentOfPeak === undefined || isTimeShared(device) ? '' : `, ${whole(percentOfPeak)}% of peak`;
  return `${figure} ${id === 'int8' ? 'TOPS' : 'TFLOPS'}${share} at ${whole(megahertz)} MHz`;
}

function figuresText(measurement: Measurement, { work, sensors: reading }: LoadFigures): string {
  const sensors = known(reading);
  const [watts, celsius] = [known(sensors?.watts), known(sensors?.celsius)];
  // NVML's reasons lag behind a change of load.
  const isAtCap = shows(sensors, 'power-cap') && (watts ?? 0) > 0.9 * (known(sensors?.limitWatts) ?? 0);
  const parts = [
    'testedBytes' in work && `${formatBytes(work.testedBytes)}, ${plural(work.passCount, 'pattern')}`,
    measurement.speed && speedText(measurement, measurement.speed),
    watts !== undefined && `${whole(watts)} W${isAtCap ? ' (its cap)' : ''}`,
    celsius !== undefined && `${celsius} °C`,
  ];
  return parts.filter(Boolean).join(', ');
}

function stateOf(measurement: Measurement, causes: Cause[], isDoubtful: boolean): Pick<Result, 'status' | 'detail'> {
  const { outcome } = measurement;
  const texts = causes.map(({ text }) => text);
  if (!isKnown(outcome)) {
    if (causes.length > 0) return { status: 'fail', detail: texts.join('; ') };
    return { status: outcome.unavailable === 'not-supported' ? 'unsupported' : 'skipped', detail: outcome.detail };
  }
  const figures = figuresText(measurement, outcome);
  if (causes.length > 0) return { status: 'fail', detail: [...texts, figures].filter(Boolean).join('; ') };
  if (isDoubtful) return { status: 'skipped', detail: `slow, but another process came to use the GPU; ${figures}` };
  if (outcome.isComplete) return { status: 'pass', detail: figures };
  return { status: 'skipped', detail: ['interrupted, with nothing wrong so far', figures].filter(Boolean).join('; ') };
}

/** GPUs that --device leaves out still count as neighbours, where they were loaded. */
export function burnResults(gpus: Gpu[], snapshot: Snapshot, allGpus: Gpu[]): BurnResult[] {
  const all = measurementsOf(burntDevices(allGpus, snapshot));
  return all
    .filter(({ device }) => gpus.includes(device.gpu))
    .map((measurement) => {
      const found = causesOf(measurement, all);
      const causes = found.filter((cause) => !(measurement.device.wasJoined && isOfSharing(cause)));
      return { ...measurement, causes, ...stateOf(measurement, causes, causes.length < found.length) };
    });
}
