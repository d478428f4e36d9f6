import { field, known } from '../../snapshot/reading';
import type { LoadSensors } from '../../snapshot/schema';
import { type Cause, isJudged, type Measurement, whole } from './measurements';

/** A reason shows for an instant whenever the clock changes, so it counts only where it lasts. */
export function shows(sensors: LoadSensors | undefined, ...names: string[]): boolean {
  const least = Math.max(2, 0.2 * (sensors?.sampleCount ?? 0));
  return sensors?.reasons.some(({ reason, count }) => names.includes(reason) && count >= least) ?? false;
}

/** Heat and the brake may cut a clock by any amount. They count for every load, since they slow the memory as well. */
function protectionOf(sensors: LoadSensors | undefined): Cause | undefined {
  const celsius = known(sensors?.celsius);
  if (shows(sensors, 'software-thermal', 'hardware-thermal'))
    return { id: 'burn-too-hot', text: `slowed by heat${celsius === undefined ? '' : `, at up to ${celsius} °C`}` };
  if (shows(sensors, 'power-brake')) return { id: 'burn-power-brake', text: "slowed by the power supply's brake" };
  return shows(sensors, 'hardware-slowdown') ? { id: 'burn-power-brake', text: 'slowed by its hardware' } : undefined;
}

function loweredLimitOf(sensors: LoadSensors | undefined): Cause | undefined {
  const [limit, usual] = [known(sensors?.limitWatts), known(sensors?.defaultLimitWatts)];
  if (!shows(sensors, 'power-cap') || !limit || !usual || limit >= 0.97 * usual) return undefined;
  const text = `held at a limit of ${whole(limit)} W, in place of ${whole(usual)} W`;
  return { id: 'burn-power-limit-lowered', text };
}

/** The least share of the boost clock that is healthy. The smaller a board's power, the deeper its cap cuts. */
function leastClockShare(sensors: LoadSensors | undefined): number {
  if (!sensors) return 0.25;
  const [watts, limit = 0, usual = limit] = [sensors.watts, sensors.limitWatts, sensors.defaultLimitWatts].map(known);
  // NVML gives the mean power of the last second, so only a longer load can disprove the flag.
  const drawsTooLittle = sensors.sampleCount >= 15 && watts !== undefined && watts < 0.6 * limit;
  const isFlagged = sensors.sampleCount < 3 || sensors.reasons.some(({ reason }) => reason === 'power-cap');
  if (!isFlagged || drawsTooLittle) return 0.75;
  return (usual >= 500 ? 0.55 : usual >= 200 ? 0.4 : 0.25) * (limit < usual ? limit / usual : 1);
}

function lowClockOf({ device, speed }: Measurement, sensors: LoadSensors | undefined): Cause | undefined {
  const boost = (known(known(device.cuda.attributes)?.CU_DEVICE_ATTRIBUTE_CLOCK_RATE) ?? 0) / 1000;
  if (!speed || speed.megahertz >= boost * leastClockShare(sensors)) return undefined;
  const why = shows(sensors, 'application-clocks') ? ', as its clocks are set' : '';
  return { id: 'burn-clock-low', text: `ran at ${whole(speed.megahertz)} of ${whole(boost)} MHz${why}` };
}

/** A GeForce computes a little below its highest memory clock, and idles far below. */
function lowMemoryClockOf({ device, id }: Measurement, sensors: LoadSensors | undefined): Cause | undefined {
  const [actual, most] = [known(sensors?.memoryMegahertz), known(field(device.gpu.nvml, 'maxMemoryClockMegahertz'))];
  if (id !== 'memory' || !actual || !most || actual >= 0.6 * most) return undefined;
  return { id: 'burn-clock-low', text: `its memory ran at ${whole(actual)} of ${whole(most)} MHz` };
}

/** Why the clocks were too low during a load. A healthy GPU at its power cap has no such cause. */
export function clockCausesOf(measurement: Measurement): Cause[] {
  const sensors = known(known(measurement.outcome)?.sensors);
  const protection = protectionOf(sensors);
  if (protection) return [protection];
  const low = isJudged(measurement) ? [lowClockOf(measurement, sensors), lowMemoryClockOf(measurement, sensors)] : [];
  return [loweredLimitOf(sensors), ...low].filter((cause) => cause !== undefined);
}
