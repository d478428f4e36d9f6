import { DriverStatus } from '../../cuda/tables/status';
import { devicesWith, type UsableDevice } from '../../machine/cuda-devices';
import type { Gpu } from '../../machine/gpu';
import { median } from '../../snapshot/collections';
import { type CopyId, copyIds } from '../../snapshot/copies';
import { wasCutShort } from '../../snapshot/fault';
import {
  isKnown,
  known,
  mapReading,
  type Reading,
  reasonOf,
  statusOf,
  type Unavailable,
  unavailable,
} from '../../snapshot/reading';
import type { CopyTiming, DeviceBandwidth, Snapshot } from '../../snapshot/schema';
import { memoryBusOf, memoryCeiling, pcieCeiling, pcieLinkOf } from './hardware';

export type Measured = UsableDevice & DeviceBandwidth;

/** The CUDA devices of these GPUs that `bandwidth` reached, each with what it found. */
export function measuredDevices(gpus: Gpu[], snapshot: Snapshot): Measured[] {
  return devicesWith(gpus, snapshot, known(snapshot.bandwidth));
}

const faults = ['failed', 'timed-out', 'crashed', 'symbol-missing', 'no-permission'] as const;

type Fault = Unavailable & { unavailable: (typeof faults)[number] | 'not-supported' };

/** A transfer that was not tried, or had no room, is no fault. A refusal is one, since every driver has these calls. */
export const isCopyFault = (reading: unknown): reading is Fault =>
  !wasCutShort(reading) &&
  (faults.some((fault) => fault === reasonOf(reading)) || statusOf(reading) === DriverStatus.NotSupported);

/** The rates are in GB/s. */
export interface Rates {
  median: number;
  slowest: number;
  fastest: number;
}

/** Both ways at once adds the directions up. A copy within the device reads each byte and writes it, over one bus. */
const timesCounted = (id: CopyId) => (id === 'both-ways-pinned' || id === 'within-device' ? 2 : 1);

function ratesOf(id: CopyId, { bytes, milliseconds }: CopyTiming): Rates {
  const rates = milliseconds.map((time) => (timesCounted(id) * bytes) / time / 1e6);
  return { median: median(rates), slowest: Math.min(...rates), fastest: Math.max(...rates) };
}

function ceilingOf(device: Measured, id: CopyId): Reading<number> {
  if (id === 'within-device') return mapReading(memoryBusOf(device), memoryCeiling);
  const oneWay = mapReading(pcieLinkOf(device, device.link), pcieCeiling);
  return mapReading(oneWay, (rate) => rate * timesCounted(id));
}

export interface Figure {
  id: CopyId;
  timing: Reading<CopyTiming>;
  rates: Reading<Rates>;
  ceiling: Reading<number>;
  isAboveCeiling: boolean;
  percent: Reading<number>;
}

export const crossesLink = ({ id }: { id: CopyId }) => id !== 'within-device';

export function figuresOf(device: Measured): Figure[] {
  const figures = copyIds.map((id) => {
    const timing = device.copies[id];
    const rates = mapReading(timing, (each) => ratesOf(id, each));
    const ceiling = ceilingOf(device, id);
    return { id, timing, rates, ceiling, isAboveCeiling: isKnown(rates) && isKnown(ceiling) && rates.median > ceiling };
  });
  return figures.map((figure) => {
    // One figure above a ceiling disproves it for all that share it.
    const isDisproved = figures.some((other) => other.isAboveCeiling && crossesLink(other) === crossesLink(figure));
    const subject = crossesLink(figure) ? 'link' : 'memory';
    const ceiling = isDisproved
      ? unavailable('not-visible', `copies are faster than the ${subject} that the driver reports could be`)
      : figure.ceiling;
    const percent = mapReading(figure.rates, ({ median }) => mapReading(ceiling, (most) => (100 * median) / most));
    return { ...figure, percent };
  });
}
