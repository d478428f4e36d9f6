import { plural } from '../../diagnose/evidence';
import { wasCutShort } from '../../snapshot/fault';
import { field, isKnown, known, type Unavailable } from '../../snapshot/reading';
import type { LoadFigures, LoadSensors, WrongValues } from '../../snapshot/schema';
import { isTimeShared, type Measurement, type Speed } from './measurements';
import { leastPercentOf } from './peaks';

/** Each is the id of a finding. */
export type CauseId =
  | 'burn-wrong-result'
  | 'burn-load-failed'
  | 'burn-too-hot'
  | 'burn-power-brake'
  | 'burn-power-limit-lowered'
  | 'burn-clock-low'
  | 'burn-slow-for-its-clock'
  | 'burn-slower-than-neighbours';

export interface Cause {
  id: CauseId;
  text: string;
}

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');

/** A reason shows for an instant whenever the clock changes, so it counts only where it lasts. */
export function shows(sensors: LoadSensors | undefined, ...names: string[]): boolean {
  const least = Math.max(2, 0.2 * (sensors?.sampleCount ?? 0));
  return sensors?.reasons.some(({ reason, count }) => names.includes(reason) && count >= least) ?? false;
}

/** A load that was not tried, had no room or has no instruction is no fault. A call that the driver refuses is one. */
export const isFault = (outcome: Unavailable): boolean =>
  outcome.unavailable === 'not-supported'
    ? outcome.status !== undefined
    : !['not-collected', 'busy'].includes(outcome.unavailable) && !wasCutShort(outcome);

const mostListed = 8;

function wrongText({ count, multiprocessors, detail }: WrongValues): string {
  const sorted = multiprocessors.toSorted((left, right) => left - right);
  const place =
    sorted.length > mostListed
      ? `${sorted.length} multiprocessors`
      : `multiprocessor${sorted.length === 1 ? '' : 's'} ${sorted.join(', ')}`;
  return `${plural(count, 'wrong value', 'wrong values', whole(count))} on ${place}${detail ? `, such as ${detail}` : ''}`;
}

/** Heat and the power supply count for every load, since they lower the memory's speed as well. */
function protectionOf({ sensors: reading }: LoadFigures): Cause | undefined {
  const sensors = known(reading);
  const celsius = known(sensors?.celsius);
  if (shows(sensors, 'software-thermal', 'hardware-thermal'))
    return { id: 'burn-too-hot', text: `slowed by heat${celsius === undefined ? '' : `, at up to ${celsius} °C`}` };
  if (shows(sensors, 'power-brake')) return { id: 'burn-power-brake', text: "slowed by the power supply's brake" };
  if (shows(sensors, 'hardware-slowdown')) return { id: 'burn-power-brake', text: 'slowed by its hardware' };
  const [limit, usual] = [known(sensors?.limitWatts), known(sensors?.defaultLimitWatts)];
  if (!shows(sensors, 'power-cap') || !limit || !usual || limit >= 0.97 * usual) return undefined;
  return {
    id: 'burn-power-limit-lowered',
    text: `held at a limit of ${whole(limit)} W, in place of ${whole(usual)} W`,
  };
}

/** Shares of the boost clock. A power cap takes a small card such as the L4 to under half of it. */
const leastClock = { uncapped: 0.75, ever: 0.25 };

function lowClockOf(
  { device }: Measurement,
  { sensors: reading }: LoadFigures,
  { megahertz }: Speed,
): Cause | undefined {
  const boost = (known(known(device.cuda.attributes)?.CU_DEVICE_ATTRIBUTE_CLOCK_RATE) ?? 0) / 1000;
  const sensors = known(reading);
  const mayBeCapped =
    !sensors || sensors.sampleCount < 3 || sensors.reasons.some(({ reason }) => reason === 'power-cap');
  if (megahertz >= boost * (mayBeCapped ? leastClock.ever : leastClock.uncapped)) return undefined;
  const why = shows(sensors, 'application-clocks') ? ', as its clocks are set' : '';
  return { id: 'burn-clock-low', text: `ran at ${whole(megahertz)} of ${whole(boost)} MHz${why}` };
}

function slowWorkOf({ device }: Measurement, { percentOfPeak }: Speed): Cause | undefined {
  if (percentOfPeak === undefined || percentOfPeak >= leastPercentOf(device.cuda)) return undefined;
  return { id: 'burn-slow-for-its-clock', text: `did ${whole(percentOfPeak)}% of the work that its clock allows` };
}

/** Healthy GPUs of one model differ by 5% or more. */
export const leastShareOfPeers = 0.85;

export const modelOf = ({ device: { cuda } }: Measurement) => JSON.stringify([cuda.name, cuda.multiprocessors]);

export const isJudged = ({ device, outcome }: Measurement) =>
  field(outcome, 'isComplete') === true && !isTimeShared(device);

function lagOf(own: Measurement, { teraopsInKernels }: Speed, all: Measurement[]): Cause | undefined {
  const others = all
    .filter((other) => other.id === own.id && other !== own && isJudged(other) && modelOf(other) === modelOf(own))
    .flatMap(({ speed }) => speed?.teraopsInKernels ?? [])
    .sort((left, right) => left - right);
  const share = teraopsInKernels / (others[others.length >> 1] ?? 0);
  if (!(share < leastShareOfPeers)) return undefined;
  return { id: 'burn-slower-than-neighbours', text: `ran ${whole(100 - 100 * share)}% slower than its neighbours` };
}

/** Why a load failed. Work for each clock and the clock are judged apart, and a lag counts only if neither explains it. */
export function causesOf(measurement: Measurement, all: Measurement[]): Cause[] {
  const { outcome, speed } = measurement;
  if (!isKnown(outcome)) return isFault(outcome) ? [{ id: 'burn-load-failed', text: outcome.detail }] : [];
  const wrong: Cause[] = outcome.wrong.count > 0 ? [{ id: 'burn-wrong-result', text: wrongText(outcome.wrong) }] : [];
  const judged = isJudged(measurement) ? speed : undefined;
  const ofClock = protectionOf(outcome) ?? (judged && lowClockOf(measurement, outcome, judged));
  const ofWork = judged && slowWorkOf(measurement, judged);
  const lag = judged && !ofClock && !ofWork ? lagOf(measurement, judged, all) : undefined;
  return [...wrong, ofClock, ofWork, lag].filter((cause) => cause !== undefined);
}
