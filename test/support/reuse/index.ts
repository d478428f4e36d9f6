// Starting Node and compiling our code take nine tenths of a run on a fake machine. So each test worker keeps one
// process in which the built CLI runs again and again, and that process keeps its probes.
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, openSync, readFileSync, truncateSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readLine } from './lines.cjs';

function startHost() {
  const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-host-'));
  const [requests, replies, ...outputs] = ['requests', 'replies', 'stdout', 'stderr'].map((name) => join(folder, name));
  // Named pipes, because a test waits for the answer without an event loop.
  execFileSync('mkfifo', [requests, replies]);
  const stdio = ['ignore', ...outputs.map((path) => openSync(path, 'a'))];
  spawn(process.execPath, [resolve('test/support/reuse/cli-host.cjs'), folder], { env: {}, stdio }).unref();
  return { requests: openSync(requests, 'w'), replies: openSync(replies, 'r'), outputs };
}

let host: ReturnType<typeof startHost> | undefined;

/** Answers as `spawnSync` would, except that the output goes to files and not to pipes. */
export function runInReusedProcess(argv, { env = process.env, input, cwd = process.cwd() }) {
  host ??= startHost();
  const { requests, replies, outputs } = host;
  for (const path of outputs) truncateSync(path);
  const request = { argv, env, cwd, input: Buffer.from(input).toString('base64') };
  writeSync(requests, `${JSON.stringify(request)}\n`);
  const status = readLine(replies);
  const [stdout, stderr] = outputs.map((path) => readFileSync(path, 'utf8'));
  if (status !== undefined) return { status: Number(status), stdout, stderr };
  host = undefined;
  throw new Error(`The CLI ended its process, so this test needs a fresh one:\n${stderr}`);
}

let isAllowed = false;

export function allowReuse(isOn) {
  isAllowed = isOn;
}

/** Node and the loader read these variables only when a process starts. */
const actsAtStart = /^(NODE_|UV_|LD_PRELOAD|LD_AUDIT|LANG|LC_)/;

/** A wrapped program would read the real standard input, which a reused process cannot replace. */
export const canReuse = (args, env, { input, cwd, ...others }) =>
  isAllowed &&
  Object.keys(others).length === 0 &&
  !(input && args.includes('--')) &&
  !Object.keys(env ?? process.env).some((name) => actsAtStart.test(name));
