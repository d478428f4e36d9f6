import { plural } from '../../diagnose/evidence';
import { median } from '../../snapshot/collections';
import { wasCutShort } from '../../snapshot/fault';
import { isKnown, type Unavailable } from '../../snapshot/reading';
import type { WrongValues } from '../../snapshot/schema';
import { clockCausesOf } from './clock';
import { type Cause, isJudged, type Measurement, type Speed, whole } from './measurements';
import { leastPercentOf } from './peaks';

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

function slowWorkOf({ device }: Measurement, { percentOfPeak }: Speed): Cause | undefined {
  if (percentOfPeak === undefined || percentOfPeak >= leastPercentOf(device.cuda)) return undefined;
  return { id: 'burn-slow-for-its-clock', text: `did ${whole(percentOfPeak)}% of the work that its clock allows` };
}

/** Healthy GPUs of one model differ by 5% or more. */
const leastShareOfPeers = 0.85;

const modelOf = ({ device: { cuda } }: Measurement) => JSON.stringify([cuda.name, cuda.multiprocessors]);

function lagOf(own: Measurement, { teraopsInKernels }: Speed, all: Measurement[]): Cause | undefined {
  const others = all
    .filter((other) => other.id === own.id && other !== own && isJudged(other) && modelOf(other) === modelOf(own))
    .flatMap(({ speed }) => speed?.teraopsInKernels ?? []);
  const share = teraopsInKernels / median(others, 'lower');
  if (!(share < leastShareOfPeers)) return undefined;
  return { id: 'burn-slower-than-neighbours', text: `ran ${whole(100 - 100 * share)}% slower than its neighbours` };
}

/** What another process on the GPU would cause as well. */
export const isOfSharing = ({ id }: Cause) => id === 'burn-slow-for-its-clock' || id === 'burn-slower-than-neighbours';

/** Why a load failed. Work for each clock and the clock are judged apart, and a lag counts only if neither explains it. */
export function causesOf(measurement: Measurement, all: Measurement[]): Cause[] {
  const { outcome, speed, wrong } = measurement;
  const ofResults: Cause[] = wrong?.count ? [{ id: 'burn-wrong-result', text: wrongText(wrong) }] : [];
  if (!isKnown(outcome))
    return isFault(outcome) ? [...ofResults, { id: 'burn-load-failed', text: outcome.detail }] : [];
  const judged = isJudged(measurement) ? speed : undefined;
  const ofClock = clockCausesOf(measurement);
  const ofWork =
    judged && (slowWorkOf(measurement, judged) ?? (ofClock[0] ? undefined : lagOf(measurement, judged, all)));
  return [...ofResults, ...ofClock, ...(ofWork ? [ofWork] : [])];
}
