import { describe, expect, it } from 'vitest';
import { h100, MiB, manyGpus } from '../../fake/machines';
import { linkedProgram, observing, program } from '../../observe/support';
import { longestLine } from '../../support/on-machine';

const figures = ({ kind, usedBytes, usedHighBytes, reservedBytes, reservedHighBytes }) => [
  kind,
  ...[usedBytes, usedHighBytes, reservedBytes, reservedHighBytes].map((bytes) => bytes / MiB),
];
const pools = (words, ...machine) => observing(...machine).json('pools', words).json;

describe('pools -- program', () => {
  it.each(['linked', 'dlsym', 'proc-address', 'proc-address-v2', 'per-thread'])('counts by way of %s', (route) => {
    const json = pools([linkedProgram(), route, 'async=40', 'async=60', 'free-async']);
    expect(json.pools.map(figures)).toEqual([['default', 40, 100, 128, 128]]);
    expect(json.pools[0]).toMatchObject({
      deviceUuid: h100().gpus[0].uuid,
      releaseThresholdBytes: 0,
      allocations: { count: 2, freeCount: 1, largestBytes: 60 * MiB, sizes: [{ upToBytes: 64 * MiB, count: 2 }] },
    });
    expect(json.advice).toMatchObject([{ id: 'pool-memory-held-at-exit', bytes: 40 * MiB }]);
  });

  it('keeps devices, created pools and graph memory apart', () => {
    const profile = manyGpus(2);
    const json = pools(
      'dlsym async=1 device=1 async=2 pool=1 threshold=-1 set-pool=1 async=3 default-pool=0 from-pool=4 graph-memory=8 launch=2',
      profile,
    );
    const [first, second] = profile.gpus.map(({ uuid }) => uuid);
    expect(
      json.pools.map((pool) => [pool.deviceUuid, ...figures(pool).slice(0, 3), pool.releaseThresholdBytes]),
    ).toEqual([
      [first, 'default', 5, 5, 0],
      [second, 'default', 2, 2, 0],
      [second, 'created', 3, 3, 'unlimited'],
      [second, 'graph', 0, 8, null],
    ]);
  });

  it('follows the default stream from one device to the next', () => {
    const json = pools('dlsym default-stream async=1 device=1 default-stream async=2', manyGpus(2));
    expect(json.pools.map(({ usedBytes }) => usedBytes / MiB)).toEqual([1, 2]);
  });

  it('names a failed allocation or cuInit, and does not take it for a program without pools', () => {
    const { run } = observing(h100(), { faults: [{ call: 'cuMemAllocAsync', action: 2 }] });
    const outOfMemory = run('pools', 'dlsym try-async=900').stdout.replaceAll('\n', ' ');
    expect(outOfMemory).toMatch(/an allocation failed, of 900 MiB from the default pool: .*OUT_OF_MEMORY/);
    const noDevice = run('pools', 'dlsym', { CUDA_VISIBLE_DEVICES: '' }).stdout.replaceAll('\n', ' ');
    expect(noDevice).toMatch(/libcuda returned .*NO_DEVICE/);
    expect(outOfMemory + noDevice).not.toContain('turn them on');
  });

  it('stays short for hundreds of pools', () => {
    expect(observing().run('pools', 'dlsym pools=500').stdout.split('\n').length).toBeLessThan(60);
  });

  it('never reads a destroyed pool, and does not mix it with the next one under its handle', () => {
    const json = pools('dlsym pool=0 from-pool=5 destroy-pool free-async pool=0 from-pool=7');
    expect(json.exitCode).toBe(0);
    expect(json.pools.map((pool) => figures(pool).slice(0, 3))).toEqual([
      ['created', 0, 5],
      ['created', 7, 7],
    ]);
  });

  it('keeps a peak that the program resets', () => {
    expect(pools('dlsym async=90 free-async default-pool reset-peak async=1').pools[0].usedHighBytes).toBe(90 * MiB);
  });

  it('has the peak and the last use after a kill, though samples had thinned out', () => {
    const { code, json } = observing().json('pools', 'dlsym churn=5000 async=10 async=200 free-async raise=9');
    expect({ code, pools: json.pools.map(figures), advice: json.advice }).toEqual({
      code: 137,
      pools: [['default', 10, 210, 224, 224]],
      advice: [],
    });
    expect(json.processes).toMatchObject([{ exited: false, name: 'program' }]);
  });

  it('answers for a program with no pools, and says how to turn them on', () => {
    const { run, json } = observing();
    const words = 'dlsym plain=30 plain=20 free-async plain=5 free';
    expect(json('pools', words).json).toMatchObject({
      pools: [],
      plainMemory: [{ heldBytes: 30 * MiB, peakBytes: 50 * MiB, allocations: { count: 3, freeCount: 2 } }],
    });
    expect(run('pools', words).stdout).toContain('backend:cudaMallocAsync');
  });

  it.each([
    ['map=8', 16, 16],
    ['map=8 unmap=8', 8, 16],
    ['map=8 unmap=16', 0, 16],
    ['plain=8 plain=8 async=1 reset=0 plain=4', 4, 16],
    ['map=8 retain retain', 16, 16],
    ['plain=8 release-context=0 device=0 plain=4', 4, 8],
    ['plain=8 device=0 release-context=0', 8, 8],
    ['plain=8 destroy-context=0', 0, 8],
    ['plain=8 failed-free', 8, 8],
  ])('counts plain memory through %s', (words, held, peak) => {
    const faults = words.includes('failed') ? [{ call: 'cuMemFree_v2', action: 1 }] : [];
    expect(pools(`dlsym ${words}`, h100(), { faults })).toMatchObject({
      exitCode: 0,
      plainMemory: [{ heldBytes: held * MiB, peakBytes: peak * MiB }],
    });
  });

  it('advises a threshold only where the pool keeps giving memory back', { tags: 'slow' }, () => {
    expect(pools('dlsym churn-and-wait=20').advice).toMatchObject([
      { id: 'pool-releases-repeatedly', regrowthCount: 19 },
    ]);
    expect(pools('dlsym churn=20').advice).toEqual([]);
    expect(pools(`dlsym default-pool${' churn=1 trim'.repeat(6)}`).advice).toEqual([]);
    expect(pools('dlsym default-pool threshold=-1 churn-and-wait=20').advice).toEqual([]);
  });

  it('does not spoil a capture that is under way', () => {
    expect(pools('dlsym churn-during-capture')).toMatchObject({
      exitCode: 0,
      pools: [{ reservedHighBytes: 32 * MiB }],
    });
  });

  it('counts every call of a long run in bounded room', { tags: 'slow' }, () => {
    const [pool] = pools('dlsym churn=300000 hold-many=50000').pools;
    expect(pool).toMatchObject({ usedBytes: 0, allocations: { count: 350_000, freeCount: 350_000 } });
    expect(pool.samples.length).toBeLessThan(3000);
  });

  it('says how much it had to drop', () => {
    expect(observing().json('pools', 'dlsym pools=520')).toMatchObject({
      code: 1,
      json: { exitCode: 0, status: 'unknown', processes: [{ droppedRecords: 8 }] },
    });
  });

  it("gives a forked child none of its parent's figures", () => {
    const json = pools([program(), 'dlsym', 'plain=3', 'fork', 'plain=5']);
    expect(json.plainMemory.map(({ peakBytes }) => peakBytes / MiB)).toEqual([3, 5]);
  });

  it('draws the use over time within 80 columns', () => {
    const { stdout } = observing().run('pools', 'dlsym async=10 sleep=40 async=90 sleep=40 free-async sleep=40');
    expect(stdout).toMatch(/▂+█+▂+/);
    expect(longestLine(stdout)).toBeLessThanOrEqual(80);
  });
});
