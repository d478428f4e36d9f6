import { allowedEnvironment } from '../environment';
import { isKnown, known, mapReading, type Reading, unavailable } from '../reading';
import type { GpuProcess, Snapshot } from '../schema';
import { kindOf, productField } from './fields';
import { Names } from './names';
import { isLibrary, likelyOwners, mapSentence, replaceHomes, withoutCredentials } from './paths';
import { mapTexts } from './texts';
import { isPublic, isPublicInLabel } from './vocabulary';
import { hasVersion, isStandIn, wordsOf } from './words';

const leftOut = unavailable('redacted', 'left out of the snapshot');

const apiName =
  /^\W{0,2}(?:(?:CU|CUDA|NVML|NVIDIA|LD|VK|EGL|GL)_[A-Z\d_]+|(?:cu|cuda|nccl|nvml|egl|gl|vk)[A-Z]\w+)\W{0,2}$/;
/** The id of a container, a UUID or an address (the only words with punctuation), and a key's mix of letters and digits. */
const opaque = /^(?=.*[a-f])[\da-f]{12,}$|[-_.]|(?:\d[A-Za-z]+\d*){4}/;

/** CUDA reads the digits that start an entry as an index, even those of a UUID that lacks its `GPU-`. */
const deviceEntryStart = /(?<=^|,)([\da-f]{8}-[\da-f-]*|\d{1,4}(?!\d))/;

/** A snapshot says most things many times. */
function remembered(change: (text: string) => string): (text: string) => string {
  const results = new Map<string, string>();
  return (text) => results.get(text) ?? (results.set(text, change(text)).get(text) as string);
}

const isHarmless = (word: string) => isPublic(word) || isStandIn(word);

const devicesOf = ({ nvml }: Snapshot) => known(known(nvml)?.devices) ?? [];

function processesOf(snapshot: Snapshot): GpuProcess[] {
  const holders = devicesOf(snapshot).flatMap((device) => [device, ...(known(device.migInstances) ?? [])]);
  return holders.flatMap(({ processes }) => known(processes) ?? []);
}

/** Picks the logins out of some words. */
type AccountsAmong = (words: string[]) => string[];

function namesIn(snapshot: Snapshot, localUsers: string[], accountsAmong: AccountsAmong): Names {
  const taken = new Set(localUsers);
  const names = new Names(taken);
  for (const login of localUsers) names.addUser(login);
  for (const { user } of processesOf(snapshot)) names.addUser(known(user) ?? '');
  names.addHost(known(snapshot.system.hostname) ?? '');
  for (const { serial } of devicesOf(snapshot)) names.addSerial(known(serial) ?? '');

  const addOwner = (owner: string) => {
    if (!isStandIn(owner)) names.addUser(owner);
    return owner;
  };
  const paths = new Set<string>();
  const labels = new Set<string>();
  const addPath = (path: string) => {
    paths.add(path);
    return replaceHomes(path, addOwner);
  };
  mapTexts(snapshot, (text, field) => {
    const kind = kindOf(text, field);
    if (kind === 'vendor') return text;
    if (kind === 'label') labels.add(text);
    for (const [standIn] of text.matchAll(/user\d+/g)) taken.add(standIn);
    if (kind !== 'path') return mapSentence(text, addPath, String);
    // A sentence can quote these words where they do not look like a path.
    if (!/[/\\]/.test(text)) names.addWords(text);
    else for (const folder of text.split(/[/\\:;]/)) if (folder.includes(' ')) names.addWords(folder);
    return addPath(text);
  });

  const texts = [...paths, ...labels].map(withoutCredentials);
  const words = new Set(texts.flatMap((text) => [...text.split(/[/\\:;]/), ...wordsOf(text)]));
  const candidates = [...words].filter((word) => !hasVersion(word) && !wordsOf(word).every(isHarmless));
  for (const owner of [...accountsAmong(candidates), ...texts.flatMap(likelyOwners)])
    if (!names.has(owner)) names.addUser(owner);
  return names;
}

const mostProducts = 64;

/** Splits a sentence so that the names of GPUs that it quotes are at the odd places. */
function productSplitter(snapshot: Snapshot): (sentence: string) => string[] {
  const products = new Set<string>();
  mapTexts(snapshot, (text, field) => {
    if (productField.test(field) && /^(?:NVIDIA|Tesla|Quadro|GeForce|GRID) [\w -]{1,96}$/.test(text))
      products.add(text);
    return text;
  });
  const longestFirst = [...products].slice(0, mostProducts).sort((left, right) => right.length - left.length);
  const product = new RegExp(`(?<![\\w/\\\\])(${longestFirst.join('|')})(?!\\w)`);
  return (sentence) => (products.size > 0 ? sentence.split(product) : [sentence]);
}

