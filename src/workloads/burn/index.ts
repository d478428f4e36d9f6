import type { Machine } from '../../machine';
import { type LoadId, loadIds } from '../../snapshot/loads';
import { known, mapReading, notCollected } from '../../snapshot/reading';
import type { Compared, Workload } from '../workload';
import { burntDevices, isJudged, measurementsOf } from './measurements';
import { burnResults } from './results';
import type { BurnSettings } from './run';

type Asked = Omit<BurnSettings, 'ids'> & { only?: readonly LoadId[] | undefined };

/** A job waits for its slowest GPU. The model is part of the item, so that only its like is held against it. */
function slowestRates({ gpus, snapshot }: Machine): [string, number][] {
  const rates = new Map<string, number>();
  for (const { id, device, speed } of measurementsOf(burntDevices(gpus, snapshot)).filter(isJudged)) {
    const item = `${id} on ${known(device.cuda.name) ?? 'an unnamed GPU'}`;
    if (speed) rates.set(item, Math.min(rates.get(item) ?? Infinity, speed.teraopsInKernels));
  }
  return [...rates];
}

export const burn = ({ only, ...settings }: Asked): Workload<'burn'> => ({
  section: 'burn',
  plan: { driver: 'attributes' },
  run: async (run) => (await import('./run')).burnDevices(run, { ...settings, ids: only ?? loadIds }),
  askedPart: ({ burn }) =>
    mapReading(burn, (section) => ({
      ...section,
      devices: section.devices.map((device) => ({
        ...device,
        loads:
          only?.map((id) => device.loads.find((load) => load.id === id) ?? { id, outcome: notCollected }) ??
          device.loads,
      })),
    })),
  stageOutcomes: ({ burn }) => (known(burn)?.devices ?? []).flatMap(({ loads }) => loads.map(({ outcome }) => outcome)),
  report: {
    title: 'Burn',
    async load() {
      const { burnView } = await import('./view');
      return ({ machine, gpus }) =>
        burnView(burnResults(gpus, machine.snapshot, machine.gpus), false, [], false).blocks;
    },
  },
  diff: {
    id: 'burn',
    title: 'Burn',
    read: ({ gpus, snapshot }) =>
      mapReading(snapshot.burn, () =>
        burnResults(gpus, snapshot, gpus).map(
          ({ id, device, status }): Compared => [id, device.gpu, status === 'skipped' ? undefined : status],
        ),
      ),
    rates: { title: 'Burn rate', unit: 'TOPS', read: slowestRates },
  },
});
