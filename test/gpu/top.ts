import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertNear, run, smi, start, temporaryFolder } from './support';

const MiB = 2 ** 20;
const nobody = 65_534;

/** The checkout and Node may lie in root's home, so the user nobody gets a copy of both. */
function unprivilegedCli(t) {
  const cwd = temporaryFolder(t);
  for (const part of ['bin', 'dist', 'package.json', 'node_modules/koffi', 'node_modules/@koromix'].filter(existsSync))
    cpSync(part, join(cwd, part), { recursive: true, dereference: true });
  const node = join(cwd, 'node');
  cpSync(process.execPath, node, { dereference: true });
  run('chmod', ['-R', 'a+rX', cwd]);
  const options = { cwd, ...(process.getuid() === 0 && { uid: nobody, gid: nobody }) };
  return (...words) => [node, ['bin/cuda-inspect.js', 'top', ...words], options];
}

function startLoops(t) {
  const env = { ...process.env, NVIDIA_TF32_OVERRIDE: '0', TORCH_ALLOW_TF32_CUBLAS_OVERRIDE: '0' };
  const child = spawn('python3', ['test/gpu/programs/loops.py'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  t.after(async () => {
    child.kill();
    await ended;
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (name) => {
    child.stdin.write(`${name}\n`);
    assert.equal((await answers.next()).value, name, 'PyTorch did not start');
    // Power is a mean over a second.
    await sleep(1000);
  };
}

function showingOnFailure(output, check) {
  try {
    check();
  } catch (error) {
    console.log(output);
    throw error;
  }
}

const busyGpuIn = ({ devices, processes }) =>
  devices.find(({ uuid }) => uuid === processes[0]?.deviceUuid) ?? devices[0];

const loops = [
  ['idle', 'idle-holder', { smPercent: [0, 1], tensorPercent: [0, 1], dramPercent: [0, 1] }],
  ['fp32', 'fp32-bound', { smPercent: [80, 100], fp32Percent: [50, 100], tensorPercent: [0, 5] }],
  ['memory', 'memory-bound', { dramPercent: [60, 100], fp32Percent: [0, 20], tensorPercent: [0, 5] }],
  ['tensor', 'tensor-bound', { smPercent: [80, 100], tensorPercent: [50, 100], fp32Percent: [0, 20] }],
];

test('top, without root', { timeout: 90_000 }, async (t) => {
  const switchTo = startLoops(t);
  const top = unprivilegedCli(t);

  for (const [name, note, ranges] of loops) {
    await t.test(`knows the loop "${name}", and agrees with nvidia-smi`, async () => {
      await switchTo(name);
      const { code, stdout, stderr } = await start(...top('--once', '--json'));
      const rows = smi(['uuid', 'memory.used', 'memory.total', 'power.draw', 'temperature.gpu']);
      const apps = smi(['pid', 'used_memory'], '--query-compute-apps');
      showingOnFailure(stdout + stderr + JSON.stringify([rows, apps]), () => {
        const frame = JSON.parse(stdout);
        const { uuid, activity, notes, memory, power, temperatureCelsius } = busyGpuIn(frame);
        assert.deepEqual([code, frame.status], [0, 'ok']);
        t.diagnostic(`${name}: ${JSON.stringify(activity)}`);
        for (const [key, [least, most]] of Object.entries(ranges))
          assertNear(activity[key], (least + most) / 2, (most - least) / 2, key);
        assert.deepEqual(
          notes.map(({ id }) => id),
          [note],
        );

        const row = rows.find((each) => each.uuid === uuid);
        assertNear(memory.usedBytes / MiB, Number(row['memory.used']), 4, 'memory in use');
        assertNear(memory.totalBytes / MiB, Number(row['memory.total']), 1, 'all memory');
        assertNear(power.drawWatts, Number(row['power.draw']), Math.max(15, row['power.draw'] * 0.1), 'power');
        assertNear(temperatureCelsius, Number(row['temperature.gpu']), 3, 'temperature');
        // A context of our own would be a second process.
        assert.equal(apps.length, 1);
        assert.deepEqual(
          frame.processes.map(({ pid, usedBytes }) => [pid, usedBytes / MiB]),
          apps.map((app) => [Number(app.pid), Number(app.used_memory)]),
        );
      });
    });
  }

  await t.test('sees a GPU wait for its input, and listens for Xids', async () => {
    await switchTo('starved');
    const child = spawn(...top('--json'));
    t.after(() => child.kill('SIGKILL'));
    const lines = [];
    for await (const line of createInterface(child.stdout)) if (lines.push(line) === 8) break;
    child.kill();
    showingOnFailure(lines.join('\n'), () => {
      const { notes, xidCount } = busyGpuIn(JSON.parse(lines[7]));
      assert.deepEqual([notes.map(({ id }) => id), xidCount], [['waiting'], 0]);
    });
  });
});
