import { spawnSync } from 'node:child_process';
import { cpSync, realpathSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { h100, h100x8, manyGpus } from '../fake/machines';
import { cliPath } from '../support/cli';
import { isRunning, onMachine, scratchFolder } from '../support/on-machine';

const commands = ['devices', 'memory', 'versions', 'libs', 'report'];
const waitFor = (check) => vi.waitFor(check, { timeout: 10_000, interval: 20 });
const evidenceOf = ({ json }) => json.findings[0].evidence.join('\n');

/** Something of each command's own that does not depend on libcuda. */
const whatSurvives = {
  devices: { devices: [{ name: 'NVIDIA H100 80GB HBM3', temperatureCelsius: 35 }] },
  memory: { devices: [{ memory: { totalBytes: 85_520_809_984 } }] },
  versions: { driver: '580.178.04', kernelModule: '580.178.04' },
  libs: {
    libraries: [
      { name: 'libcuda', selected: true },
      { name: 'libnvidia-ml', kind: 'driver' },
    ],
  },
  report: { nvml: { driverVersion: '580.178.04' } },
};

describe.each(commands)('%s', (command) => {
  // One command is enough for the quick tier.
  const tier = { tags: command === 'devices' ? [] : ['slow'] };

  it('names the call that hangs, and keeps the rest', { tags: [...tier.tags, 'fresh'] }, async () => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuDriverGetVersion', action: 'hang' }] });
    const result = machine.json(`${command} --timeout 4`);
    expect(result).toMatchObject({
      code: 1,
      ids: ['driver-hang'],
      json: { status: 'broken', ...whatSurvives[command] },
    });
    expect(evidenceOf(result)).toMatch(/^cuDriverGetVersion had not finished .* in .*\/libcuda\.so\.1$/);
    await waitFor(() => expect(machine.probePids().filter(isRunning)).toEqual([]));
  });

  it('names the call that crashes, and keeps the rest', tier, () => {
    const result = onMachine(h100(), { faults: [{ call: 'cuDriverGetVersion', action: 'segfault' }] }).json(command);
    expect(result).toMatchObject({ code: 1, stderr: '', ids: ['driver-crash'], json: whatSurvives[command] });
    expect(evidenceOf(result)).toContain('cuDriverGetVersion crashed (SIGSEGV)');
  });

  it('is not disturbed by libraries that print', tier, () => {
    const faults = ['load:libcuda', 'cuInit', 'nvmlInit_v2'].map((call) => ({ call, action: 'print' }));
    expect(onMachine(h100(), { faults }).json(command)).toMatchObject({
      code: 0,
      stderr: '',
      ids: [],
      json: whatSurvives[command],
    });
  });

  it('names the file that is cut short, and keeps the rest', tier, () => {
    const machine = onMachine(h100());
    const file = join(machine.libDir, 'libcuda.so.1');
    truncateSync(realpathSync(file), statSync(file).size >> 1);
    const result = machine.json(command === 'report' ? 'report --include-private' : command);
    expect(result).toMatchObject({ code: 1, ids: ['driver-library-corrupt'], json: whatSurvives[command] });
    expect(evidenceOf(result)).toContain(file);
    expect(evidenceOf(result)).toContain('SIGBUS');
  });
});

describe('a broken NVML', () => {
  it.each([
    ['hang', 'driver-hang', 'timed-out'],
    ['exit', 'driver-crash', 'crashed'],
    [999, 'nvml-init-failed', 'failed'],
  ])('that answers %s leaves the view of CUDA', { tags: 'slow' }, (action, id, reason) => {
    const { code, ids, json } = onMachine(h100(), { faults: [{ call: 'nvmlInit_v2', action }] }).json(
      'devices --timeout 4',
    );
    expect({ code, ids }).toEqual({ code: 1, ids: [id] });
    expect(json.devices).toMatchObject([{ cudaIndex: 0, nvmlIndex: null, multiprocessors: 132 }]);
    expect(json.unavailable['/devices/0/nvmlIndex'].reason).toBe(reason);
  });

  it.each(['segfault', 'hang'])(
    'costs one GPU the rest of its fields when a call for it ends in a %s',
    { tags: 'slow' },
    (action) => {
      const profile = h100x8();
      const { json } = onMachine(profile, { faults: [{ call: 'nvmlDeviceGetPowerUsage', action, device: 2 }] }).json(
        'devices --timeout 5',
      );
      expect(json.devices.map(({ power }) => power.drawWatts === null)).toEqual([
        false,
        false,
        true,
        false,
        false,
        false,
        false,
        false,
      ]);
      expect(json.devices[2].temperatureCelsius).toBe(35);
      expect(json.findings).toMatchObject([{ deviceUuids: [profile.gpus[2].uuid] }]);
    },
  );

  it('counts no GPU twice when it crashes before naming them', { tags: 'slow' }, () => {
    const faults = [{ call: 'nvmlDeviceGetUUID', action: 'segfault' }];
    const { json } = onMachine(manyGpus(3), { faults, hostFiles: false }).json('devices');
    expect(json.devices.map(({ cudaIndex }) => cudaIndex)).toEqual([0, 1, 2]);
    expect(json.findings[0].evidence).toHaveLength(1);
  });
});

