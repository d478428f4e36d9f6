import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './on-machine';

export const nobody = { uid: 65534, gid: 65534 };

export const isRoot = process.geteuid() === 0;

export const mayMount = spawnSync('unshare', ['--mount', 'true']).status === 0;

/** Starts a program that prints a line when it is ready. It runs until the test ends. */
export async function startProcess([file, ...words], env, options = {}) {
  const child = spawn(file, words, { env, cwd: '/', stdio: ['pipe', 'pipe', 'inherit'], ...options });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child.stdout, 'end')]);
  if (!line) throw new Error(`${file} did not start`);
  return { pid: child.pid, line: String(line).trim() };
}

export const waitingShell = ['/bin/sh', '-c', 'echo; read line'];

/** The pid of a shell that has these variables. */
export const processWith = async (env, options = {}) => (await startProcess(waitingShell, env, options)).pid;

export function openFolder() {
  const folder = scratchFolder();
  chmodSync(folder, 0o777);
  return folder;
}

export function compiled(source, name, ...flags) {
  const path = join(openFolder(), name);
  execFileSync('cc', ['-x', 'c', '-', '-o', path, ...flags], { input: source });
  return path;
}
