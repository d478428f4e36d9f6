import { type LoadId, loadIds } from '../../snapshot/loads';
import { known, mapReading, notCollected } from '../../snapshot/reading';
import type { Compared, Workload } from '../workload';
import { burnResults } from './results';

interface Asked {
  seconds: number;
  only?: readonly LoadId[] | undefined;
  force?: boolean | undefined;
}

export const burn = ({ seconds, only, force }: Asked): Workload<'burn'> => ({
  section: 'burn',
  plan: { driver: 'attributes' },
  run: async (run) => (await import('./run')).burnDevices(run, { seconds, ids: only ?? loadIds, force }),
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
  },
});
