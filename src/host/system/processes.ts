import { join } from 'node:path';
import { field, isKnown, known, mapReading, type Unavailable, unavailable } from '../../snapshot/reading';
import type { GpuProcess } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { namesIn, readBytes, readLink, readText, textOrEmpty } from '../files';
import { placementIn } from './control-group';

export type Owner = Pick<GpuProcess, 'user' | 'name' | 'command' | 'container' | 'slurmJob'>;

/** Linux gives the first pid namespace this fixed number. */
const hostPidNamespace = 'pid:[4026531836]';

const maxCommandBytes = 4096;
const maxDescriptorsChecked = 1024;

const nobodyKnows = (reason: Unavailable): Owner => ({
  user: reason,
  name: reason,
  command: reason,
  container: reason,
  slurmJob: reason,
});

function hasGpuOpen(host: HostContext, folder: string): boolean {
  const descriptors = namesIn(host, join(folder, 'fd'));
  return descriptors
    .toSorted((left, right) => Number(left) - Number(right))
    .slice(0, maxDescriptorsChecked)
    .some((descriptor) => /\/dev\/(nvidia|dxg)/.test(known(readLink(host, join(folder, 'fd', descriptor))) ?? ''));
}

/** Who a pid from NVML is. In a container NVML may give the host's pids, which here are nobody or somebody else. */
export function describeProcess(host: HostContext, pid: number): Owner {
  if (host.platform !== 'linux')
    return nobodyKnows(unavailable('not-supported', 'process owners are read on Linux only'));
  const folder = host.systemPath(`/proc/${pid}`);
  const isHostNamespace = readLink(host, host.systemPath('/proc/self/ns/pid')) === hostPidNamespace;
  if (!isHostNamespace && !hasGpuOpen(host, folder)) {
    return nobodyKnows(unavailable('not-visible', 'in another pid namespace, or closed to this user'));
  }

  const status = readText(host, join(folder, 'status'));
  if (!isKnown(status)) {
    const isGone = status.unavailable !== 'no-permission';
    return nobodyKnows(isGone ? unavailable('not-found', 'it has ended, or /proc hides it') : status);
  }
  const uid = /^Uid:\s+(\d+)/m.exec(status)?.[1];
  const name = mapReading(readText(host, join(folder, 'comm')), (text) => text.trim());
  const commandLine = known(readBytes(host, join(folder, 'cmdline'), maxCommandBytes));
  const placement = mapReading(readText(host, join(folder, 'cgroup')), placementIn);
  return {
    user: uid ? userName(host, uid) : unavailable('not-found', 'its status names no user'),
    name,
    command: commandLine?.toString().replaceAll('\0', ' ').trim() || name,
    container: field(placement, 'container'),
    slurmJob: field(placement, 'slurmJob'),
  };
}

const lookupMilliseconds = 500;

const names = new Map<string, string>();

function nameIn(passwd: string, uid: string): string | undefined {
  return passwd
    .split('\n')
    .map((line) => line.split(':'))
    .find((fields) => fields[2] === uid)?.[0];
}

/** Clusters keep their users in a directory service, which only the C library's lookup reaches. */
function askDirectory(host: HostContext, uid: string): string {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const options = { encoding: 'utf8', timeout: lookupMilliseconds, killSignal: 'SIGKILL' } as const;
  return spawnSync(host.systemPath('/usr/bin/getent'), ['passwd', uid], options).stdout ?? '';
}

/** The user's name, or the number where it has none. */
function userName(host: HostContext, uid: string): string {
  const name =
    names.get(uid) ??
    nameIn(textOrEmpty(host, host.systemPath('/etc/passwd')), uid) ??
    nameIn(askDirectory(host, uid), uid) ??
    uid;
  names.set(uid, name);
  return name;
}
