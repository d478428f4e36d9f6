import { type Parser, type Region, readCString } from '../bytes';
import { type DynamicTable, readDynamicTable } from './dynamic';
import { type Elf, loadedBytes, readElf } from './header';
import { countSymbols, type GnuHash, readGnuHash, readSymbols, statedCount } from './symbols';

// What a library offers to others and asks of them. Symbols are compared by their GNU hashes, which most libraries
// store. So the megabytes of names in a framework's library are never decoded. Two names that differ in one letter
// never share a hash, and others do so once in billions.

export interface Offer {
  hasSymbol(hash: number): boolean;
  /** Such as `GLIBCXX_3.4.30`. */
  versions: string[];
}

export interface Demand {
  versions: { soname: string; version: string }[];
  /** `soname` is given for a symbol with a version. */
  symbols: { hash: number; soname: string | undefined; name: () => string }[];
}

const limits = {
  symbols: 2 ** 19,
  stringBytes: 64 * 2 ** 20,
  versionBytes: 16 * 1024,
  versions: 1024,
  nameBytes: 1024,
  symbolBytes: 4096,
  /** Linkers aim at a few symbols a chain. A longer one may hold any symbol. */
  chainLength: 256,
};
const weakVersion = 2;

export function hashOfSymbol(bytes: Uint8Array, start = 0): number {
  let hash = 5381;
  for (let at = start; bytes[at]; at++) hash = (Math.imul(hash, 33) + (bytes[at] ?? 0)) | 0;
  return hash >>> 0;
}

/** Entries that each say how far on the next one is. */
function chainAt(bytes: Buffer, start: number, entryBytes: number): number[] {
  const places: number[] = [];
  for (let at = start, next = 1; next > 0 && at + entryBytes <= bytes.length; at += next) {
    places.push(at);
    next = bytes.readUInt32LE(at + entryBytes - 4);
  }
  return places;
}

function* versionTable(elf: Elf, address: number | undefined): Parser<Buffer> {
  return address === undefined ? Buffer.alloc(0) : yield* loadedBytes(elf, address, limits.versionBytes);
}

function* readTables(file: Region): Parser<{ elf: Elf; table: DynamicTable; strings: number } | undefined> {
  const elf = yield* readElf(file);
  if ('detail' in elf) return undefined;
  const table = yield* readDynamicTable(elf);
  return table?.strings === undefined ? undefined : { elf, table, strings: table.strings };
}

/** Undefined where the symbols or their names are past the limits. */
function* firstSymbols(elf: Elf, { symbols, stringBytes }: DynamicTable, count: number | undefined) {
  if (symbols === undefined || !count || count > limits.symbols) return undefined;
  if (stringBytes === undefined || stringBytes > limits.stringBytes) return undefined;
  return yield* readSymbols(elf, symbols, count);
}

/** For each offset, a stretch of the string table that holds it. The names of exports, often megabytes, go unread. */
function* readNames(
  elf: Elf,
  strings: number,
  offsets: number[],
): Parser<Map<number, { start: number; bytes: Buffer }>> {
  const groups: { start: number; offsets: number[] }[] = [];
  let end = -1;
  for (const offset of Uint32Array.from(offsets).sort()) {
    if (offset > limits.stringBytes) break;
    if (offset > end) groups.push({ start: offset, offsets: [] });
    groups.at(-1)?.offsets.push(offset);
    end = offset + limits.symbolBytes;
  }
  const stretches = new Map<number, { start: number; bytes: Buffer }>();
  for (const { start, offsets } of groups) {
    const length = (offsets.at(-1) ?? start) - start + limits.symbolBytes;
    const stretch = { start, bytes: yield* loadedBytes(elf, strings + start, length) };
    for (const offset of offsets) stretches.set(offset, stretch);
  }
  return stretches;
}

/**
 * Looks a hash up as the loader does. The table gives up each hash's low bit to mark the end of a chain. With two chains
 * or more that loses nothing, since hashes that differ only in that bit lie in different chains.
 */
function isInTable({ hashes, firstHashed, buckets }: GnuHash, hash: number): boolean {
  const first = (buckets[hash % buckets.length] ?? 0) - firstHashed;
  for (let place = first; place >= 0 && place < hashes.length; place++) {
    const word = hashes[place] ?? 0;
    if ((word | 1) === (hash | 1) || place - first > limits.chainLength) return true;
    if (word & 1) break;
  }
  return false;
}

