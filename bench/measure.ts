import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { median as middleOf } from '../src/snapshot/collections';
import { cliPath } from '../test/support/cli';

export const cli = (...args) => [process.execPath, cliPath, ...args];

/** The kernel kills a command that goes past 1 GiB of data or 10 s of processor time. */
export const capped = (command) => ['prlimit', `--data=${2 ** 30}`, '--cpu=10', ...command];

/** Extra certificates add 50 ms to every Node start, which would flatter each ratio. */
export const { NODE_EXTRA_CA_CERTS: _, ...cleanEnv } = process.env;

/** Lets the driver finish with the last run's probes, which the CLI does not wait for. */
const pause = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

function timeOnce([file, ...args], env) {
  const startedAt = performance.now();
  execFileSync(file, args, { env, stdio: ['ignore', 'pipe', 'pipe'], maxBuffer: 2 ** 28 });
  return performance.now() - startedAt;
}

export const median = (values) => (middleOf(values, 'lower') + middleOf(values, 'higher')) / 2;

/** The median milliseconds of each command, run in turns after one round of warming up. */
export function interleavedMedians(commands, { env = cleanEnv, rounds = 21, pauseMs = 0 } = {}) {
  const times = commands.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    commands.forEach((command, place) => {
      pause(pauseMs);
      const milliseconds = timeOnce(command, env);
      if (round > 0) times[place].push(milliseconds);
    });
  }
  return times.map(median);
}

let hasMeter = false;

/** The peak memory, CPU time and exit code of a command. `stdin` is a descriptor. */
export function costOf(command, env, stdin: number | 'ignore' = 'ignore') {
  if (!hasMeter) {
    mkdirSync('build', { recursive: true });
    execFileSync('cc', ['-o', 'build/peak-memory', 'bench/peak-memory.c']);
    hasMeter = true;
  }
  const figures = execFileSync('build/peak-memory', command, { env, stdio: [stdin, 'pipe', 'pipe'], encoding: 'utf8' });
  const [kibibytes, cpuMs, status] = figures.split(' ').map(Number);
  if (status % 256 !== 0) throw new Error(`${command.join(' ')} died of signal ${status % 128}`);
  return { megabytes: (kibibytes * 1024) / 1e6, cpuMs, code: status >> 8 };
}

export function peakMegabytes(command, env) {
  const { megabytes, code } = costOf(command, env);
  if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}`);
  return megabytes;
}
