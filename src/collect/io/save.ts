import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, sep } from 'node:path';
import { InputError } from '../../snapshot/input-error';
import { onInterruption } from './interruption';
import { describeWriteError, writeAll } from './write';

const renameAttempts = 10;
const retryMs = 50;

/** Windows refuses while another program has either file open, as a virus scanner briefly has each new one. */
export function rename(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isInUse = ['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (process.platform !== 'win32' || !isInUse) throw error;
      if (attempt === renameAttempts) throw new Error('it is read-only, or open in another program');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryMs);
    }
  }
}

function using(fd: number, use: (fd: number) => void): void {
  try {
    use(fd);
  } finally {
    // A network file system may tell of a failed write only here.
    closeSync(fd);
  }
}

/** Some file systems have neither owners nor modes. */
function tryTo(change: () => void): void {
  try {
    change();
  } catch {}
}

function takeOver(fd: number, { uid, gid, mode }: Stats): void {
  // Only root may give a file away, but others may keep its group.
  tryTo(() => fchownSync(fd, -1, gid));
  tryTo(() => fchmodSync(fd, mode & 0o777));
  tryTo(() => fchownSync(fd, uid, -1));
}

function replaceAtomically(path: string, text: string | Buffer, old: Stats | undefined, newMode?: number): void {
  // Process ids repeat between the machines that share a folder.
  const temporary = `${dirname(path)}${sep}.cuda-inspect-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const allowInterruption = onInterruption();
  try {
    const fd = openSync(temporary, 'wx', old && old.mode & 0o777);
    try {
      using(fd, () => {
        if (old) takeOver(fd, old);
        else if (newMode) tryTo(() => fchmodSync(fd, newMode));
        writeAll(fd, text);
        fsyncSync(fd);
      });
      rename(temporary, path);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  } finally {
    allowInterruption();
  }
}

function writeToDevice(path: string, text: string | Buffer): void {
  // A plain open would wait for ever on a pipe that nobody reads; the first one fails at once.
  using(openSync(path, constants.O_WRONLY | (constants.O_NONBLOCK ?? 0)), () =>
    using(openSync(path, constants.O_WRONLY), (fd) => writeAll(fd, text)),
  );
}

const mostLinks = 40;

/** Where a path's links lead, though nothing need be there: to a path, or as /dev/stdout does to a descriptor of ours. */
function destinationOf(path: string): string | number {
  let current = path;
  for (let links = 0; links < mostLinks && lstatSync(current, { throwIfNoEntry: false })?.isSymbolicLink(); links++) {
    const folder = realpathSync.native(dirname(current));
    if (existsSync('/proc/self/fd') && folder === realpathSync.native('/proc/self/fd'))
      return Number(basename(current));
    const target = readlinkSync(current);
    // To join them would cancel a `..` against a part of the target that may be a link itself.
    current = isAbsolute(target) ? target : `${folder}${sep}${target}`;
  }
  return current;
}

export function namesStandardOutput(path: string): boolean {
  try {
    return destinationOf(path) === 1;
  } catch {
    return false;
  }
}

const inputs: string[] = [];

/** Names what the command reads, so that no result is saved over it. `-` is standard input. */
export function protectInputs(paths: string[]): void {
  inputs.push(...paths);
}

function isInput(path: string): boolean {
  const target = statSync(path, { bigint: true });
  return inputs.some((input) => {
    try {
      const { dev, ino } = input === '-' ? fstatSync(0, { bigint: true }) : statSync(input, { bigint: true });
      return dev === target.dev && ino === target.ino;
    } catch {
      return false;
    }
  });
}

/**
 * Leaves the old file or the whole new one, never a part. A link is written through, and neither a device nor the
 * file behind a descriptor is replaced. `newMode` is for a file that is not there yet, and outranks the umask.
 */
export function saveFile(path: string, text: string | Buffer, newMode?: number): void {
  // Node would make a file of this name, which most of Windows then cannot delete.
  if (process.platform === 'win32' && /^nul$/i.test(path)) return;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isFile() && isInput(path)) throw new Error('this command reads it; choose another name');
    const destination = destinationOf(path);
    // A socket cannot be opened by name, and a file that is opened again forgets where `>>` had got to.
    if (typeof destination === 'number' && (old?.isFile() || old?.isSocket())) writeAll(destination, text);
    else if (typeof destination === 'number' || (old && !old.isFile())) writeToDevice(path, text);
    else replaceAtomically(destination, text, old, newMode);
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${describeWriteError(error)}`);
  }
}

export function appendToFile(path: string, text: string): void {
  using(openSync(path, 'a'), (fd) => writeAll(fd, text));
}
