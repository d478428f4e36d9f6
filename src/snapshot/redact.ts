import { allowedEnvironment } from './environment';
import { isKnown, known, mapReading, type Reading, unavailable } from './reading';
import type { GpuProcess, Snapshot } from './schema';

const leftOut = unavailable('redacted', 'left out of the snapshot');

/** They identify nobody, and replacing them would garble paths such as /usr/local/nvidia. */
const genericNames = new Set(
  'root user admin ubuntu nvidia cuda conda python torch gpu dev lib lib64 bin usr opt etc local home proc sys localhost windows'.split(
    ' ',
  ),
);

/** Sites put a domain or a group between /home and the user. */
const linuxHome = /(?<=\/home\/(?:(?:[A-Z][A-Z.-]{1,30}|users?|staff|students?)\/)?)[^/:;\s]+/;
/** Windows allows a space in the name, and any case after a drive's letter. Python's messages double each backslash. */
const windowsHome = /(?<=(?:[/\\]Users|(?:\b[A-Za-z]:|\/mnt\/[a-z])[/\\]{1,2}(?:users|USERS))[/\\]{1,2})[^/\\:;\n]+/;
const homeFolder = new RegExp(`${linuxHome.source}|${windowsHome.source}`, 'g');

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

function processesOf({ nvml }: Snapshot): GpuProcess[] {
  const devices = known(known(nvml)?.devices) ?? [];
  const holders = devices.flatMap((device) => [device, ...(known(device.migInstances) ?? [])]);
  return holders.flatMap(({ processes }) => known(processes) ?? []);
}

export const hostStandIn = 'host';

const isStandIn = (name: string) => /^user\d+$/.test(name);

/** Each name gets a stand-in of its own, so that paths which differed still differ. */
function nameReplacer(users: string[], hosts: string[]): (text: string) => string {
  const standIns = new Map(hosts.map((host) => [host.toLowerCase(), hostStandIn]));
  let userCount = 0;
  const standIn = (name: string) => {
    const replacement = standIns.get(name.toLowerCase()) ?? `user${++userCount}`;
    standIns.set(name.toLowerCase(), replacement);
    return replacement;
  };
  const names = [...new Set([...users, ...hosts])]
    .filter((name) => /\p{L}/u.test(name) && !isStandIn(name) && !genericNames.has(name.toLowerCase()))
    .sort((left, right) => right.length - left.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  // A library's file name is matched first and kept: a user called "ml" is not in libnvidia-ml.so.
  const wholeName = names.length > 0 ? `|(?<![\\p{L}\\p{N}])(?:${names.join('|')})(?!\\p{L})` : '';
  const pattern = new RegExp(`(?<=[/\\\\])(lib[\\w-]{1,40}\\.so)${wholeName}`, 'giu');
  return (text) =>
    text
      .replace(homeFolder, (name) => (isStandIn(name) ? name : standIn(name)))
      .replace(pattern, (name, libraryFile) => libraryFile ?? standIn(name));
}

const formsOf = (hostname: string | undefined) => (hostname ? [hostname, hostname.split('.')[0] ?? hostname] : []);

/** Replaces the names that a text gives away by itself, those of home folders, and the host's. */
export function pathRedactor(hostname: string | undefined, owner: string): (text: string) => string {
  const replaceNames = nameReplacer([], formsOf(hostname));
  return (text) => replaceNames(text).replace(homeFolder, owner);
}

/** Makes a snapshot safe to publish. `localUsers` are names that may stand in its paths though it lists them nowhere. */
export function redact(original: Snapshot, localUsers: string[]): Snapshot {
  const snapshot = structuredClone(original);
  const processes = processesOf(snapshot);
  const hostname = known(snapshot.system.hostname);
  const homeOwners: string[] = [];
  mapStrings(snapshot, (text) => {
    for (const [name] of text.matchAll(homeFolder)) homeOwners.push(name);
    return text;
  });
  const users = [...localUsers, ...homeOwners, ...processes.flatMap(({ user }) => known(user) ?? [])];
  const replaceNames = nameReplacer(users, formsOf(hostname));

  const leaveOut = (reading: Reading<string>) => (isKnown(reading) ? leftOut : reading);
  snapshot.system.hostname = leftOut;
  const inValue = (value: string) => (/[/\\]/.test(value) ? value : replaceNames(value));
  snapshot.system.environment = mapStrings(allowedEnvironment(snapshot.system.environment), inValue);
  for (const device of known(known(snapshot.nvml)?.devices) ?? []) device.serial = leaveOut(device.serial);
  for (const holder of processes) {
    holder.user = leaveOut(holder.user);
    holder.command = leaveOut(holder.command);
    holder.name = mapReading(holder.name, replaceNames);
  }
  // Elsewhere names stand only in paths, and other text (a GPU called "H100", on a host called "h100") must stay.
  return { ...mapStrings(snapshot, (text) => (/[/\\]/.test(text) ? replaceNames(text) : text)), redacted: true };
}
