import { expect, it } from 'vitest';
import { diagnose } from '../../../src/diagnose/engine';
import { machineOf } from '../../../src/machine';
import { unavailable } from '../../../src/snapshot/reading';
import { server } from '../../diagnose/cases/kernel/changes';
import { withLinksUp } from './snapshots';

const [module, card] = ['NVIDIA A100-SXM4-80GB', 'NVIDIA A100 80GB PCIe'];
const firstInMigMode = ({ nvml }) => Object.assign(nvml.devices[0], { migMode: { enabled: true, pending: true } });
const firstOfAnotherModel = ({ nvml, driver }) => {
  for (const { devices } of [nvml, driver]) devices[0].name = 'NVIDIA L4';
};
const firstUnread = ({ topology }) => Object.assign(topology.gpus[0], { nvlinks: unavailable('not-supported', 'no') });
const passedThrough = ({ topology }) => {
  for (const place of topology.gpus) place.virtualization = 'pass-through';
};

const withSwitches = (snapshot) => Object.assign(snapshot, { kernel: { ...server().kernel, nvswitchCount: 6 } });

it.each([
  ['none on any GPU of a board with switches', 'error', [[0, 0], 'switch', module, withSwitches]],
  ...['H20', 'H200', 'H800', 'B200'].map((model) => [
    `none on a board of ${model}s`,
    'error',
    [[0, 0], 'switch', `NVIDIA ${model}`, withSwitches],
  ]),
  ['none on H800 cards', undefined, [[0, 0], 'gpu', 'NVIDIA H800 PCIe', withSwitches]],
  ['none on a whole board in a guest', 'error', [[0, 0], 'switch', module, withSwitches, passedThrough]],
  ['none on the one GPU of a guest', undefined, [[0], 'switch', module, withSwitches, passedThrough]],
  ['none in MIG mode beside switches', undefined, [[0], 'switch', module, withSwitches, firstInMigMode]],
  ['cards beside switches', undefined, [[0, 0], 'gpu', card, withSwitches]],
  ['modules with no sign of switches', undefined, [[0, 0], 'gpu', module]],
  ['none to the switches', 'error', [[0, 12], 'switch', module]],
  ['some to the switches', 'warning', [[8, 12], 'switch', module]],
  ['none on a board without switches', 'warning', [[0, 8, 8, 8], 'gpu', module]],
  ['a bridge that works in part', 'warning', [[8, 8, 12, 12], 'gpu', card]],
  ['all up', undefined, [[12, 12], 'switch', module]],
  ['MIG mode', undefined, [[0, 12], 'switch', module, firstInMigMode]],
  ['another model', undefined, [[0, 12], 'switch', module, firstOfAnotherModel]],
  ['links that NVML does not report', undefined, [[0, 12], 'switch', module, firstUnread, passedThrough]],
  ['cards without bridges', undefined, [[0, 0], 'gpu', card]],
  ['a bridge on one pair', undefined, [[12, 12, 0, 0], 'gpu', card]],
  ['part of a board in a guest', undefined, [[0, 2, 4, 2], 'gpu', module, passedThrough]],
])('judges %s as %s', (_, severity, [counts, remoteKind, name, ...changes]) => {
  const findings = diagnose(machineOf(withLinksUp(counts, remoteKind, name, ...changes)), ['hardware']);
  expect(findings.find(({ id }) => id === 'nvlink-down')?.severity).toBe(severity);
});