const atEvenPlaces = (parts: string[], change: (part: string) => string) =>
  parts.map((part, place) => (place % 2 === 1 ? part : change(part))).join('');

function leaveOutFields(snapshot: Snapshot, inPath: (path: string) => string): void {
  const leaveOut = <T>(reading: Reading<T>) => (isKnown(reading) ? leftOut : reading);
  snapshot.system.hostname = leftOut;
  snapshot.system.environment = allowedEnvironment(snapshot.system.environment);
  for (const device of devicesOf(snapshot)) device.serial = leaveOut(device.serial);
  for (const holder of processesOf(snapshot)) {
    holder.user = leaveOut(holder.user);
    holder.command = leaveOut(holder.command);
    holder.container &&= leaveOut(holder.container);
    holder.slurmJob &&= leaveOut(holder.slurmJob);
    // A process can put its arguments in its name. Ray marks its workers, but is a first name anywhere else.
    holder.name = mapReading(holder.name, (name) =>
      atEvenPlaces(
        name
          .trim()
          .replace(/\s.*/s, '')
          .split(/^(ray::)/),
        inPath,
      ),
    );
  }
  for (const xid of known(known(snapshot.kernelLog)?.xids) ?? []) delete xid.processName;
  // NCCL's log names other hosts, their addresses and the site's interfaces. What it means is kept as its clue.
  const nccl = known(snapshot.nccl);
  if (nccl?.launcher) nccl.launcher.rendezvous = leftOut;
  for (const { place, log } of nccl?.ranks ?? []) {
    if (isKnown(place)) place.hostname = leftOut;
    if (isKnown(log)) Object.assign(log, { interface: leaveOut(log.interface), warnings: leaveOut(log.warnings) });
  }
  // A Python program can raise an error with any text.
  const imports = known(snapshot.imports) ?? [];
  for (const reading of imports.flatMap(({ version, cuda, deviceCount }) => [version, cuda, deviceCount]))
    if (!isKnown(reading) && reading.unavailable === 'failed')
      reading.detail = /\b[A-Za-z]{0,30}(?:Error|Exception)\b/.exec(reading.detail)?.[0] ?? leftOut.detail;
}

/**
 * Makes a snapshot safe to publish. Of a path only the words stay that are known to be harmless, since no list of
 * private names is whole. `localUsers` are logins that may stand in the snapshot though it lists them nowhere.
 */
export function redact(original: Snapshot, localUsers: string[], accountsAmong: AccountsAmong = () => []): Snapshot {
  const names = namesIn(original, localUsers, accountsAmong);
  const ifHarmless = (word: string) => (isHarmless(word) ? word : names.standInFor(word));
  const inPath = remembered((path) =>
    names.replace(
      replaceHomes(withoutCredentials(path), (owner) => (isStandIn(owner) ? owner : names.userFor(owner))),
      'path',
      ifHarmless,
    ),
  );
  const inWord = (word: string) =>
    !isHarmless(word) && (opaque.test(word) || names.givesAway(word)) ? names.standInFor(word) : word;
  const inChunk = remembered((chunk) =>
    apiName.test(chunk) ? chunk : names.replace(chunk, 'sentence', isLibrary(chunk) ? ifHarmless : inWord),
  );

  const snapshot = mapTexts(original, String);
  leaveOutFields(snapshot, inPath);
  const inLabel = remembered((label) =>
    names.replace(withoutCredentials(label), 'label', (word) =>
      isPublicInLabel(word) || isStandIn(word) ? word : names.standInFor(word),
    ),
  );
  const splitAtProducts = productSplitter(original);
  const inSentence = (text: string) =>
    atEvenPlaces(splitAtProducts(withoutCredentials(text)), (part) => mapSentence(part, inPath, inChunk));
  const changes = { vendor: String, path: inPath, label: inLabel, sentence: inSentence };
  const inText = (text: string, field: string, key?: string) => {
    if (key === 'CUDA_VISIBLE_DEVICES') return atEvenPlaces(text.split(deviceEntryStart), inPath);
    // These were changed along with the other fields of a process.
    if (field.endsWith('.processes.name')) return text;
    return changes[kindOf(text, field)](text);
  };
  return { ...mapTexts(snapshot, inText), redacted: true };
}
