import { readSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import type { HostContext } from '../../host/context';
import type { ProbeRequest } from '../../snapshot/probe-protocol';
import { type Unavailable, unavailable } from '../../snapshot/reading';
import { firstLineOf } from '../probe';
import { Reporter } from '../reporter';
import { becomeUser } from './become-user';
import { callsNativeCode, loadNative, runTask } from './tasks';

/** Blocks for each line, which saves setting up a stream; the CLI never sends one before the last is answered. */
function* requests(): Generator<ProbeRequest> {
  const chunk = Buffer.alloc(16_384);
  let line = Buffer.alloc(0);
  for (let length = readSync(0, chunk); length > 0; length = readSync(0, chunk)) {
    line = Buffer.concat([line, chunk.subarray(0, length)]);
    if (line.at(-1) !== 0x0a) continue;
    yield JSON.parse(line.toString());
    line = Buffer.alloc(0);
  }
}

function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // The folder was deleted under the shell.
    return '/';
  }
}

function hostContext(reporter: Reporter): HostContext {
  const root = process.env.CUDA_INSPECT_ROOT;
  return {
    platform: process.platform,
    arch: process.arch,
    kernelRelease: release(),
    env: process.env,
    cwd: workingFolder(),
    systemPath: (path) => (root ? join(root, path) : path),
    reading: (name) => reporter.announce({ kind: 'read', name }),
  };
}

/** Gives the reason when koffi has no binary for this machine. Files can be read all the same. */
function prepareProcess(): Unavailable | undefined {
  try {
    const { dieWithParent, forgoCoreDumps } = loadNative();
    dieWithParent();
    forgoCoreDumps();
    return undefined;
  } catch (error) {
    return unavailable('failed', `koffi could not be loaded: ${firstLineOf(error)}`);
  }
}

async function serve(reporter: Reporter): Promise<void> {
  const noNativeCalls = prepareProcess();
  const host = hostContext(reporter);
  const { results } = reporter;
  for (const request of requests()) {
    // The CLI may have died before Linux was asked to watch it.
    if (process.platform === 'linux' && process.ppid !== request.parentPid) return;
    if (request.liftAddressSpaceLimit && !noNativeCalls) loadNative().liftAddressSpaceLimit();
    for (const task of request.tasks) {
      if (noNativeCalls && callsNativeCode(task.section)) results.set(task.section, noNativeCalls);
      else await runTask({ request, reporter, results, host }, task);
    }
    reporter.send({ done: true });
  }
}

if (process.argv[2]) becomeUser(JSON.parse(process.argv[2]));
const reporter = new Reporter();
serve(reporter).catch((error: Error) => reporter.send({ bug: error.stack ?? String(error) }));
