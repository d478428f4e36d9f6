import { bytesHeld, type Parser, readCString, readUInt64 } from '../bytes';
import { type Elf, loadedBytes, segmentType } from './header';
import { hasImports } from './symbols';

/** What a shared object tells the loader. */
export interface DynamicInfo {
  soname: string | undefined;
  needed: string[];
  rpath: string | undefined;
  runpath: string | undefined;
  /** It needs no library, and uses no symbol that it does not define. */
  standsAlone: boolean;
  /** A position-independent program has the ELF type of a library, and dlopen refuses it. */
  isProgram: boolean;
}

const tags = {
  needed: 1,
  hash: 4,
  strings: 5,
  symbols: 6,
  stringBytes: 10,
  soname: 14,
  rpath: 15,
  runpath: 29,
  gnuHash: 0x6ffffef5,
  symbolVersions: 0x6ffffff0,
  flags: 0x6ffffffb,
  definedVersions: 0x6ffffffc,
  neededVersions: 0x6ffffffe,
} as const;

/** The dynamic segment's values by tag. The last entry of a tag counts, but every `needed` does. */
export type DynamicTable = { -readonly [Tag in keyof typeof tags]?: number } & { allNeeded: number[] };

const tagNames = new Map<number, keyof typeof tags>(
  Object.entries(tags).map(([name, tag]) => [tag, name as keyof typeof tags]),
);

const endTag = 0;
const programFlag = 0x08000000;
const entryBytes = 16;
const limits = { entries: 512, nameBytes: 512, searchPathBytes: 32 * 1024 };

/** Undefined for a file that is not linked dynamically. */
export function* readDynamicTable(elf: Elf): Parser<DynamicTable | undefined> {
  const segment = elf.segments.find(({ type }) => type === segmentType.dynamic);
  if (!segment) return undefined;
  const bytes = yield* bytesHeld(elf.file, segment.offset, Math.min(segment.fileSize, limits.entries * entryBytes));
  const table: DynamicTable = { allNeeded: [] };
  let at = 0;
  for (; at + entryBytes <= bytes.length && readUInt64(bytes, at) !== endTag; at += entryBytes) {
    const [name, value] = [tagNames.get(readUInt64(bytes, at)), readUInt64(bytes, at + 8)];
    if (name) table[name] = value;
    if (name === 'needed') table.allNeeded.push(value);
  }
  return at === 0 ? undefined : table;
}

export function* readDynamic(elf: Elf): Parser<DynamicInfo | undefined> {
  const table = yield* readDynamicTable(elf);
  if (!table) return undefined;
  const { strings } = table;
  function* text(offset: number | undefined, maxBytes: number): Parser<string | undefined> {
    if (strings === undefined || offset === undefined) return undefined;
    const start = yield* loadedBytes(elf, strings + offset, limits.nameBytes);
    return readCString(start.includes(0) ? start : yield* loadedBytes(elf, strings + offset, maxBytes));
  }

  const needed: string[] = [];
  for (const offset of table.allNeeded) {
    const name = yield* text(offset, limits.nameBytes);
    if (name) needed.push(name);
  }
  return {
    soname: yield* text(table.soname, limits.nameBytes),
    needed,
    rpath: yield* text(table.rpath, limits.searchPathBytes),
    runpath: yield* text(table.runpath, limits.searchPathBytes),
    standsAlone: needed.length === 0 && !(yield* hasImports(elf, table)),
    isProgram: ((table.flags ?? 0) & programFlag) !== 0,
  };
}
