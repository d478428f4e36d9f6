import { plural } from '../../diagnose/evidence';
import type { Gpu } from '../../machine/gpu';
import { formatBytes } from '../../snapshot/bytes';
import type { Finding } from '../../snapshot/finding';
import { isKnown, known } from '../../snapshot/reading';
import type { LoadFigures, Snapshot } from '../../snapshot/schema';
import type { Result } from '../results-view';
import { type Cause, causesOf, shows, whole } from './causes';
import { type Burnt, burntDevices, isTimeShared, type Measurement, measurementsOf, type Speed } from './measurements';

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

function stateOf(measurement: Measurement, causes: Cause[]): Pick<Result, 'status' | 'detail'> {
  const { outcome } = measurement;
  const texts = causes.map(({ text }) => text);
  if (!isKnown(outcome)) {
    if (causes.length > 0) return { status: 'fail', detail: texts.join('; ') };
    const hint =
      outcome.unavailable === 'busy' && /^(\d+ )?others? /.test(outcome.detail) ? '; --force loads it anyway' : '';
    return {
      status: outcome.unavailable === 'not-supported' ? 'unsupported' : 'skipped',
      detail: outcome.detail + hint,
    };
  }
  const figures = figuresText(measurement, outcome);
  if (causes.length > 0) return { status: 'fail', detail: [...texts, figures].filter(Boolean).join('; ') };
  if (outcome.isComplete) return { status: 'pass', detail: figures };
  return { status: 'skipped', detail: ['interrupted, with nothing wrong so far', figures].filter(Boolean).join('; ') };
}

/** GPUs that --device leaves out still count as neighbours, where they were loaded. */
export function burnResults(gpus: Gpu[], snapshot: Snapshot, allGpus: Gpu[]): BurnResult[] {
  const all = measurementsOf(burntDevices(allGpus, snapshot));
  return all
    .filter(({ device }) => gpus.includes(device.gpu))
    .map((measurement) => {
      const causes = causesOf(measurement, all);
      return { ...measurement, causes, ...stateOf(measurement, causes) };
    });
}

export function newErrorsText({ newEccErrors, newXids }: Burnt): string | undefined {
  const { corrected = 0, uncorrected = 0 } = known(newEccErrors) ?? {};
  const parts = [
    uncorrected > 0 && plural(uncorrected, 'uncorrected ECC error'),
    corrected > 0 && plural(corrected, 'corrected ECC error'),
    ...(known(newXids) ?? []).map((code) => `Xid ${code}`),
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}

/** A type that a GPU lacks is no failure, unless it was asked for by name. --ignore excuses a cause. */
export function burnVerdict(results: BurnResult[], findings: Finding[], areTypesNamed = false) {
  const counts = (id: string) => !findings.some((finding) => finding.id === id && finding.ignored);
  const failed = results.find(
    ({ causes, status }) => causes.some(({ id }) => counts(id)) || (areTypesNamed && status === 'unsupported'),
  );
  const withErrors = counts('burn-new-errors') ? results.find(({ device }) => newErrorsText(device)) : undefined;
  const undecided = results.find(({ status, outcome }) => status === 'skipped' || known(outcome)?.isComplete === false);
  const worst = failed ?? withErrors ?? undecided;
  const why =
    worst === withErrors && worst !== failed
      ? withErrors && newErrorsText(withErrors.device)
      : `${worst?.id}: ${worst?.detail}`;
  return {
    passes: !worst && results.some(({ outcome }) => isKnown(outcome)),
    isDecided: Boolean(failed ?? withErrors) || !undecided,
    /** The first thing that speaks against a pass. */
    objection: worst && `CUDA ${worst.device.cuda.index}, ${why}`,
  };
}
