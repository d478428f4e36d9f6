import { expect, it } from 'vitest';
import { momentOf, notesOn } from '../../../src/commands/top/notes';
import { placementIn } from '../../../src/host/system/control-group';
import { activityProperties } from '../../../src/machine/activity';
import { notCollected, unavailable } from '../../../src/snapshot/reading';

const holder = { types: ['compute'], usedBytes: 2 ** 31 };
const zeros = Object.fromEntries(activityProperties.map(({ key }) => [key, 0]));

/** The notes after these samples, a second apart. A number is a utilisation without counters, with `memoryPercent` beside it. */
function idsAfter(samples, processes = [holder], memoryPercent = 0) {
  const activityOf = (sample) => (typeof sample === 'number' ? notCollected : { seconds: 1, ...zeros, ...sample });
  const moments = samples.map((sample) =>
    momentOf(activityOf(sample), { gpuPercent: Number(sample) || 0, memoryPercent }, processes, 1),
  );
  return notesOn(moments, activityOf(samples.at(-1)), []).map(({ id }) => id);
}

const times = (count, ...samples) => Array(count).fill(samples).flat();
const busy = { kernelPercent: 100, smPercent: 95 };
const small = { kernelPercent: 100, smPercent: 15 };

it.each([
  ['FP32', [{ ...busy, fp32Percent: 80, dramPercent: 10 }], ['fp32-bound']],
  ['FP64', [{ ...busy, fp64Percent: 80 }], ['fp64-bound']],
  ['two units near each other', [{ ...busy, tensorPercent: 60, dramPercent: 50 }], []],
  ['no unit half busy', [{ ...busy, tensorPercent: 40 }], []],
  ['one small kernel', [{ kernelPercent: 100, smPercent: 1 }], ['small-kernels']],
  ['an all-reduce', [{ ...small, nvlinkTransmitBytesPerSecond: 367e9, nvlinkReceiveBytesPerSecond: 367e9 }], []],
  ['an all-reduce over PCIe', [{ ...small, pcieTransmitBytesPerSecond: 2e10 }], []],
  [
    'few multiprocessors and an unread link',
    [{ ...small, nvlinkReceiveBytesPerSecond: unavailable('failed', '') }],
    [],
  ],
  [
    'small kernels without NVLink',
    [{ ...small, nvlinkReceiveBytesPerSecond: unavailable('not-supported', '') }],
    ['small-kernels'],
  ],
  ['full utilisation without counters', times(10, 100), []],
  ['idleness', times(2, {}), ['idle-holder']],
  ['idleness without counters', times(2, 0), ['idle-holder']],
  ['a pause after work', [busy, ...times(8, {})], []],
  ['a long pause after work', [busy, ...times(10, {})], ['idle-holder']],
  ['a copy from the host', times(10, { pcieReceiveBytesPerSecond: 2e10 }), []],
  ['gaps between steps', times(5, 80, 0), ['waiting']],
  ['steady gaps', times(6, { kernelPercent: 30, smPercent: 25 }), ['waiting']],
  ['gaps that were only just seen', times(3, 30), []],
  ['a job that has just begun', [...times(6, 0), ...times(4, 100)], []],
  ['a job that has just paused', [...times(5, 100), ...times(5, 0)], []],
])('%s', (_, samples, ids) => {
  expect(idsAfter(samples)).toEqual(ids);
});

it.each([[[]], [[{ ...holder, usedBytes: 2 ** 20 }]], [[{ ...holder, types: ['graphics'] }]]])(
  'blames neither idleness nor gaps on the processes %j',
  (processes) => {
    expect([idsAfter(times(10, 0), processes), idsAfter(times(10, 30), processes)]).toEqual([[], []]);
  },
);

it('without counters takes memory traffic for work, and says that it cannot see PCIe', () => {
  expect(idsAfter(times(10, 0), [holder], 40)).toEqual([]);
  const idle = momentOf(notCollected, { gpuPercent: 0, memoryPercent: 0 }, [holder], 1);
  expect(notesOn([idle], notCollected, [])[0].text).toContain('PCIe copies cannot be seen');
});

const id = '0123456789ab'.padEnd(64, 'c');

it.each([
  [`0::/system.slice/docker-${id}.scope`, '0123456789ab', null],
  [`12:memory:/docker/${id}\n0::/`, '0123456789ab', null],
  [`0::/kubepods.slice/kubepods-pod1_2.slice/cri-containerd-${id}.scope`, '0123456789ab', null],
  [`0::/machine.slice/libpod-${id}.scope/container`, '0123456789ab', null],
  ['0::/lxc.payload.web/init.scope', 'web', null],
  ['0::/system.slice/slurmstepd.scope/job_42/step_0/user/task_0', null, '42'],
  ['4:cpuset:/slurm_node1/uid_1000/job_42/step_batch', null, '42'],
  ['0::/user.slice/job_42.scope', null, null],
])('the control group %s', (groups, container, slurmJob) => {
  expect(placementIn(groups)).toEqual({ container, slurmJob });
});
