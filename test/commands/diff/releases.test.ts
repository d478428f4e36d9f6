// The recorded machine is from 0.1.0, so `upgraded` is the same machine as a later release sees it.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compare } from '../../../src/commands/diff/compare';
import { findingSince } from '../../../src/commands/diff/facts/findings';
import { profileOf } from '../../../src/commands/diff/profile';
import { gapSentences } from '../../../src/commands/diff/view/gaps';
import { rules } from '../../../src/diagnose/engine/rules';
import { notCollected } from '../../../src/snapshot/reading';
import { machine, withEnvironment } from '../../diagnose/cases/machines';

const onGpu = (fields) => (snapshot) => Object.assign(snapshot.nvml.devices[0], fields);
const upgraded = (...changes) =>
  machine(
    (snapshot) => Object.assign(snapshot, { toolVersion: '0.2.0' }),
    onGpu({
      recoveryAction: 'none',
      sramThresholdExceeded: false,
      fabricHealth: { summary: 'healthy', conditions: [] },
    }),
    ...changes,
  );
const compared = (...snapshots) => compare(snapshots.map((snapshot) => profileOf(snapshot)));
const membersOf = (...snapshots) => compared(...snapshots).groups.map(({ members }) => members);
const differences = (...snapshots) => compared(...snapshots).groups.flatMap((group) => group.differences);

const archList = (value) => withEnvironment({ TORCH_CUDA_ARCH_LIST: value });
const torchOf = ({ frameworks }) => frameworks.find(({ name }) => name === 'torch');
const followsCupti = (snapshot) => {
  const { libraries } = torchOf(snapshot);
  libraries.push({ ...libraries[0], soname: 'libcupti.so.13' });
};
const switchError = ({ kernelLog, nvml }) => {
  kernelLog.sxids = [{ code: 20034, pciBusId: nvml.devices[0].pciBusId, count: 1, ageSeconds: 60, isFatal: false }];
};

describe('what only a later release records', () => {
  it.each([
    ['Recovery action', () => {}],
    ['TORCH_CUDA_ARCH_LIST', archList('9.0')],
    ['Finding nvswitch-errors', switchError],
  ])('is no difference, and is named as not compared: %s', (title, change) => {
    const { groups, gaps } = compared(machine(), upgraded(change));
    expect(groups).toEqual([{ members: [0, 1], differences: [] }]);
    expect(gaps).toContainEqual(expect.objectContaining({ title, members: [0] }));
    expect(membersOf(upgraded(change), machine(), machine())).toEqual([[0, 1, 2]]);
  });

  it('is said of the machines that lack it, and of no others', () => {
    const machines = [{ label: 'old' }, { label: 'new' }];
    const passive = upgraded((snapshot) => Object.assign(snapshot, { ladder: notCollected }));
    expect(gapSentences({ machines, ...compared(machine(), passive) }).slice(0, 2)).toEqual([
      'Not collected on new, so not compared there: Kernel launch.',
      'Not collected on old, so not compared there: Recovery action, SRAM error threshold, Fabric health.',
    ]);
  });

  it('is said apart for two sets of machines of one size', () => {
    const gapOn = (title, members) => ({ title, members, why: notCollected });
    const gaps = [gapOn('Burn', [0, 1, 2]), gapOn('NCCL', [3, 4, 5])];
    expect(gapSentences({ machines: Array(6).fill({}), gaps })).toEqual(
      ['Burn', 'NCCL'].map((title) => `Not collected on 3 machines, so not compared there: ${title}.`),
    );
  });

  it("is no difference among a framework's libraries", () => {
    expect(membersOf(machine(), upgraded(followsCupti))).toEqual([[0, 1]]);
  });

  it.each([
    ['a variable', archList('8.0')],
    ['a warning', switchError],
    ['a degraded fabric', onGpu({ fabricHealth: { summary: 'degraded', conditions: [] } })],
    ['a GPU that needs a reset', onGpu({ recoveryAction: 'gpu-reset' })],
  ])('does not make a majority for %s out of the older snapshots', (_, change) => {
    expect(membersOf(upgraded(change), upgraded(), machine(), machine())).toEqual([[1, 2, 3], [0]]);
  });

  it('includes the findings that 0.1.0 lacked, and no others', () => {
    const known = readFileSync('test/fixtures/findings-0.1.0.txt', 'utf8').split(/\s+/);
    const ids = rules.map(({ id }) => id);
    expect(ids.filter((id) => findingSince(id))).toEqual(ids.filter((id) => !known.includes(id)));
  });

  it('still sets apart the machines that recorded it', () => {
    const usual = () => upgraded(archList('9.0'));
    expect(membersOf(machine(), upgraded(archList('8.0')), usual(), usual())).toEqual([[0, 2, 3], [1]]);
    expect(membersOf(machine(), upgraded(archList('8.0')), upgraded(), upgraded())).toEqual([[0, 2, 3], [1]]);
    expect(differences(upgraded(), upgraded(archList('9.0')))).toMatchObject([{ reference: 'not set', value: '9.0' }]);
  });

  it('stands against the older snapshot as unknown where it is an error', () => {
    const broken = () => upgraded(onGpu({ recoveryAction: 'gpu-reset' }));
    expect(differences(machine(), broken())).toMatchObject([
      { fact: 'recovery-action', kind: 'unknown', value: 'gpu-reset' },
      { item: 'gpu-needs-recovery', kind: 'unknown', reference: { unavailable: 'not-collected' }, value: 'error' },
    ]);
    expect(differences(machine(), broken())[0].reference.detail).toBe('its release did not record this');
    expect(compared(machine(), broken()).gaps.map(({ fact }) => fact)).not.toContain('recovery-action');
    expect(membersOf(machine(), machine(), upgraded(), broken())).toEqual([[0, 1, 2], [3]]);
  });
});

describe('what both releases record', () => {
  it.each([
    ['CUDA_LAUNCH_BLOCKING', withEnvironment({ CUDA_LAUNCH_BLOCKING: '1' })],
    ['Driver', ({ nvml }) => Object.assign(nvml, { driverVersion: '590.1' })],
  ])('is compared: %s', (title, change) => {
    expect(differences(machine(), upgraded(change))).toContainEqual(
      expect.objectContaining({ title, kind: 'changed' }),
    );
  });

  it('includes an item that another older snapshot has', () => {
    expect(membersOf(machine(followsCupti), upgraded(followsCupti), machine())).toEqual([[0, 1], [2]]);
  });

  it('is unknown where the later snapshot lacks it', () => {
    const blind = upgraded(({ nvml }) => Object.assign(nvml.devices[0], { eccMode: notCollected }));
    expect(differences(machine(), blind)).toMatchObject([{ fact: 'ecc-mode', kind: 'unknown' }]);
  });
});
