import { heldBackPrefix, type UserIds } from '../../snapshot/running-process';
import { loadNative } from './tasks';

/**
 * Gives up root for good, and only then starts the probe again with the variables that were held back. Node's own
 * `spawn` cannot do this: it drops the supplementary groups, and those often give access to the GPU.
 */
export function becomeUser({ uid, gid, groups, cwd }: UserIds & { cwd: string }): never {
  const { replaceProcess } = loadNative();
  process.setgroups?.(groups);
  process.setgid?.(gid);
  process.setuid?.(uid);
  if (process.getuid?.() !== uid) throw new Error('the user did not change');
  process.chdir(cwd);
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    name.startsWith(heldBackPrefix) ? `${name.slice(heldBackPrefix.length)}=${value}` : [],
  );
  return replaceProcess(process.argv.slice(0, 2), variables);
}