function* readExports(elf: Elf, table: DynamicTable, strings: number): Parser<Offer['hasSymbol'] | undefined> {
  const stored = table.gnuHash === undefined ? undefined : yield* readGnuHash(elf, table.gnuHash, limits.symbols);
  if (stored && stored.buckets.length > 1) return (hash) => isInTable(stored, hash);
  const entries = yield* firstSymbols(elf, table, yield* countSymbols(elf, table, limits.symbols));
  if (!entries) return undefined;
  const names = yield* loadedBytes(elf, strings, table.stringBytes ?? 0);
  const exported = entries.filter(({ isExport }) => isExport);
  const hashes = new Set(exported.map(({ nameOffset }) => hashOfSymbol(names, nameOffset)));
  return (hash) => hashes.has(hash);
}

/** Undefined where the tables are damaged, or past their limits. */
export function* readOffer(file: Region): Parser<Offer | undefined> {
  const tables = yield* readTables(file);
  const hasSymbol = tables && (yield* readExports(tables.elf, tables.table, tables.strings));
  if (!tables || !hasSymbol) return undefined;
  const definitions = yield* versionTable(tables.elf, tables.table.definedVersions);
  const versions: string[] = [];
  for (const at of chainAt(definitions, 0, 20)) {
    const nameAt = at + definitions.readUInt32LE(at + 12);
    if (nameAt + 4 > definitions.length) return undefined;
    const address = tables.strings + definitions.readUInt32LE(nameAt);
    versions.push(readCString(yield* loadedBytes(tables.elf, address, limits.nameBytes)));
  }
  return { hasSymbol, versions };
}

/** Weak symbols and versions are left out: the loader does without them. */
export function* readDemand(file: Region): Parser<Demand | undefined> {
  const tables = yield* readTables(file);
  if (!tables) return undefined;
  const { elf, table, strings } = tables;
  // GNU's hash table leaves the imports unhashed, at the start of the symbol table.
  const entries = yield* firstSymbols(elf, table, yield* statedCount(elf, table.gnuHash ?? table.hash));
  if (!entries) return undefined;
  const imports = entries.filter(({ isImport, isWeak }) => isImport && !isWeak);
  const needs = yield* versionTable(elf, table.neededVersions);
  const versions = chainAt(needs, 0, 16).flatMap((need) =>
    chainAt(needs, need + needs.readUInt32LE(need + 8), 16).map((at) => ({
      sonameOffset: needs.readUInt32LE(need + 4),
      nameOffset: needs.readUInt32LE(at + 8),
      index: needs.readUInt16LE(at + 6),
      isWeak: (needs.readUInt16LE(at + 4) & weakVersion) !== 0,
    })),
  );
  if (versions.length > limits.versions) return undefined;
  const stretches = yield* readNames(elf, strings, [
    ...imports.map(({ nameOffset }) => nameOffset),
    ...versions.flatMap(({ sonameOffset, nameOffset }) => [sonameOffset, nameOffset]),
  ]);
  const stretchAt = (offset: number) => stretches.get(offset) ?? { start: offset, bytes: Buffer.alloc(0) };
  const nameAt = (offset: number) => {
    const { start, bytes } = stretchAt(offset);
    return readCString(bytes.subarray(offset - start, offset - start + limits.nameBytes));
  };

  const sonames = new Map(versions.map(({ index, sonameOffset }) => [index, nameAt(sonameOffset)]));
  const indexes = table.symbolVersions && (yield* loadedBytes(elf, table.symbolVersions, entries.length * 2));
  const sonameOf = (place: number) =>
    indexes && place * 2 < indexes.length - 1 ? sonames.get(indexes.readUInt16LE(place * 2) & 0x7fff) : undefined;
  const symbols: Demand['symbols'] = [];
  for (const { nameOffset, place } of imports) {
    const { start, bytes } = stretchAt(nameOffset);
    // A name that does not end in what was read cannot be looked up.
    if (!bytes.includes(0, nameOffset - start)) continue;
    const hash = hashOfSymbol(bytes, nameOffset - start);
    symbols.push({ hash, soname: sonameOf(place), name: () => nameAt(nameOffset) });
  }
  return {
    versions: versions
      .filter(({ isWeak }) => !isWeak)
      .map(({ sonameOffset, nameOffset }) => ({ soname: nameAt(sonameOffset), version: nameAt(nameOffset) })),
    symbols,
  };
}
