import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { HostContext } from '../../../host/context';
import { namesIn, pathsIn, textOrEmpty } from '../../../host/files';
import type { RankSetup } from '../../../snapshot/schema';

export interface Variables {
  /** These outrank the user's own. Null unsets one. */
  forced: Record<string, string | null>;
  /** These yield to the user's own. */
  defaults: Record<string, string>;
}

/** NCCL asks the user database for the home folder, and not HOME. */
function userFile({ env }: HostContext): string[] {
  try {
    return [env.NCCL_CONF_FILE || join(userInfo().homedir, '.nccl.conf')];
  } catch {
    return [];
  }
}

/** A setting as NCCL will find it: in the environment, or else in the first of its files that has it. */
export function settingOf(host: HostContext, name: string): string | undefined {
  const files = [...userFile(host), host.systemPath('/etc/nccl.conf')];
  const lines = files.flatMap((file) => textOrEmpty(host, file).split('\n'));
  return host.env[name] ?? lines.find((line) => line.startsWith(`${name}=`))?.slice(name.length + 1);
}

/** NCCL reads each variable once, so this comes before it is loaded. */
export function applyVariables(host: HostContext, { forced, defaults }: Variables): void {
  for (const [name, value] of Object.entries(defaults)) if (!settingOf(host, name)) process.env[name] = value;
  for (const [name, value] of Object.entries(forced)) {
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
}

export function readInfiniband(host: HostContext): Pick<RankSetup, 'infinibandPorts' | 'infinibandOffBy'> {
  const folder = host.systemPath('/sys/class/infiniband');
  const ports = namesIn(host, folder).flatMap((adapter) => pathsIn(host, join(folder, adapter, 'ports'), /^\d+$/));
  const isActive = (port: string) =>
    /^4: ACTIVE/.test(textOrEmpty(host, join(port, 'state'))) &&
    textOrEmpty(host, join(port, 'link_layer')).trim() === 'InfiniBand';
  const wantsSockets = settingOf(host, 'NCCL_NET')?.toLowerCase() === 'socket';
  return {
    infinibandPorts: ports.filter(isActive).length,
    infinibandOffBy: Number(settingOf(host, 'NCCL_IB_DISABLE')) ? 'NCCL_IB_DISABLE' : wantsSockets ? 'NCCL_NET' : null,
  };
}
