import { closeSync, constants, openSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { mapReading, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { PlatformSection } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { inspect, listFolder, readSystemText } from '../files';

function wasPermitted(attempt: Reading<unknown>): Reading<boolean> {
  return reasonOf(attempt) === 'no-permission' ? false : mapReading(attempt, () => true);
}

export function isSelinuxEnforcing(host: HostContext): Reading<boolean> {
  return mapReading(readSystemText(host, '/sys/fs/selinux/enforce'), (text) => text.trim() === '1');
}

export function hasSeccompFilter(host: HostContext): Reading<boolean> {
  return mapReading(readSystemText(host, '/proc/self/status'), (text) => /^Seccomp:\s*2$/m.test(text));
}

/** Landlock judges only a real open. Nothing is written. */
export function mayNameThreads(host: HostContext): Reading<boolean> {
  const open = (path: string) => closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
  return wasPermitted(inspect(host, host.systemPath('/proc/thread-self/comm'), open));
}

/** Listing the folder does not enter the driver, as reading its files would. */
export function mayReadDriverProc(host: HostContext): Reading<boolean> {
  return wasPermitted(listFolder(host, host.systemPath('/proc/driver/nvidia')));
}

export function readAddressSpaceLimit(host: HostContext): PlatformSection['addressSpaceLimit'] {
  return limitIn(readSystemText(host, '/proc/self/limits'), 'address space');
}

/** One row of the text of /proc/PID/limits. */
export function limitIn(limits: Reading<string>, name: string): PlatformSection['addressSpaceLimit'] {
  return mapReading(limits, (text) => {
    const [, soft, hard] =
      new RegExp(`^Max ${name} +(unlimited|\\d{1,20}) +(unlimited|\\d{1,20}) `, 'm').exec(text) ?? [];
    if (!soft || !hard) return unavailable('not-found', `the kernel lists no limit on the ${name}`);
    const bytes = (word: string) => (word === 'unlimited' ? null : Number(word));
    return { softBytes: bytes(soft), hardBytes: bytes(hard) };
  });
}

export function readMpsControl(host: HostContext): PlatformSection['mpsControl'] {
  const folder = host.env.CUDA_MPS_PIPE_DIRECTORY || host.systemPath('/tmp/nvidia-mps');
  return inspect(host, resolve(host.cwd, folder, 'control'), (path) => ({
    path,
    belongsToThisUser: statSync(path).uid === process.geteuid?.(),
  }));
}
