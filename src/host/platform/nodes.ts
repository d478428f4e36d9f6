import { accessSync, constants, statSync } from 'node:fs';
import { isKnown, mapReading, type Reading, unavailable } from '../../snapshot/reading';
import type { NodeAccess } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { errorCode, fileFailure, inspect, listFolder, readSystemText } from '../files';

const usedByCuda = /^(nvidia(\d{1,3}|ctl|-uvm)|nvmap|nvhost-(ctrl-)?gpu)$/;
const maxNodes = 256;

/** Whether our user could read and write it with these groups. */
export function modeAllows(
  { mode, uid, gid }: Pick<NodeAccess, 'mode' | 'uid' | 'gid'>,
  groups = process.getgroups?.(),
): boolean {
  const user = process.geteuid?.();
  if (user === 0) return true;
  const shift = uid === user ? 6 : groups?.includes(gid) ? 3 : 0;
  return ((mode >> shift) & 0o6) === 0o6;
}

/** access(2) passes the same cgroup and SELinux checks as opening, and neither loads the module nor starts a GPU. */
function accessTo(path: string): NodeAccess['access'] {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return 'allowed';
  } catch (error) {
    const code = errorCode(error);
    return code === 'EACCES' ? 'denied' : code === 'EPERM' ? 'blocked' : fileFailure(path, error);
  }
}

function readNode(host: HostContext, name: string): Reading<NodeAccess> {
  return inspect(host, host.systemPath(`/dev/${name}`), (path) => {
    const status = statSync(path);
    return {
      name,
      mode: status.mode & 0o777,
      uid: status.uid,
      gid: status.gid,
      major: status.isCharacterDevice() ? (status.rdev >>> 8) & 0xfff : null,
      modeAllows: modeAllows(status),
      access: accessTo(path),
    };
  });
}

export function readNodes(host: HostContext): Reading<NodeAccess[]> {
  return mapReading(listFolder(host, host.systemPath('/dev')), (names) =>
    [...names.filter((name) => usedByCuda.test(name)), ...(names.includes('nvgpu') ? ['nvgpu/igpu0/ctrl'] : [])]
      .slice(0, maxNodes)
      .map((name) => readNode(host, name))
      .filter(isKnown),
  );
}

export function readUvmMajor(host: HostContext): Reading<number> {
  return mapReading(readSystemText(host, '/proc/devices'), (text) => {
    const major = /^ *(\d{1,4}) nvidia-uvm$/m.exec(text)?.[1];
    return major ? Number(major) : unavailable('not-found', 'the kernel lists no nvidia-uvm device');
  });
}
