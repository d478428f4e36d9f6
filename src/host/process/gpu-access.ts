import { known } from '../../snapshot/reading';
import type { NodeAccess } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { pathsIn, readLink, readText, textOrEmpty } from '../files';
import { limitIn } from '../platform/confinement';
import { modeAllows, readNodes } from '../platform/nodes';
import { ours, statusField, userOf } from './confinement';

// What reading can tell of a process's way to the GPU, where a probe cannot take its place. `folder` is its folder in /proc.

export const limitOf = (host: HostContext, folder: string, name: string) =>
  limitIn(readText(host, `${folder}/limits`), name);

/** The nodes as they would be for us with its groups. */
export function nodesWithItsGroups(host: HostContext, folder: string): NodeAccess[] {
  const { gid, groups } = userOf(host, folder);
  return (known(readNodes(host)) ?? []).map((node) => {
    const allows = modeAllows(node, [gid, ...groups]);
    // Where the mode is the same for both, the kernel's answer to us also covers an ACL for the user.
    return allows === node.modeAllows ? node : { ...node, modeAllows: allows, access: allows ? 'allowed' : 'denied' };
  });
}

/**
 * A cgroup's rules on devices cannot be read: version 2 keeps them in a BPF program, and version 1 does not list what
 * it denies. So all count, but for those that hold us too and those of logins, whose user can set no such rule.
 */
export function mayRestrictDevices(itsGroups: string, ourGroups: string): boolean {
  return [/^\d+:(?:\w+,)*devices\b[^:]*:(.*)/m, /^0::(.*)/m].some((line) => {
    const [its = '/', our = '/'] = [itsGroups, ourGroups].map((groups) => line.exec(groups)?.[1]);
    const isOfLogin = /^\/user\.slice(?:\/user-\d+\.slice(?:\/session-\w+\.scope|\/user@\d+\.service.*)?)?$/.test(its);
    return !isOfLogin && !['/', '/init.scope'].includes(its) && !`${our}/`.startsWith(`${its}/`);
  });
}

function holdsGpuOpen(host: HostContext, folder: string): boolean {
  const devices = `${host.systemPath('/dev')}/`;
  return pathsIn(host, `${folder}/fd`, /^\d/).some((link) => {
    const path = known(readLink(host, link));
    return path?.startsWith(devices) && /^(?:nvidia\d+|dxg|nvhost-gpu|nvgpu\/.+)$/.test(path.slice(devices.length));
  });
}

/** Whether it is confined more than we are, in a way whose effect on CUDA cannot be told. */
export function mayBeKeptOut(host: HostContext, folder: string): boolean {
  const text = (each: string, name: string) => textOrEmpty(host, `${each}/${name}`);
  const softBytes = (each: string, name: string) => known(limitOf(host, each, name))?.softBytes ?? Infinity;
  const count = (each: string, name: string) => Number(statusField(host, each, name));
  const label = text(folder, 'attr/current');
  const isConfined =
    mayRestrictDevices(text(folder, 'cgroup'), text(ours, 'cgroup')) ||
    ['address space', 'data size'].some((name) => softBytes(folder, name) < softBytes(ours, name)) ||
    ['Seccomp', 'Seccomp_filters'].some((name) => count(folder, name) > count(ours, name)) ||
    (label !== text(ours, 'attr/current') && !/^unconfined\b|\(unconfined\)|:unconfined_\w*t\b/.test(label));
  return isConfined && !holdsGpuOpen(host, folder);
}
