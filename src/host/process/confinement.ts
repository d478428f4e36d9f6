import { statSync } from 'node:fs';
import { known } from '../../snapshot/reading';
import type { UserIds } from '../../snapshot/running-process';
import type { HostContext } from '../context';
import { inspect, readBytes, readLink, textOrEmpty } from '../files';

// Who a process is and what confines it, beside ourselves. `folder` is its folder in /proc.

export const ours = '/proc/self';
const secureExecutionTag = 23n;

export function statusField(host: HostContext, folder: string, name: string): string {
  return new RegExp(`^${name}:(.*)`, 'm').exec(textOrEmpty(host, `${folder}/status`))?.[1]?.trim() ?? '';
}

const numbersIn = (host: HostContext, folder: string, name: string) =>
  statusField(host, folder, name).match(/\d+/g)?.map(Number) ?? [];

export function userOf(host: HostContext, folder: string): UserIds {
  const [uid = -1] = numbersIn(host, folder, 'Uid');
  const [gid = -1] = numbersIn(host, folder, 'Gid');
  return { uid, gid, groups: numbersIn(host, folder, 'Groups') };
}

/** A set-user-ID program has the variables of whoever started it, though all its ids may since be root's. */
function startedPlainly(host: HostContext, folder: string): boolean {
  const vector = known(readBytes(host, `${folder}/auxv`, 4096)) ?? Buffer.alloc(0);
  for (let at = 0; at + 16 <= vector.length; at += 16) {
    if (vector.readBigUInt64LE(at) === secureExecutionTag) return vector.readBigUInt64LE(at + 8) === 0n;
  }
  return false;
}

export function hasOwnNamespace(host: HostContext, folder: string, kind: string): boolean {
  return known(readLink(host, `${folder}/ns/${kind}`)) !== known(readLink(host, `${ours}/ns/${kind}`));
}

/** Whether a path means the same to it as to us. */
export function seesOurFiles(host: HostContext, folder: string): boolean {
  const rootOf = (each: string) =>
    inspect(host, `${each}/root`, (path) => {
      const { dev, ino } = statSync(path, { bigint: true });
      return `${dev}:${ino}`;
    });
  return !hasOwnNamespace(host, folder, 'mnt') && rootOf(folder) === rootOf(ours);
}

/** Why the code that its variables choose must not be run by a probe, even as its user. */
export function privilegeObstacle(host: HostContext, folder: string): string | undefined {
  if (hasOwnNamespace(host, folder, 'user')) return 'it is in another user namespace';
  const hasOneId = (name: string) => new Set(numbersIn(host, folder, name)).size === 1;
  if (!hasOneId('Uid') || !hasOneId('Gid') || !startedPlainly(host, folder)) {
    return 'it may have other privileges than whoever set its variables';
  }
  const us = process.geteuid?.();
  if (userOf(host, folder).uid !== us) return us === 0 ? undefined : "it is another user's, and we are not root";
  const capabilities = (each: string) => BigInt(`0x0${statusField(host, each, 'CapPrm')}`);
  return capabilities(ours) & ~capabilities(folder) ? 'it has fewer capabilities than a probe would' : undefined;
}

/** What can keep a process from a GPU, and is not the same for a probe. */
export function unlikeOurs(host: HostContext, folder: string): string[] {
  const file = (name: string) => (each: string) => textOrEmpty(host, `${each}/${name}`);
  const status = (names: string[]) => (each: string) => names.map((name) => statusField(host, each, name)).join();
  const takesItsGroups = userOf(host, folder).uid !== process.geteuid?.();
  const readers: Record<string, (each: string) => string | undefined> = {
    cgroup: file('cgroup'),
    'memory limits': (each) =>
      file('limits')(each)
        .match(/^Max (address space|data size|locked memory).*/gm)
        ?.join(),
    sandbox: status(['Seccomp', 'Seccomp_filters', 'NoNewPrivs']),
    'security label': file('attr/current'),
    groups: takesItsGroups ? () => '' : status(['Gid', 'Groups']),
  };
  return [
    ...Object.entries(readers).flatMap(([name, read]) => (read(folder) === read(ours) ? [] : name)),
    ...['ipc', 'pid'].flatMap((kind) => (hasOwnNamespace(host, folder, kind) ? `${kind} namespace` : [])),
  ];
}
