import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { familyIds } from '../../../src/snapshot/families';
import { h100, hgxH100, manyGpus, noGpu, rtx4090x8, withPeerFault } from '../../fake/machines';
import { buildOverlay, returning } from '../../fake/overlay';
import { hasRealDriver, isRunning, longestLine, onMachine, scratchFolder } from '../../support/on-machine';
import { driverOf } from '../../workloads/selftest/support';

const statuses = ({ results }) => results.map(({ status }) => status);
const three = 'selftest --only memory,events,entry-points';

describe('selftest', () => {
  it('passes what works, in one context, and leaves no process', { tags: ['fresh'] }, () => {
    const machine = onMachine(h100());
    const { code, json } = machine.json('selftest --only entry_points --only Memory,events');
    expect({ code, status: json.status, ok: json.ok, findings: json.findings }).toEqual({
      code: 0,
      status: 'ok',
      ok: true,
      findings: [],
    });
    expect(json.results).toMatchObject(
      ['memory', 'events', 'entry-points'].map((id) => ({ id, status: 'pass', deviceUuid: h100().gpus[0].uuid })),
    );
    const withContext = machine.calls().filter(({ call }) => call === 'cuDevicePrimaryCtxRetain');
    expect(new Set(withContext.map(({ pid }) => pid)).size).toBe(1);
    expect(isRunning(withContext[0].pid)).toBe(false);
  });

  it.each([
    ['segfault', /cuStreamWaitEvent crashed \(SIGSEGV\)/],
    ['hang', /cuStreamWaitEvent had not finished/],
    [700, /cuStreamWaitEvent returned 700/],
  ])('loses only one family to a call that gives %s', { tags: 'slow' }, (action, detail) => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuStreamWaitEvent', action }] });
    const { code, json } = machine.json(`${three} --timeout 4`);
    expect([code, json.status, statuses(json)]).toEqual([1, 'broken', ['pass', 'fail', 'pass']]);
    expect(json.results[1].detail).toMatch(detail);
    expect(json.findings).toMatchObject([{ id: 'feature-broken', title: 'The family events does not work here' }]);
  });

  it('tells what is not offered from what is offered and refused', () => {
    const profile = rtx4090x8();
    const machine = onMachine({ ...profile, cudaVersion: '12.2', gpus: profile.gpus.slice(0, 1) });
    const refusing = returning(801, ['cuMemAllocManaged', 'cuIpcGetMemHandle']);
    const libcuda = buildOverlay(join(scratchFolder(), 'refusing.so'), refusing, driverOf(machine));
    const { json } = machine.json(
      `selftest --only managed-memory,cluster-launch,conditional-nodes,ipc,profiler --libcuda ${libcuda}`,
    );
    expect(json.results.map(({ status, detail }) => `${status}: ${detail}`)).toEqual([
      'fail: the driver offers it, yet cuMemAllocManaged returned 801 (CUDA_ERROR_NOT_SUPPORTED)',
      'unsupported: needs compute capability 9.0',
      'unsupported: needs a driver for CUDA 12.3, and this one is for 12.2',
      'unsupported: cuIpcGetMemHandle returned 801 (CUDA_ERROR_NOT_SUPPORTED)',
      'unsupported: the library has no cuProfilerStart',
    ]);
  });

  it('is no pass when a family that was named is not offered', () => {
    const { code, json } = onMachine(h100()).json('selftest --only memory,multicast');
    expect([code, json.status, statuses(json), json.findings]).toEqual([1, 'unmet', ['pass', 'unsupported'], []]);
  });

  it('leaves a full GPU alone, which is no pass, and says so once', () => {
    const profile = h100();
    profile.gpus[0].memory.usedBytes = 84e9;
    const machine = onMachine(profile);
    const { code, json } = machine.json('selftest');
    expect([code, json.status, statuses(json)]).toEqual([1, 'unknown', familyIds.map(() => 'skipped')]);
    expect(machine.run('selftest').stdout).toMatch(/– all +skipped: only \d+ of/);
    expect(machine.calls().filter(({ call }) => call === 'cuDevicePrimaryCtxRetain')).toEqual([]);
  });

  it('blames no family where no plain kernel runs', () => {
    const { code, json } = onMachine(h100(), { faults: [{ call: 'cuLaunchKernel', action: 'nothing' }] }).json(three);
    expect([code, statuses(json), json.findings[0].id]).toEqual([
      1,
      ['skipped', 'skipped', 'skipped'],
      'kernel-launch-failed',
    ]);
  });

  it.skipIf(hasRealDriver)('is no pass without a GPU', () => {
    expect(onMachine(noGpu()).json('selftest')).toMatchObject({ code: 1, json: { status: 'no-gpu', results: [] } });
  });

  it('shows GPUs that are alike once, within 80 columns', () => {
    const { stdout } = onMachine(manyGpus(3), {
      faults: [{ call: 'cuMemsetD32_v2', action: 'nothing', device: 1 }],
    }).run('selftest --only memory');
    expect(stdout).toMatch(
      /^CUDA 0, 2: NVIDIA H100.*\n✔ memory[\s\S]*\nCUDA 1: .*\n✖ memory[\s\S]*2 passed, 1 failed\.\n$/,
    );
    expect(longestLine(stdout)).toBeLessThanOrEqual(80);
  });

  it.each([
    ['selftest --only graph', /"graph" is not a family. The families are memory, copies/],
    ['selftest --passive', /--passive forbids/],
    ['check --passive --feature ipc', /--feature runs work on the GPU/],
    ['report --prove --demo', /needs this machine/],
  ])('refuses %s', (command, message) => {
    expect(onMachine(h100()).json(command)).toMatchObject({
      code: 2,
      json: { error: { message: expect.stringMatching(message) } },
    });
  });
});

describe('check', () => {
  const rowsOf = ({ requirements }) => Object.fromEntries(requirements.map(({ name, ...row }) => [name, row]));

  it('gates on families, from options or a file', { tags: 'slow' }, () => {
    const machine = onMachine(h100());
    expect(machine.json('check --feature memory --feature events').code).toBe(0);
    const config = join(scratchFolder(), 'check.json');
    writeFileSync(config, '{ "feature": ["memory", "multicast"] }');
    const { code, json } = machine.json(`check --config ${config}`);
    expect([code, json.status]).toEqual([1, 'unmet']);
    expect(rowsOf(json)).toMatchObject({
      'feature:memory': { ok: true },
      'feature:multicast': { ok: false, actual: expect.stringMatching(/^unsupported: needs/) },
    });
  });

  it('gates on peers', { tags: 'slow' }, () => {
    expect(onMachine(hgxH100()).json('check --peers -d 0,7').code).toBe(0);
    const { code, json } = onMachine(withPeerFault(hgxH100(), 'drops')).json('check --peers -d 0,7');
    expect([code, rowsOf(json).peers.ok, json.findings[0].id]).toEqual([1, false, 'p2p-broken-by-acs-iommu']);
  });

  it('does not take a snapshot without the proofs for a pass', { tags: 'slow' }, () => {
    const machine = onMachine(manyGpus(2));
    const file = join(scratchFolder(), 'machine.json');
    machine.run(`report -o ${file}`);
    expect(machine.json(`check --feature memory --from ${file}`)).toMatchObject({
      code: 1,
      json: { status: 'unknown' },
    });
    expect(machine.json(`check --peers --from ${file}`).code).toBe(1);
    expect(machine.json(`selftest --from ${file}`).json.error.message).toMatch(/report --prove/);
  });
});
