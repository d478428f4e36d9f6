import { spawn, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { canReuse, runInReusedProcess } from './reuse';
import { requireValid } from './schemas';

export const cliPath = resolve('bin/cuda-inspect.js');

const maxBuffer = 256 * 2 ** 20;

/** Runs the built CLI with exactly this environment. Under vitest, its JSON must fit the schemas. */
export function runCli(args, env, { input = '', ...options } = {}) {
  const startedAt = performance.now();
  const { status, stdout, stderr } = canReuse(args, env, { input, ...options })
    ? runInReusedProcess([cliPath, ...args], { env, input, ...options })
    : spawnSync(process.execPath, [cliPath, ...args], { env, input, maxBuffer, encoding: 'utf8', ...options });
  const seconds = (performance.now() - startedAt) / 1000;
  // The GPU tests and the bench are bundles that run without the validator.
  if (process.env.VITEST && /^\{\n {2}"(schemaVersion|format)"/.test(stdout)) requireValid(JSON.parse(stdout));
  return { code: status, stdout, stderr, seconds };
}

export function runJson(args, env, options) {
  const result = runCli([...args, '--json'], env, options);
  const json = JSON.parse(result.stdout);
  return { ...result, json, ids: json.findings.map(({ id }) => id) };
}

/** Starts the CLI and leaves it running. */
export function startCli(args, env, options = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], { env, ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise((done) => child.on('close', (code, signal) => done({ code, signal })));
  return { child, output, ended };
}
