import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { h100, lostGpu, noGpu, notSupported } from '../../fake/machines';
import { hasRealDriver, onMachine, scratchFolder } from '../../support/on-machine';
import { busyNode, tensorWork, trainer, working } from './machines';
import { seriesIn, valuesOf, waitFor } from './support';

const once = 'top --once --interval 0.01 --format prometheus';

it('gives base units, and nothing for what was not read', () => {
  const { stdout } = onMachine(
    working(tensorWork, [trainer], { temperatureCelsius: notSupported, throttleMask: 4 }),
  ).run(once);
  expect(seriesIn(stdout, 'gpu_tensor_active_ratio')).toEqual({
    [`uuid="${h100().gpus[0].uuid}",command="top"`]: 0.91,
  });
  expect(valuesOf(stdout, 'gpu_sm_clock_hertz')).toEqual([1.98e9]);
  expect(valuesOf(stdout, 'gpu_power_watts')).toEqual([77.226]);
  expect(valuesOf(stdout, 'gpu_throttle_reason')).toEqual([0, 0, 1, 0, 0, 0, 0, 0, 0]);
  expect(valuesOf(stdout, 'process_memory_bytes')).toEqual([trainer.usedBytes]);
  expect(stdout).not.toMatch(/temperature|fan_speed|xids|secret/);
});

it.each(['doctor', 'check'])('%s names the cause, and has no figure for a lost GPU', (command) => {
  const { stdout, code } = onMachine(lostGpu()).run(`${command} --passive --format prometheus`);
  expect([code, valuesOf(stdout, 'ok')]).toEqual([1, [0]]);
  expect(Object.keys(seriesIn(stdout, 'finding'))[0]).toContain('id="gpu-off-the-bus",severity="error"');
  expect(valuesOf(stdout, 'step_passed')).toContain(0);
  expect(valuesOf(stdout, 'gpu_up')).toEqual([1, 1, 1, 0, 1, 1, 1, 1]);
  expect(valuesOf(stdout, 'gpu_temperature_celsius')).toHaveLength(7);
});

it.skipIf(hasRealDriver)('check --allow-no-gpu is a yes, and passes no step that it did not try', () => {
  const { stdout, code } = onMachine(noGpu()).run('check --allow-no-gpu --format prometheus');
  expect([code, valuesOf(stdout, 'ok'), valuesOf(stdout, 'step_passed')]).toEqual([0, [1], []]);
});

it('has no count of Xids while it cannot listen, and keeps the time of the last', async () => {
  const file = join(scratchFolder(), 'gpu.prom');
  const machine = onMachine(working());
  machine.start(['top', '--interval', '0.1', '-o', file]);
  const read = (name) => valuesOf(readFileSync(file, 'utf8'), name);
  const hasCount = (...counts) => waitFor(() => expect(read('gpu_xids_total')).toEqual(counts));
  await hasCount(0);
  const afterXid = working(tensorWork, [trainer], { xidEvents: [31] });
  machine.update(afterXid);
  await hasCount(1);
  expect(read('ok')).toEqual([1]);
  machine.update(afterXid, { faults: [{ call: 'nvmlEventSetWait_v2', action: 999 }] });
  await hasCount();
  expect(['ok', 'gpu_xids_by_code_total', 'gpu_last_xid_timestamp_seconds'].map(read)).toEqual([
    [0],
    [],
    [expect.any(Number)],
  ]);
  machine.update(afterXid, { faults: [] });
  await hasCount(1);
});

it('is refused by a command that has no metrics', () => {
  expect(onMachine(h100()).run('devices --format prometheus')).toMatchObject({ code: 2, stdout: '' });
});

it('-o replaces a file that all may read, counts Xids, and drops old figures', async () => {
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  const folder = scratchFolder();
  const file = join(folder, 'gpu.prom');
  const machine = onMachine(busyNode());
  const { child, output, ended } = machine.start(['top', '--interval', '0.1', '-o', file]);
  const read = () => readFileSync(file, 'utf8');
  await waitFor(() => expect(existsSync(file)).toBe(true));
  const first = read();
  expect([statSync(file).mode & 0o777, valuesOf(first, 'gpu_xids_total')]).toEqual([0o644, Array(8).fill(0)]);

  machine.update(busyNode({ 0: { xidEvents: [48, 48] }, 1: { lost: true } }));
  await waitFor(() => expect(valuesOf(read(), 'gpu_up')).toEqual([1, 0, 1, 1, 1, 1, 1, 1]));
  await waitFor(() => expect(valuesOf(read(), 'gpu_xids_by_code_total')).toEqual([2]));
  child.kill('SIGTERM');
  expect([await ended, output]).toEqual([
    { code: 1, signal: null },
    { stdout: '', stderr: '' },
  ]);
  const ofLost = read()
    .split('\n')
    .filter((line) => line.includes(busyNode().gpus[1].uuid));
  expect(ofLost.map((line) => /^cuda_inspect_(\w+)/.exec(line)[1])).toEqual(['finding', 'gpu_info', 'gpu_up']);
  expect(valuesOf(read(), 'timestamp_seconds')[0]).toBeGreaterThan(valuesOf(first, 'timestamp_seconds')[0]);
  expect(readdirSync(folder)).toEqual(['gpu.prom']);
});

it('-o ends with exit 2 where it cannot write', () => {
  const { code, stderr } = onMachine(h100()).run(['top', '-o', join(scratchFolder(), 'absent', 'gpu.prom')]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('cannot write')]);
});