describe('the deadline', () => {
  it('is not blamed on the driver when it comes before any call', () => {
    expect(onMachine(h100()).json('devices --timeout 0.001')).toMatchObject({
      code: 1,
      ids: ['inspection-incomplete'],
      json: { status: 'unknown' },
    });
  });

  it('lets a slow driver finish', { tags: 'slow' }, () => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuInit', action: 'slow', milliseconds: 1200 }] });
    expect(machine.json('devices --timeout 4')).toMatchObject({ code: 0, ids: [] });
  });
});

describe('probes', () => {
  it.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
    'die with the CLI on %s, though they are blocked in a call',
    async (signal) => {
      const hanging = ['cuInit', 'nvmlInit_v2'];
      const machine = onMachine(h100(), { faults: hanging.map((call) => ({ call, action: 'hang' })) });
      const { child, ended } = machine.start('devices');
      await waitFor(() => expect(machine.calls().map(({ call }) => call)).toEqual(expect.arrayContaining(hanging)));
      expect(machine.probePids().filter(isRunning)).toHaveLength(2);
      child.kill(signal);
      expect((await ended).signal).toBe(signal);
      await waitFor(() => expect(machine.probePids().filter(isRunning)).toEqual([]));
    },
  );

  it('are abandoned when SIGKILL does not end them', { tags: 'slow' }, () => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuInit', action: 'hang' }] });
    // A process stuck in the kernel outlives the signal, as it does here where the signal is never sent.
    const script = `process.kill = () => true; process.argv = ['', '', 'devices', '--timeout', '4', '--json']; require(${JSON.stringify(cliPath)})`;
    const { status, stdout } = spawnSync(process.execPath, ['-e', script], {
      env: machine.env,
      timeout: 20_000,
      encoding: 'utf8',
    });
    expect(status).toBe(1);
    expect(JSON.parse(stdout).findings).toMatchObject([{ id: 'driver-hang' }]);
  });

  it('say so when koffi is not installed, rather than that there is no GPU', () => {
    const folder = scratchFolder();
    for (const part of ['bin', 'dist']) cpSync(part, join(folder, part), { recursive: true });
    const { status, stdout } = spawnSync(process.execPath, [join(folder, 'bin/cuda-inspect.js'), 'libs', '--json'], {
      env: onMachine(h100()).env,
      encoding: 'utf8',
    });
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'unknown',
      findings: [{ id: 'inspection-incomplete' }],
      libraries: [{ name: 'libcuda' }, {}],
    });
  });
});

describe('a large result', () => {
  const shell = (machine, pipeline) =>
    spawnSync('bash', ['--norc', '-o', 'pipefail', '-c', `"$0" "$1" ${pipeline}`, process.execPath, cliPath], {
      env: { ...machine.env, PATH: '/usr/bin:/bin' },
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });

  it('gives no error through head, and arrives whole through a slow reader', { tags: 'slow' }, () => {
    const machine = onMachine(manyGpus(64), { logCalls: false });
    expect(shell(machine, 'devices --all | head -1')).toMatchObject({ status: 0, stderr: '' });
    expect(JSON.parse(shell(machine, 'devices --all --json | (sleep 1; cat)').stdout).devices).toHaveLength(64);
  });

  it('is not lost silently on a full disk', () => {
    expect(shell(onMachine(h100()), 'devices > /dev/full')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot write'),
    });
  });
});
