import { entriesOf, type Parser } from '../bytes';
import { type Elf, loadedBytes } from './header';

// Symbols are found through the dynamic segment, as the loader finds them, so no section headers are needed.

/** The addresses of the symbol table and of the two kinds of hash table. */
interface SymbolTables {
  symbols?: number;
  hash?: number;
  gnuHash?: number;
}

interface ElfSymbol {
  /** Its place in the table. */
  place: number;
  /** Where its name starts in the string table. */
  nameOffset: number;
  isImport: boolean;
  isExport: boolean;
  isWeak: boolean;
}

const symbolBytes = 24;
const maxUnhashedSymbols = 8192;
/** Linkers aim at a few symbols a chain. */
const longestChain = 16_384;
/** An absolute symbol only names a version, such as `libcudart.so.12`. */
const sectionIndex = { undefined: 0, absolute: 0xfff1 };
const bindings = { local: 0, weak: 2 };
const unseenVisibilities = [1, 2];

/** The first `count` symbols, or undefined where the file does not hold that many. */
export function* readSymbols(elf: Elf, address: number, count: number): Parser<ElfSymbol[] | undefined> {
  const table = yield* loadedBytes(elf, address, count * symbolBytes);
  if (table.length < count * symbolBytes) return undefined;
  const view = new DataView(table.buffer, table.byteOffset, table.length);
  return entriesOf(table, symbolBytes, (at) => {
    const nameOffset = view.getUint32(at, true);
    const section = view.getUint16(at + 6, true);
    const isDefined = section !== sectionIndex.undefined;
    const binding = view.getUint8(at + 4) >> 4;
    const isVisible = binding !== bindings.local && !unseenVisibilities.includes(view.getUint8(at + 5) & 3);
    return {
      place: at / symbolBytes,
      nameOffset,
      isImport: !isDefined && nameOffset !== 0,
      isExport: isDefined && isVisible && section !== sectionIndex.absolute,
      isWeak: binding === bindings.weak,
    };
  });
}

/** The second word of a hash table counts all symbols in the old kind, and the unhashed ones in GNU's. */
export function* statedCount(elf: Elf, address: number | undefined): Parser<number | undefined> {
  const header = address === undefined ? undefined : yield* loadedBytes(elf, address, 8);
  return header?.length === 8 ? header.readUInt32LE(4) : undefined;
}

/** The symbols from `firstHashed` on are the defined ones, and `hashes` has one word for each. */
export interface GnuHash {
  firstHashed: number;
  hashes: Uint32Array;
  /** The first symbol of each chain. A symbol is in the chain whose place is its hash modulo their number. */
  buckets: Uint32Array;
}

const wordsOf = (bytes: Buffer) => new Uint32Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 2);

/** In GNU's hash table the last symbol ends the chain that starts latest. The end of a chain has its low bit set. */
export function* readGnuHash(elf: Elf, address: number, most: number): Parser<GnuHash | undefined> {
  const header = yield* loadedBytes(elf, address, 16);
  if (header.length < 16) return undefined;
  const [bucketCount, firstHashed] = [header.readUInt32LE(0), header.readUInt32LE(4)];
  if (bucketCount > 4 * most) return undefined;
  const bucketsAt = address + 16 + header.readUInt32LE(8) * 8;
  const buckets = wordsOf(yield* loadedBytes(elf, bucketsAt, bucketCount * 4));
  if (bucketCount === 0 || buckets.length < bucketCount) return undefined;

  const latest = buckets.reduce((left, right) => Math.max(left, right));
  if (latest === 0) return { firstHashed, hashes: new Uint32Array(), buckets };
  if (latest < firstHashed || latest - firstHashed > most) return undefined;
  const chains = yield* loadedBytes(elf, bucketsAt + bucketCount * 4, (latest - firstHashed + longestChain) * 4);
  const words = wordsOf(chains);
  const length = words.subarray(latest - firstHashed).findIndex((word) => (word & 1) === 1) + 1;
  return length === 0 ? undefined : { firstHashed, hashes: words.subarray(0, latest - firstHashed + length), buckets };
}

/** Undefined where the hash table is damaged. `most` bounds how much of it is read. */
export function* countSymbols(elf: Elf, { hash, gnuHash }: SymbolTables, most: number): Parser<number | undefined> {
  if (gnuHash === undefined) return yield* statedCount(elf, hash || undefined);
  const table = yield* readGnuHash(elf, gnuHash, most);
  return table && table.firstHashed + table.hashes.length;
}

/** Imports are never hashed, so the stated count covers them. A table that cannot be read may have some. */
export function* hasImports(elf: Elf, { symbols, hash, gnuHash }: SymbolTables): Parser<boolean> {
  const count = yield* statedCount(elf, gnuHash ?? hash);
  if (symbols === undefined || count === undefined || count > maxUnhashedSymbols) return true;
  // Nearly every library has one among its first few symbols.
  for (const most of [Math.min(count, 8), count]) {
    const entries = yield* readSymbols(elf, symbols, most);
    if (!entries || entries.slice(1).some(({ isImport }) => isImport)) return true;
  }
  return false;
}
