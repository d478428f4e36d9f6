import { type ChildProcess, spawn } from 'node:child_process';
import { heldBackPrefix, type UserIds } from '../snapshot/running-process';
import { packageFile } from './package-files';

/** What the probes take from another process, in place of what they would inherit from the CLI. */
interface Surroundings {
  variables: NodeJS.ProcessEnv;
  cwd?: string;
  /** Only root can give this. */
  user?: UserIds | undefined;
}

let adopted: Surroundings | undefined;

/** Holds for every probe from now on, those that try fixes too. The CLI's own process stays as it is. */
export function adoptSurroundings(surroundings: Surroundings): void {
  adopted = surroundings;
}

/** The variables that probes start with. */
export function ownEnvironment(): NodeJS.ProcessEnv {
  if (adopted) return adopted.variables;
  // Windows ignores the case of a variable's name, and a copy of its environment would not.
  if (process.platform !== 'win32') return process.env;
  return Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name.toUpperCase(), value]));
}

export function spawnProbe(environment = ownEnvironment()): ChildProcess {
  // Extra certificates add 50 ms to Node's start, and the user's Node options (--inspect) are meant for the CLI.
  // Our kernels are PTX, unlike those of most programs, so a ban on compiling PTX is left to a rule.
  const { NODE_EXTRA_CA_CERTS, NODE_OPTIONS, CUDA_DISABLE_PTX_JIT, CUDA_DISABLE_JIT, ...env } = environment;
  // Otherwise the driver would write our kernel to the user's cache, and next time not compile it at all.
  const variables = { ...env, CUDA_CACHE_DISABLE: '1' };
  const { user, cwd } = adopted ?? {};
  // Until it has become the user, the probe is root, and nothing of that user's may have an effect on it.
  const heldBack = user && Object.entries(variables).map(([name, value]) => [heldBackPrefix + name, value]);
  return spawn(process.execPath, [packageFile('dist/probe.js'), ...(user ? [JSON.stringify({ ...user, cwd })] : [])], {
    env: heldBack ? Object.fromEntries(heldBack) : variables,
    cwd: user ? '/' : cwd,
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    // The probe has its own process group, or Ctrl-C could reach it first and pass for a crash.
    // Windows ends attached children for us.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}
