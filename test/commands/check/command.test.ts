import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { GiB, gb10, h100, h100x8, mig, noGpu, noPermission } from '../../fake/machines';
import { runCli, runJson } from '../../support/cli';
import { hasRealDriver, onMachine, scratchFolder } from '../../support/on-machine';

const rowsOf = ({ json }) => Object.fromEntries(json.requirements.map(({ name, actual, ok }) => [name, [actual, ok]]));

describe('check', () => {
  it('with no requirement asks for one working GPU', () => {
    const { code, json } = onMachine(h100()).json('check');
    expect({ code, ok: json.ok, status: json.status }).toEqual({ code: 0, ok: true, status: 'ok' });
    expect(json.requirements).toEqual([
      { name: 'gpus', expected: 'at least 1', actual: '1', ok: true },
      { name: 'kernel', expected: 'runs on each GPU', actual: 'right result on 1 of 1', ok: true },
      { name: 'findings', expected: 'no error', actual: 'none', ok: true },
    ]);
  });

  it('reports every requirement, also after one has failed', () => {
    const profile = { ...h100x8(), cudaVersion: '12.9' };
    profile.gpus[5].memory = { ...profile.gpus[5].memory, usedBytes: 50 * GiB };
    const result = onMachine(profile).json(
      'check --gpus 9 --min-cuda 12.10 --min-driver 550 --min-capability sm_90 --min-memory 80GB --min-free-memory 40GiB --name h100',
    );
    expect(result).toMatchObject({ code: 1, json: { ok: false, status: 'unmet' } });
    expect(rowsOf(result)).toEqual({
      gpus: ['8', false],
      'min-cuda': ['12.9', false],
      'min-driver': ['580.178.04', true],
      'min-capability': ['9.0', true],
      'min-memory': ['85.52 GB', true],
      'min-free-memory': ['29.17 GiB on 1 of 8 GPUs', false],
      name: ['NVIDIA H100 80GB HBM3', true],
      kernel: ['right result on 8 of 8', true],
      findings: ['none', true],
    });
  });

  it('judges what the job will get: the visible GPUs, a MIG instance, shared memory', { tags: 'slow' }, () => {
    expect(rowsOf(onMachine(h100x8()).json('check --gpus 2', { CUDA_VISIBLE_DEVICES: '3' })).gpus).toEqual([
      '1',
      false,
    ]);
    expect(onMachine(h100x8()).json('check -d nvml:0,nvml:3', { CUDA_VISIBLE_DEVICES: '3' }).code).toBe(1);
    expect(rowsOf(onMachine(mig()).json('check --min-memory 30GiB'))['min-memory']).toEqual([
      '16 GiB on 2 of 4 GPUs',
      false,
    ]);
    expect(
      rowsOf(onMachine(mig()).json('check --min-memory 30GiB', { CUDA_VISIBLE_DEVICES: '' }))['min-memory'][1],
    ).toBe(false);
    expect(onMachine(gb10()).json('check --min-memory 100GB --min-free-memory 100GB').code).toBe(0);
  });

  it('does not pass what it could not read, or a GPU too busy to try', { tags: 'slow' }, () => {
    const unreadable = h100();
    unreadable.gpus[0].memory = noPermission;
    unreadable.gpus[0].cudaTotalBytes = 80 * GiB;
    expect(onMachine(unreadable).json('check --min-free-memory 1GB')).toMatchObject({
      code: 1,
      json: { status: 'unknown' },
    });
    const busy = h100();
    busy.gpus[0].memory.usedBytes = 79 * GiB;
    const machine = onMachine(busy);
    expect(machine.json('check')).toMatchObject({ code: 1, json: { status: 'unknown' } });
    expect(Object.keys(rowsOf(machine.json('check --passive')))).toEqual(['gpus', 'findings']);
    expect(machine.json('check --passive').code).toBe(0);
  });

  it('drops no requirement: not through --ignore, --passive or a repeated option', { tags: 'slow' }, () => {
    const broken = onMachine(h100()).json('check --ignore kernel-launch-failed', { FAKE_CUDA_FLIP_A_BIT: '1' });
    expect(rowsOf(broken)).toMatchObject({ kernel: ['right result on 0 of 1', false], findings: ['none', true] });
    expect(
      rowsOf(onMachine(h100x8()).json('check --passive -d nvml:0,nvml:1', { CUDA_VISIBLE_DEVICES: '0' })).gpus,
    ).toEqual(['1', false]);
    expect(runCli('check --demo --name A100 --name H100'.split(' '), {})).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('given twice'),
    });
  });

  it('fails on a warning only with --strict', { tags: 'slow' }, () => {
    const machine = onMachine(h100x8());
    const env = { CUDA_VISIBLE_DEVICES: '0;1' };
    expect(machine.json('check', env).code).toBe(0);
    expect(rowsOf(machine.json('check --strict', env)).findings).toEqual(['visible-devices-hides-gpus', false]);
  });

  it.skipIf(hasRealDriver)(
    'with --allow-no-gpu passes a machine without one, and fails one whose GPU is unusable',
    { tags: 'slow' },
    () => {
      const empty = onMachine(noGpu());
      expect(empty.json('check')).toMatchObject({ code: 1, json: { status: 'no-gpu' } });
      expect(empty.json('check --allow-no-gpu --gpus 8')).toMatchObject({
        code: 0,
        json: { ok: true, status: 'no-gpu' },
      });
      expect(onMachine(h100(), { libcuda: false, nvml: false }).json('check --allow-no-gpu')).toMatchObject({
        code: 1,
        json: { status: 'broken' },
      });
      expect(onMachine(h100()).json('check --allow-no-gpu', { CUDA_VISIBLE_DEVICES: '' }).code).toBe(1);
    },
  );

  it('reads --config as PowerShell saves it, and lets an option outrank it', () => {
    const file = join(scratchFolder(), 'gpu.json');
    writeFileSync(file, Buffer.from('\ufeff{\r\n"gpus": 4,\r\n"min-memory": "80 GB"\r\n}', 'utf16le'));
    expect(rowsOf(runJson(['check', '--demo', '--config', file], {}))).toMatchObject({
      gpus: ['1', false],
      'min-memory': [expect.stringMatching(/^[\d.]+ GB$/), true],
    });
    expect(runJson(['check', '--demo', '--config', file, '--gpus', '1'], {}).code).toBe(0);
  });

  it('names the option whose value it cannot read', () => {
    expect(runCli(['check', '--min-memory', '80'], {})).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/--min-memory.*write 80GB/),
    });
  });
});

