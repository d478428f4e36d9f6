import { field, isKnown, known, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { RunningProcess } from '../../snapshot/running-process';
import type { ProcessSection } from '../../snapshot/schema/process';
import type { HostContext } from '../context';
import { exists, isFolder, listFolder, readBytes, readLink, readText, textOrEmpty } from '../files';
import { statFields } from '../proc-stat';
import { readLoadedModule } from '../system/nvidia-module';
import { ours, privilegeObstacle, seesOurFiles, unlikeOurs, userOf } from './confinement';
import { limitOf, mayBeKeptOut, nodesWithItsGroups } from './gpu-access';
import { loadedCopies } from './loaded-copies';
import { readMappings, withoutDeletedMark } from './mappings';
import { pythonOf } from './python';

const kernelThreadFlag = 0x200000;
const maxEnvironmentBytes = 8 * 2 ** 20;

/** A program that sets its title writes over this area, and what is left would pass for an environment with little in it. */
function readVariables(host: HostContext, folder: string, parent: string): RunningProcess['variables'] {
  const bytes = readBytes(host, `${folder}/environ`, maxEnvironmentBytes);
  if (!isKnown(bytes)) return bytes;
  const entries = bytes.toString().split('\0');
  if (entries.pop() || entries.some((entry) => !entry.includes('='))) {
    return unavailable('not-visible', `it has written over its variables; its parent, ${parent}, may have the same`);
  }
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s)));
}

function starterOf(
  variables: Record<string, string>,
  words: string[],
  cgroup: string,
  [pid, parent]: string[],
): Pick<ProcessSection, 'starter' | 'unit'> {
  if (variables.JPY_PARENT_PID || words.includes('ipykernel_launcher')) return { starter: 'jupyter', unit: null };
  // A terminal can be a service too, and what is typed in it does not get its variables from the unit.
  const { INVOCATION_ID, SYSTEMD_EXEC_PID } = variables;
  const isStartedByUnit = INVOCATION_ID && (SYSTEMD_EXEC_PID ? SYSTEMD_EXEC_PID === pid : parent === '1');
  const unit = isStartedByUnit && /\/(\w[^/\n]*\.service)$/m.exec(cgroup)?.[1];
  if (!unit) return { starter: null, unit: null };
  return { starter: cgroup.includes('/user@') ? 'user-service' : 'system-service', unit };
}

/** Reads a running process from /proc, which neither stops nor traces it. Nothing that it chooses is run. */
export function readProcess(host: HostContext, pid: number): Reading<RunningProcess> {
  const folder = `/proc/${pid}`;
  const refusal = (words: string) => unavailable('failed', `process ${pid} ${words}`);
  const closed = refusal("is closed to this user; run this as the process's user, or as root with CAP_SYS_PTRACE");
  // Both change when it starts another program, or when its pid is given to another process.
  const identity = () => JSON.stringify([known(readBytes(host, `${folder}/auxv`, 4096)), userOf(host, folder)]);
  const before = identity();

  const stat = readText(host, `${folder}/stat`);
  if (reasonOf(stat) === 'no-permission') return closed;
  if (!isKnown(stat)) return refusal('does not exist: it has ended, is in another pid namespace, or /proc hides it');
  const [state, parent = '', , , , , flags] = statFields(stat);
  if (Number(flags) & kernelThreadFlag) return refusal('is a kernel thread, which has no libraries or variables');
  if (state === 'Z' || state === 'X') return refusal('is a zombie: it has ended, and its parent has not collected it');
  const mappings = readMappings(host, folder);
  const program = readLink(host, `${folder}/exe`);
  if ([mappings, program].some((each) => reasonOf(each) === 'no-permission')) return closed;
  if (!isKnown(mappings)) return mappings;
  if (!isKnown(program)) return program;

  const variables = readVariables(host, folder, parent);
  const env = known(variables) ?? {};
  const words = textOrEmpty(host, `${folder}/cmdline`).split('\0');
  const workingFolder = readLink(host, `${folder}/cwd`);
  const cwd = isKnown(workingFolder) && isFolder(host, workingFolder) ? workingFolder : '/';
  const sharesFiles = seesOurFiles(host, folder);
  const ownFiles = 'it has its own mount namespace or root, as in a container, so our files are not its files';
  const kernelModuleVersion = field(readLoadedModule(host), 'version');
  const deviceNodes = sharesFiles ? undefined : known(listFolder(host, `${folder}/root/dev`));
  const libraries = loadedCopies(host, folder, mappings, known(kernelModuleVersion));
  const user = userOf(host, folder);
  const unlike = unlikeOurs(host, folder);
  const found: RunningProcess = {
    section: {
      pid,
      uid: user.uid,
      ...starterOf(env, words, textOrEmpty(host, `${folder}/cgroup`), [String(pid), parent]),
      copies: libraries.map(({ name, path, version, kind, state }) => ({ name, path, version, kind, state })),
      kernelModuleVersion,
      lacksDeviceNodes: deviceNodes?.includes('nvidiactl') === false && exists(host, host.systemPath('/dev/nvidiactl')),
      nodes: sharesFiles && unlike.includes('groups') ? nodesWithItsGroups(host, folder) : [],
      addressSpaceLimit: limitOf(host, folder, 'address space'),
    },
    libraries,
    name: stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
    user,
    variables,
    workingFolder,
    python: sharesFiles
      ? pythonOf({ ...host, env, cwd }, withoutDeletedMark(program), words[0] ?? '', mappings)
      : unavailable('not-visible', 'none is looked for in another mount namespace'),
    obstacle: sharesFiles ? (privilegeObstacle(host, folder) ?? null) : ownFiles,
    unlikeOurs: unlike,
    mayBeKeptOut: mayBeKeptOut(host, folder),
    ourAddressSpaceLimit: limitOf(host, ours, 'address space'),
  };
  return identity() === before ? found : refusal('ended or changed while it was read');
}
