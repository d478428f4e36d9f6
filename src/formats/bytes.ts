import type { LibraryCopy } from '../snapshot/schema';

/** Bytes that are read by position, one read at a time. A read gives fewer bytes, or none, where they end first. */
export interface Source {
  size: number;
  read(position: number, length: number): Buffer | Promise<Buffer>;
}

/** A source that answers at once. Its size is what the file system claims, which is 0 for most of /proc. */
export interface OpenFile extends Source {
  read(position: number, length: number): Buffer;
}

/** A stretch of the file: all of it, a section, or a member of a static archive. */
export interface Region {
  start: number;
  size: number;
}

/**
 * A parser yields the region that it wants and is given the bytes. So one parser serves a file that is read by
 * position without waiting, and a ZIP member that has to be inflated first.
 */
export type Parser<T = void> = Generator<Region, T, Buffer>;

/** A parser of headers asks for a few bytes at a time, and mostly next for those that follow. */
const readAheadBytes = 4096;

/** Runs a parser over a whole file. */
export function parse<T, Rest extends unknown[]>(
  file: OpenFile,
  start: (whole: Region, ...rest: Rest) => Parser<T>,
  ...rest: Rest
): T {
  const parser = start({ start: 0, size: file.size }, ...rest);
  let step = parser.next();
  let ahead: { start: number; bytes: Buffer } | undefined;
  while (!step.done) {
    const { start, size } = step.value;
    if (!ahead || start < ahead.start || start + size > ahead.start + ahead.bytes.length)
      ahead = { start, bytes: file.read(start, Math.max(size, Math.min(readAheadBytes, file.size - start))) };
    step = parser.next(ahead.bytes.subarray(start - ahead.start, start - ahead.start + size));
  }
  return step.value;
}

/** Like `parse`, for a source that may have to wait for its bytes. */
export async function parseAsync<T, Rest extends unknown[]>(
  source: Source,
  start: (whole: Region, ...rest: Rest) => Parser<T>,
  ...rest: Rest
): Promise<T> {
  const parser = start({ start: 0, size: source.size }, ...rest);
  const read = async (region: Region) => source.read(region.start, region.size);
  let step = parser.next();
  while (!step.done) {
    // A failed read is raised inside the parser, which knows the member that it was in.
    step = await read(step.value).then(
      (bytes) => parser.next(bytes),
      (error) => parser.throw(error),
    );
  }
  return step.value;
}

export function sliceOf(source: Source, slice: Region): Source {
  return {
    size: slice.size,
    read(position, length) {
      const { start, size } = clipped(slice, position, length);
      return source.read(start, size);
    },
  };
}

/** The input is at fault. The message continues a sentence that starts with the file's name. */
export class Unusable extends Error {}

export const damaged = (what: string, position: number): Unusable =>
  new Unusable(`is damaged: ${what} (at byte ${position})`);

/** Why the system's loader would refuse a library. */
export type Defect = NonNullable<LibraryCopy['defect']>;

export const truncated = (file: Region, neededBytes: number): Defect => ({
  kind: 'truncated',
  detail: `cut short: ${file.size} bytes of at least ${neededBytes}`,
});

/** Every offset and size comes from the file, so each is checked against the region that must contain it. */
export function within(outer: Region, offset: number, size: number, what: string): Region {
  if (offset + size > outer.size) {
    const held = Math.max(0, outer.size - offset);
    throw damaged(`${what} is cut short, with ${held} of its ${size} bytes`, outer.start + offset);
  }
  return { start: outer.start + offset, size };
}

function clipped(outer: Region, offset: number, maxSize: number): Region {
  return { start: outer.start + offset, size: Math.max(0, Math.min(maxSize, outer.size - offset)) };
}

export function* bytesOf(region: Region): Parser<Buffer> {
  if (region.size === 0) return Buffer.alloc(0);
  const bytes = yield region;
  if (bytes.length < region.size) throw damaged('it ends before its stated size', region.start + bytes.length);
  return bytes;
}

export function bytesAt(outer: Region, offset: number, size: number, what: string): Parser<Buffer> {
  return bytesOf(within(outer, offset, size, what));
}

/** Gives fewer bytes where the region ends first. */
export function bytesUpTo(outer: Region, offset: number, maxSize: number): Parser<Buffer> {
  return bytesOf(clipped(outer, offset, maxSize));
}

/** Like `bytesUpTo`, but it never throws: a file that holds less than its stated size gives fewer bytes too. */
export function* bytesHeld(outer: Region, offset: number, maxSize: number): Parser<Buffer> {
  const region = clipped(outer, offset, maxSize);
  return region.size > 0 ? yield region : Buffer.alloc(0);
}

/** A 64-bit number. It loses precision only far above the size of any file, where every bounds check fails anyway. */
export function readUInt64(bytes: Buffer, at: number): number {
  return bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;
}

export function readCString(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString('utf8', 0, end === -1 ? bytes.length : end);
}

/** Decodes a table of entries of one size. A last entry that is cut short is left out. */
export function entriesOf<T>(table: Buffer, entryBytes: number, decode: (at: number) => T): T[] {
  const entries: T[] = [];
  for (let at = 0; at + entryBytes <= table.length; at += entryBytes) entries.push(decode(at));
  return entries;
}
