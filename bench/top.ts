import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { statFields } from '../src/host/proc-stat';
import { busyNode, working } from '../test/commands/top/machines';
import { installMachine } from '../test/fake/install';
import { cleanEnv, cli, median } from './measure';
import { report } from './report';

const statOf = (pid) => statFields(readFileSync(`/proc/${pid}/stat`, 'latin1'));

function withChildren(parent) {
  const isChild = (pid) => {
    try {
      return Number(statOf(pid)[1]) === parent;
    } catch {
      return false;
    }
  };
  return [parent, ...readdirSync('/proc').filter(Number).filter(isChild)];
}

/** Starts `top`, and resolves after its second frame. Its costs are those of the CLI and its probe together. */
async function startTop(words, env) {
  const [file, ...args] = cli('top', ...words);
  const child = spawn(file, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  let frames = 0;
  createInterface(child.stdout).on('line', (line) => {
    if (!/^\{|^\d{4}-.*Z /.test(line)) return;
    frames++;
    top.onFrame();
  });
  const sum = (figureOf) => withChildren(child.pid).reduce((total, pid) => total + figureOf(pid), 0);
  const top = {
    child,
    onFrame() {},
    async reach(count) {
      while (frames < count) {
        if (child.exitCode !== null) throw new Error(`top ended with ${child.exitCode}`);
        await sleep(20);
      }
    },
    /** Gives a function that tells the share of a core, in percent, that one sample a second has cost since. */
    meter() {
      const ticks = () => sum((pid) => Number(statOf(pid)[11]) + Number(statOf(pid)[12]));
      const [firstTicks, firstFrames] = [ticks(), frames];
      return () => (ticks() - firstTicks) / (frames - firstFrames);
    },
    peakMegabytes: () => sum((pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 0.001024),
  };
  await top.reach(2);
  return top;
}

export async function benchTop() {
  const trainer = spawn('python3', ['bench/top-costs.py'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(trainer.stdout)[Symbol.asyncIterator]();
  const answer = async () => JSON.parse((await lines.next()).value);
  const before = await answer();
  const top = await startTop([], cleanEnv);
  try {
    const share = top.meter();
    trainer.stdin.write(`${top.child.pid}\n`);
    top.onFrame = () => trainer.stdin.write('.');
    const { steps, losses } = await answer();
    report('top and its probe, at one sample a second', share(), 2, '% of a core');
    // A median would hide the one sample that holds the training up.
    const lostEachSecond = losses.reduce((total, loss) => total + loss) / losses.length;
    const [usual, first, least, most] = [median(steps), before, Math.min(...losses), Math.max(...losses)].map(
      (seconds) => `${(seconds * 1000).toFixed(2)} ms`,
    );
    const beside = `${usual}; ${first} before top was started; a sample took from ${least} to ${most} of it`;
    report(
      "a transformer's training step, while top runs / while it is stopped",
      1 / (1 - lostEachSecond),
      1.01,
      ' ×',
      beside,
    );
  } finally {
    top.child.kill('SIGKILL');
    trainer.kill();
  }
}

async function onFake(profile, words, measure) {
  const machine = installMachine(profile, { logCalls: false });
  const top = await startTop(words, machine.env);
  try {
    await measure(top, machine);
  } finally {
    top.child.kill();
    await once(top.child, 'exit');
    machine.remove();
  }
}

export async function benchTopOnFakes() {
  for (const [name, profile, limit] of [
    ['one fake GPU', working(), 2],
    ['eight fake GPUs', busyNode(), 4],
  ]) {
    await onFake(profile, [], async (top, machine) => {
      const share = top.meter();
      for (let frame = 3; frame <= 32; frame++) {
        // As on a real GPU, no frame repeats a GPU's line.
        for (const gpu of profile.gpus) gpu.temperatureCelsius = 30 + frame;
        machine.update(profile);
        await top.reach(frame);
      }
      report(`top and its probe on ${name}, at one sample a second`, share(), limit, '% of a core');
    });
  }
}

export const benchTopMemory = () =>
  onFake(working(), ['--interval', '0.001'], async (top) => {
    await top.reach(20_000);
    const early = top.peakMegabytes();
    await top.reach(100_000);
    const late = top.peakMegabytes();
    report(
      'peak memory of top and its probe, after 100,000 samples / after 20,000',
      late / early,
      1.05,
      ' ×',
      `${late.toFixed(0)} MB`,
    );
  });