describe('the formats for CI', () => {
  it('JUnit has a failure for each unmet requirement', () => {
    const { code, stdout } = runCli('check --demo --gpus 2 --format junit'.split(' '), {});
    expect(code).toBe(1);
    expect(stdout).toContain('<testsuite name="cuda-inspect.check" tests="3" failures="1" errors="0" skipped="0">');
    expect(stdout).toContain('name="gpus"><failure message="expected: at least 2; actual: 1">');
  });

  it('GitHub gets an annotation, and a summary after what the step wrote before', () => {
    const summary = join(scratchFolder(), 'summary.md');
    writeFileSync(summary, 'earlier\n');
    const { stdout } = runCli('check --demo --gpus 2 --format github'.split(' '), { GITHUB_STEP_SUMMARY: summary });
    expect(stdout).toContain('::error title=cuda-inspect check%3A gpus::expected: at least 2; actual: 1\n');
    expect(readFileSync(summary, 'utf8')).toMatch(
      /^earlier\n\n## cuda-inspect check\n[\s\S]*\| ✖ \| gpus \| at least 2 \| 1 \|/,
    );
  });

  it('are for verdicts alone', () => {
    expect(runCli('doctor --demo --format junit'.split(' '), {}).stdout).toContain('failures="0"');
    expect(runCli('binary src/probes/kernels/scramble.ptx --arch 3.0 --format junit'.split(' '), {}).stdout).toContain(
      'name="sm_30"><failure',
    );
    expect(runCli('devices --demo --format junit'.split(' '), {}).code).toBe(2);
  });
});
