import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { h100, manyGpus, mig } from '../../fake/machines';
import { isRunning, longestLine, onMachine, scratchFolder } from '../../support/on-machine';

const withGpu = (changes) => {
  const machine = h100();
  Object.assign(machine.gpus[0], changes);
  return machine;
};
const idsOf = ({ json }) => json.findings.map(({ id }) => id);
const statusesOf = ({ json }) => json.results.map(({ status }) => status);
const launchesOn = (machine) => machine.calls().filter(({ call }) => call === 'cuFuncSetAttribute');
const underWay = (machine) => vi.waitFor(() => expect(launchesOn(machine)).not.toEqual([]), { timeout: 20_000 });

describe('burn', () => {
  it('passes a healthy GPU in every type, and says what a pass does not show', () => {
    const { code, stdout } = onMachine(h100()).run('burn --seconds 0.1');
    expect(code).toBe(0);
    expect(stdout).toMatch(/✔ bf16 +[\d,.]+ TFLOPS, 98% of peak at 1,980 MHz/);
    expect(stdout).toMatch(/✔ memory +78[.\d]* GiB, \d+ patterns/);
    expect(stdout).toContain('8 passed. A pass does not rule out silent corruption');
    expect(longestLine(stdout)).toBeLessThanOrEqual(80);
  });

  it.each(['fp32', 'fp64', 'int8', 'memory'])('places a wrong value in %s on its multiprocessor', (id) => {
    const answer = onMachine(h100()).json(`burn --seconds 0.01 --only ${id}`, { FAKE_BURN_WRONG: `${id} 41` });
    expect([answer.code, idsOf(answer)]).toEqual([1, ['burn-wrong-result']]);
    expect(answer.json.results).toMatchObject([{ id, status: 'fail', faultyMultiprocessors: [41] }]);
    expect(answer.json.results[0].detail).toMatch(/wrong values on multiprocessor 41, such as/);
  });

  it('never passes a driver that runs nothing', () => {
    const faults = [
      { call: 'cuFuncSetAttribute', action: 'nothing' },
      { call: 'cuLaunchKernel', action: 'nothing', fromCall: 2 },
    ];
    const answer = onMachine(h100(), { faults }).json('burn --seconds 0.01 --only bf16,memory');
    expect([answer.code, idsOf(answer), statusesOf(answer)]).toEqual([1, ['burn-load-failed'], ['fail', 'fail']]);
  });

  it('keeps the wrong values of a load that then fails, and gives its time to the next', () => {
    const faults = [{ call: 'cuEventSynchronize', action: 719, fromCall: 4 }];
    const answer = onMachine(h100(), { faults }).json('burn --seconds 0.6 --only fp32,memory', {
      FAKE_BURN_WRONG: 'fp32 41',
    });
    expect(idsOf(answer)).toEqual(['burn-wrong-result', 'burn-load-failed']);
    expect(answer.json.results).toMatchObject([{ errorCount: 3, faultyMultiprocessors: [41] }, { status: 'pass' }]);
    expect(answer.json.results[1].seconds).toBeGreaterThanOrEqual(0.6);
  });

  it('takes a type that the driver is too old for as one that the GPU lacks', () => {
    const faults = [{ call: 'cuFuncSetAttribute', action: 222 }];
    expect(statusesOf(onMachine(h100(), { faults }).json('burn --only fp8'))).toEqual(['unsupported']);
  });

  it('loads its GPUs side by side, and names the one that lags', () => {
    const machine = onMachine(manyGpus(3));
    const answer = machine.json('burn --seconds 0.2 --only fp32', { FAKE_BURN_CLOCKS: '1980 1600 1950' });
    expect([idsOf(answer), statusesOf(answer)]).toEqual([['burn-slower-than-neighbours'], ['pass', 'fail', 'pass']]);
    expect(new Set(launchesOn(machine).map(({ pid }) => pid)).size).toBe(3);
  });

  it('names a lowered limit, which --ignore excuses', { tags: 'slow' }, () => {
    const gpu = { throttleMask: 4, powerLimitMilliwatts: 400_000, defaultPowerLimitMilliwatts: 700_000 };
    const { json } = onMachine(withGpu(gpu));
    const answer = json('burn --seconds 0.4 --only memory');
    expect([answer.code, idsOf(answer)]).toEqual([1, ['burn-power-limit-lowered']]);
    expect(answer.json.findings[0].fix[0].command).toMatch(/^sudo nvidia-smi -i GPU-[\w-]+ -pl 700$/);
    const ignoring = 'burn --seconds 0.4 --only fp32,memory --ignore burn-power-limit-lowered';
    expect([json(ignoring).code, json(ignoring, { FAKE_BURN_CLOCKS: '210' }).code]).toEqual([0, 1]);
  });

  it('leaves a GPU alone that another process uses, unless it is told not to', () => {
    const machine = onMachine(
      withGpu({ processes: [{ pid: 4321, types: ['compute', 'graphics'], usedBytes: 2 ** 20 }] }),
    );
    const answer = machine.json('burn --only fp32');
    expect([answer.code, answer.json.status, launchesOn(machine)]).toEqual([1, 'unknown', []]);
    expect(answer.json.results[0].detail).toBe('1 other process is using it; "burn --force" loads it anyway');
    const forced = machine.json('burn --only fp32 --seconds 0.01 --force', { FAKE_BURN_PERCENT: '40' });
    expect([forced.code, forced.json.results[0].percentOfPeak]).toEqual([0, null]);
  });

  it('fails on ECC errors and Xids that come while it runs, and not on earlier ones', async () => {
    const errors = (count) => ({ ...h100().gpus[0].eccErrors, volatileCorrected: count });
    const faults = [{ call: 'cuEventSynchronize', action: 'slow', milliseconds: 20 }];
    const machine = onMachine(withGpu({ eccErrors: errors(5), xidEvents: [31] }), { faults });
    const { ended, output } = machine.start('burn --seconds 2 --only memory --json');
    await vi.waitFor(
      () => expect(machine.calls().map(({ call }) => call)).toContain('nvmlDeviceRegisterEvents'),
      20_000,
    );
    await vi.waitFor(() => expect(machine.calls().at(-1).call).toMatch(/^cu(Launch|Mem)/));
    machine.update(withGpu({ eccErrors: errors(7), xidEvents: [31, 94] }));
    const { code } = await ended;
    const json = JSON.parse(output.stdout);
    expect([code, idsOf({ json })]).toEqual([1, ['burn-new-errors']]);
    expect(json.devices).toMatchObject([{ newXids: [94], newEccErrors: { corrected: 2, uncorrected: 0 } }]);
  });

  it('stops at once on Ctrl-C, even in a call that hangs, and leaves no probe', async () => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuEventSynchronize', action: 'hang' }] });
    const { child, ended, output } = machine.start('burn --json --timeout 600');
    await underWay(machine);
    child.kill('SIGINT');
    const { code } = await ended;
    expect({ code, ...JSON.parse(output.stdout) }).toMatchObject({
      code: 1,
      status: 'unknown',
      ok: false,
      interrupted: true,
    });
    expect(machine.probePids().filter(isRunning)).toEqual([]);
  });

  it('tries nothing more on a GPU after a hang', { tags: 'slow' }, () => {
    const faults = [{ call: 'cuEventSynchronize', action: 'hang' }];
    const answer = onMachine(h100(), { faults }).json('burn --only fp32,bf16 --timeout 3');
    expect([idsOf(answer), statusesOf(answer)]).toEqual([['burn-load-failed'], ['fail', 'skipped']]);
  });

  it('fails a type that was asked for and that the GPU lacks, and gives no verdict on an unknown model', () => {
    const { attributes } = h100().gpus[0];
    const { run } = onMachine(
      withGpu({ attributes: { ...attributes, COMPUTE_CAPABILITY_MAJOR: 8, COMPUTE_CAPABILITY_MINOR: 6 } }),
    );
    const { code, stdout } = run('burn --seconds 0.01 --only bf16,fp8', { FAKE_BURN_PERCENT: '10' });
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/✔ bf16[\s\S]*fp8 +unsupported[\s\S]*no verdict on the work/),
    ]);
  });

  it('loads a MIG instance', { tags: 'slow' }, () => {
    const answer = onMachine(mig()).json('burn --seconds 0.01 --only fp32 --force');
    expect(answer.json.results[0]).toMatchObject({ status: 'pass', deviceUuid: expect.stringMatching(/^MIG-/) });
  });

  it('is a requirement of check', { tags: 'slow' }, () => {
    const { json } = onMachine(h100());
    const requirementOf = (answer) => [
      answer.code,
      answer.json.requirements.find(({ name }) => name === 'burn').actual,
    ];
    expect(requirementOf(json('check --burn 0.1'))).toEqual([0, expect.stringMatching(/^pass/)]);
    expect(requirementOf(json('check --burn 0.1', { FAKE_BURN_WRONG: 'fp8 3' }))).toEqual([
      1,
      expect.stringMatching(/^CUDA 0, fp8: \d+ wrong values on multiprocessor 3/),
    ]);
  });

  it.each([
    ['check --burn', 0],
    ['check --burn 8', 0],
    ['check --burn 60', 1],
    ['burn', 0],
    ['burn --seconds 8', 0],
    ['burn --seconds 3600', 1],
    ['burn --seconds 8 --only fp32', 1],
  ])('takes a saved run of 8 s for no longer one: %s', (command, code) => {
    const answer = onMachine(h100()).run(`${command} --demo`);
    expect([answer.code, /The run took \d(\.\d)? s, not/.test(answer.stdout)]).toEqual([code, code === 1]);
  });

  it('tells in JSON too that a saved run was too short', () => {
    expect(onMachine(h100()).json('burn --seconds 3600 --demo').json).toMatchObject({
      status: 'unknown',
      notExamined: [expect.stringContaining('not 3600 s')],
    });
  });

  it('says in check where it did not judge the speed', { tags: 'slow' }, () => {
    const { stdout } = onMachine(withGpu({ name: 'NVIDIA H800' })).run('check --burn 0.1 --json');
    expect(stdout).toMatch(/"pass; CUDA 0: no verdict on the work for each clock in fp32/);
  });

  it('lets Ctrl-C end report, which then saves nothing', async () => {
    const [machine, folder] = [onMachine(h100()), scratchFolder()];
    const { child, ended } = machine.start(`report --burn -o ${folder}/node.json`);
    await underWay(machine);
    child.kill('SIGINT');
    expect([(await ended).signal, readdirSync(folder)]).toEqual(['SIGINT', []]);
  });

  it('is saved by report, replayed, and tells diff the slow machine', { tags: 'slow' }, () => {
    const [{ run, json }, folder] = [onMachine(h100()), scratchFolder()];
    const files = ['1980', '1960', '1550'].map((FAKE_BURN_CLOCKS, place) => {
      const file = join(folder, `node${place}.json`);
      expect(run(`report --burn 0.1 -o ${file}`, { FAKE_BURN_CLOCKS }).code).toBe(0);
      return file;
    });
    expect(json(`burn --only fp32 --from ${files[2]}`).json.results).toMatchObject([
      { status: 'pass', clockMegahertz: 1550 },
    ]);
    expect(run(`diff ${folder}`).stdout).toMatch(/majority \(2\): node\[0-1\]\s+node2\s+Burn rate, fp32.* slow: 51.3/);
  });
});
