import { machine } from '../../diagnose/cases/machines';

/** BF16 on a healthy H100 at its power cap. */
export function bf16({ megahertz = 1650, percent = 99, reasons = { 'power-cap': 50 }, sensors = {}, ...more } = {}) {
  const operationsPerClock = 40.96 * percent;
  const operations = operationsPerClock * 132 * megahertz * 5e6;
  return {
    seconds: 5,
    isComplete: true,
    work: { instruction: 'wgmma', operations, operationsPerClock, megahertz, multiprocessorCount: 132 },
    wrong: { count: 0, multiprocessors: [], detail: null },
    sensors: {
      ...{ sampleCount: 50, watts: 698, celsius: 67, limitWatts: 700, defaultLimitWatts: 700 },
      reasons: Object.entries(reasons).map(([reason, count]) => ({ reason, count })),
      ...sensors,
    },
    ...more,
  };
}

/** The recorded H100, once for each outcome of BF16. `device` goes over what `burn` saved of the first. */
export function burnt(outcomes, device = {}, cuda = {}) {
  return machine((snapshot) => {
    const [[gpu], [seen], [check]] = [snapshot.nvml.devices, snapshot.driver.devices, snapshot.ladder.devices];
    const copies = (of) =>
      outcomes.map((_, index) => ({
        ...of,
        ...(index > 0 && { index, uuid: `${gpu.uuid.slice(0, -2)}0${index}`, pciBusId: `0000:a${index}:00.0` }),
      }));
    snapshot.nvml.devices = copies(gpu);
    snapshot.driver.devices = copies({ ...seen, ...cuda });
    snapshot.ladder.devices = outcomes.map((_, index) => ({ ...check, index }));
    const devices = outcomes.map((outcome, index) => ({
      ...{ index, wasShared: false, loads: [{ id: 'bf16', outcome }] },
      ...{ newEccErrors: { corrected: 0, uncorrected: 0 }, newXids: [] },
      ...(index === 0 && device),
    }));
    snapshot.burn = { wasInterrupted: false, devices };
  });
}
