import { expect, it } from 'vitest';
import { compare } from '../../../src/commands/diff/compare';
import { profileOf } from '../../../src/commands/diff/profile';
import { busBandwidthOf } from '../../../src/workloads/nccl/figures';
import { ncclVerdict } from '../../../src/workloads/nccl/verdict';
import { machine } from '../../diagnose/cases/machines';
import { killed, section, stoppedAt, tested } from './snapshots';

it('bus bandwidth has the factors of nccl-tests', () => {
  const { runs } = section({ rate: 100 });
  expect(runs.map((run) => busBandwidthOf({ ranks: Array(8) }, run))).toEqual([175, 87.5, 100]);
});

it('a section that lacks a collective is no yes', () => {
  expect(ncclVerdict(section())).toMatchObject({ ok: true });
  expect(ncclVerdict(section({ runs: section().runs.slice(1) }))).toMatchObject({ ok: false, decided: false });
});

const groupsOf = (snapshots) => compare(snapshots.map((snapshot) => profileOf(snapshot))).groups;
const fleet = (...rates) => rates.map((rate) => tested({ rate }));

it('diff finds the slow node among rates that all differ', () => {
  const [usual, slow, ...others] = groupsOf([...fleet(471, 455, 240, 480, 449), machine()]);
  expect([usual.members, slow.members, others]).toEqual([[0, 1, 3, 4, 5], [2], []]);
  expect(slow.differences[0]).toMatchObject({
    title: 'NCCL bus bandwidth, all-reduce of 953.7 MiB on 2 ranks',
    reference: 'about 455 GB/s',
    value: 'slow: 240 GB/s',
  });
});

it('diff calls near rates alike, and tells a far one in a pair or among slow nodes', () => {
  const fleets = [fleet(449, 480), fleet(240, 480), fleet(240, 244, 480)];
  expect(fleets.map((each) => groupsOf(each).length)).toEqual([1, 2, 2]);
});

it('diff tells a node that fails, and one that takes another route', () => {
  const others = [stoppedAt('init', [killed]), tested({ change: () => ({ log: { routes: ['SHM'] } }) })];
  const [, ...groups] = groupsOf([...fleet(400, 410), ...others]);
  expect(groups.map(({ differences }) => differences[0].value).sort()).toEqual(['fails at init', 'pass, via SHM']);
});
