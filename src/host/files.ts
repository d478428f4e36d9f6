import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import type { OpenFile } from '../formats/bytes';
import { known, mapReading, type Reading, type Unavailable, unavailable } from '../snapshot/reading';
import { decodeText } from '../snapshot/text';
import type { HostContext } from './context';

// Nothing here waits for a writer. Paths are used as given, so a fixed place goes through `host.systemPath` first.

const defaultTextBytes = 1024 * 1024;
const chunkBytes = 64 * 1024;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function fileFailure(path: string, error: unknown): Unavailable {
  const code = errorCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return unavailable('not-found', `${path} does not exist`);
  if (code === 'EACCES' || code === 'EPERM') return unavailable('no-permission', `no permission to read ${path}`);
  if (code === 'ELOOP') return unavailable('failed', `${path} is a loop of links`);
  return unavailable('failed', `${path} could not be read (${code ?? String(error)})`);
}

/** Announces a path and asks the system about it. An error becomes the reading's reason. */
export function inspect<T>(host: HostContext, path: string, ask: (path: string) => Reading<T>): Reading<T> {
  host.reading(path);
  try {
    return ask(path);
  } catch (error) {
    return fileFailure(path, error);
  }
}

/** Lends a regular file to `use`, and closes it. A failed read inside `use` becomes the reading's reason. */
export function withFile<T>(host: HostContext, path: string, use: (file: OpenFile) => Reading<T>): Reading<T> {
  return inspect(host, path, () => {
    // Opening a device can have effects of its own, so look first.
    if (!statSync(path).isFile()) return unavailable('failed', `${path} is not a regular file`);
    const file = openFile(path);
    try {
      return use(file);
    } finally {
      file.close();
    }
  });
}

/** For a path known to be a regular file, and a caller that must wait between reads. Unlike the rest here, it throws. */
export function openFile(path: string): OpenFile & { close(): void } {
  // O_NONBLOCK covers a FIFO swapped in since the path was looked at.
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  return {
    size: fstatSync(descriptor).size,
    read: (position, length) => fill(descriptor, position, length),
    close: () => closeSync(descriptor),
  };
}

function fill(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, length - filled, position + filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

/** Up to `length` bytes. It reads to the end rather than trusting the size, which /proc and /sys make up. */
export function readBytes(host: HostContext, path: string, length: number, position = 0): Reading<Buffer> {
  return withFile(host, path, (file) => {
    const step = file.size > position ? file.size - position + 1 : chunkBytes;
    const chunks: Buffer[] = [];
    for (let done = 0; done < length; done += step) {
      const chunk = file.read(position + done, Math.min(step, length - done));
      chunks.push(chunk);
      if (chunk.length < step) break;
    }
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  });
}

/** A longer file is cut at `maxBytes`. */
export function readText(host: HostContext, path: string, maxBytes = defaultTextBytes): Reading<string> {
  return mapReading(readBytes(host, path, maxBytes), decodeText);
}

/** Like `readText`, where a file that cannot be read may count as an empty one. */
export function textOrEmpty(host: HostContext, path: string, maxBytes?: number): string {
  return known(readText(host, path, maxBytes)) ?? '';
}

/** Reads a file at a fixed place, such as one in /proc. */
export function readSystemText(host: HostContext, path: string): Reading<string> {
  return readText(host, host.systemPath(path));
}

/** Entry names, sorted, so that no answer depends on the file system's order. */
export function listFolder(host: HostContext, path: string): Reading<string[]> {
  return inspect(host, path, () => readdirSync(path).sort());
}

/** Like `listFolder`, where a folder that cannot be listed may count as an empty one. */
export function namesIn(host: HostContext, folder: string): string[] {
  return known(listFolder(host, folder)) ?? [];
}

/** The paths of those entries of a folder whose names match. */
export function pathsIn(host: HostContext, folder: string, pattern: RegExp): string[] {
  return namesIn(host, folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

/** The link's own text, which may be relative. */
export function readLink(host: HostContext, path: string): Reading<string> {
  return inspect(host, path, () => readlinkSync(path));
}

export function realPathOf(host: HostContext, path: string): Reading<string> {
  return inspect(host, path, () => realpathSync.native(path));
}

function statusOfFile(host: HostContext, path: string): Stats | undefined {
  return known(inspect(host, path, () => statSync(path, { throwIfNoEntry: false })));
}

/** Follows links, so a dangling one does not exist. */
export function exists(host: HostContext, path: string): boolean {
  return statusOfFile(host, path) !== undefined;
}

export function isFolder(host: HostContext, path: string): boolean {
  return statusOfFile(host, path)?.isDirectory() ?? false;
}

export function isFile(host: HostContext, path: string): boolean {
  return statusOfFile(host, path)?.isFile() ?? false;
}

/** Whether a shell would run the file. Windows has no permission bit for that. */
export function isProgram(host: HostContext, path: string): boolean {
  const status = statusOfFile(host, path);
  return status?.isFile() === true && (host.platform === 'win32' || (status.mode & 0o111) !== 0);
}

export function sizeOf(host: HostContext, path: string): number | undefined {
  return statusOfFile(host, path)?.size;
}
