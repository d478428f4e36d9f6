import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installMachine } from '../fake/install';
import { runCli, runJson, startCli } from './cli';

/** The real loader would find this machine's own driver wherever a test leaves the fake one out. */
export const hasRealDriver = /libcuda\.so\.1|libnvidia-ml\.so\.1/.test(
  spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout ?? '',
);

const folderPrefix = join(realpathSync(tmpdir()), `cuda-inspect-test-${randomBytes(3).toString('hex')}`);

/** The next test gets the folders of the last, since a probe's process is reused only with the same library path. */
function freeFolder(number = 0) {
  const folder = `${folderPrefix}${number}`;
  return mkdirSync(folder, { recursive: true, mode: 0o700 }) ? folder : freeFolder(number + 1);
}

/** Installs a fake machine for the current test, and gives ways to run the CLI on it. */
export function onMachine(profile, options = {}) {
  const machine = installMachine(profile, options, freeFolder);
  onTestFinished(machine.remove);
  const words = (command) => (Array.isArray(command) ? command : command.split(' '));
  return {
    ...machine,
    run: (command, env = {}, spawnOptions = {}) => runCli(words(command), { ...machine.env, ...env }, spawnOptions),
    json: (command, env = {}, spawnOptions = {}) => runJson(words(command), { ...machine.env, ...env }, spawnOptions),
    start(command, env = {}, spawnOptions = {}) {
      const started = startCli(words(command), { ...machine.env, ...env }, spawnOptions);
      onTestFinished(() => void started.child.kill('SIGKILL'));
      return started;
    },
    probePids: () => [...new Set(machine.calls().map(({ pid }) => pid))],
  };
}

export function scratchFolder() {
  const folder = freeFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A zombie has ended; whether it is reaped is up to the machine's init. */
export function isRunning(pid) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const longestLine = (text) => Math.max(...text.split('\n').map((line) => line.length));
