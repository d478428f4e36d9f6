import { releaseOfDriverCall } from '../../cuda/tables/driver-releases';
import { parse } from '../../formats/bytes';
import { hashOfSymbol, type Offer, readDemand, readOffer } from '../../formats/elf/linkage';
import { known } from '../../snapshot/reading';
import { compareVersions } from '../../snapshot/version';
import type { HostContext } from '../context';
import { withFile } from '../files';
import type { Entry } from './entry';
import type { LinkMap } from './link-map';

export interface Lack {
  symbol: string;
  /** The library that should have it, where its version or its name tells. */
  soname: string | undefined;
  /** `version` is a symbol version. With `string-abi`, the same function is there for the other kind of C++ string. */
  kind?: 'version' | 'string-abi';
}

/** The interpreter has these, and the C library's parts. A symbol version of theirs stands for its symbols. */
export const systemLibrary = /^(?:lib(?:c|m|dl|pthread|rt|util|stdc\+\+|gcc_s)\.so\.|ld-linux)/;
const ofInterpreter = /^_?Py/;

const stringTypes = ['Ss', 'NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE'] as const;

/** Prefixes of symbols that are not the name of their library. */
const aliases: [RegExp, string][] = [
  [/^(?:at$|caffe2$|aoti_)/, 'torch'],
  [/^cuda[A-Z]/, 'cudart'],
  [/^cu[A-Z]/, 'cuda'],
  [/^nvml/, 'nvidia'],
];

/** A C library's functions start with its name, as `ncclCommInit` does, and a C++ library's with its namespace. */
function likelyOwner(symbol: string, sonames: string[]): string | undefined {
  const [start, length] = /^_Z(?:T[VIS]|GV)?NK?(\d+)/.exec(symbol) ?? [];
  const word = start ? symbol.slice(start.length, start.length + Number(length)) : symbol.replace(/^_+/, '');
  const name = (aliases.find(([pattern]) => pattern.test(word))?.[1] ?? word).toLowerCase();
  const stemOf = (soname: string) => /^lib([^.-]{3,})/.exec(soname)?.[1]?.toLowerCase() ?? soname;
  const longestFirst = sonames.toSorted((left, right) => stemOf(right).length - stemOf(left).length);
  return (
    longestFirst.find((soname) => name.startsWith(stemOf(soname))) ??
    sonames.find((soname) => stemOf(soname).startsWith(`${name}_`))
  );
}

/** Finds what a library asks of others and does not get. Each file's exports are read once. */
export class SymbolCheck {
  private readonly offers = new Map<string, Offer | undefined>();

  constructor(private readonly host: HostContext) {}

  /** A file whose tables cannot be read may have anything. */
  has(file: Entry, { symbol, kind }: Pick<Lack, 'symbol' | 'kind'>): boolean {
    const offer = this.offerOf(file);
    if (kind !== 'version') return !offer || offer.hasSymbol(hashOfSymbol(Buffer.from(symbol)));
    // The loader only warns of a library that has no versions at all.
    return !offer?.versions.length || offer.versions.includes(symbol);
  }

  /** `nearby` gives further files that may have been loaded for all to see, and is asked only about a symbol that is missing. */
  lackOf(file: Entry, process: LinkMap, nearby: () => Entry[]): Lack | undefined {
    const demand = known(withFile(this.host, file.path, (open) => parse(open, readDemand)));
    if (!demand) return undefined;
    for (const { soname, version } of demand.versions) {
      const [provider, lack] = [process.fileOf(soname), { symbol: version, soname, kind: 'version' } as const];
      if (provider && !this.has(provider, lack)) return lack;
    }

    const sonames = [...new Set([...process.neededBy(file), ...process.links.keys()])];
    const loaded = sonames.flatMap((soname) => process.fileOf(soname) ?? []);
    const isLoaded = this.offeredBy(loaded);
    const undefinedHere = demand.symbols.filter(
      ({ hash, soname, name }) =>
        !(soname && systemLibrary.test(soname)) && !isLoaded(hash) && !ofInterpreter.test(name()),
    );
    const isNearby = this.offeredBy(undefinedHere.length > 0 ? nearby() : []);
    const lacks = undefinedHere
      .filter(({ hash }) => !isNearby(hash))
      .slice(0, 256)
      .map(({ name, soname }): Lack => ({ symbol: name(), soname: soname ?? likelyOwner(name(), sonames) }));

    const hasTwin = ({ symbol }: Lack) =>
      [symbol.replace(...stringTypes), symbol.replace(stringTypes[1], stringTypes[0])].some(
        (twin) => twin !== symbol && isLoaded(hashOfSymbol(Buffer.from(twin))),
      );
    const ofOtherAbi = lacks.find(hasTwin);
    if (ofOtherAbi) return { ...ofOtherAbi, kind: 'string-abi' };
    // Of the driver's calls, the newest tells which driver is needed. Its other libraries have no such table.
    const releaseOf = ({ symbol }: Lack) => releaseOfDriverCall(symbol) ?? '999';
    const ofLibcuda = lacks.filter(({ soname }) => soname?.startsWith('libcuda.'));
    const rest = lacks.filter(({ soname }) => !/^lib(?:cuda\.|nvidia-)/.test(soname ?? ''));
    const [newest] = ofLibcuda.sort((left, right) => compareVersions(releaseOf(right), releaseOf(left)));
    return rest.find(({ soname }) => soname) ?? rest[0] ?? newest;
  }

  /** Tells whether any of the files may have a symbol. A file is read only when those before it do not. */
  private offeredBy(files: Entry[]): (hash: number) => boolean {
    const offers: (Offer | undefined)[] = [];
    return (hash) =>
      files.some((file, place) => {
        if (place === offers.length) offers.push(this.offerOf(file));
        const offer = offers[place];
        return !offer || offer.hasSymbol(hash);
      });
  }

  private offerOf({ identity, path }: Entry): Offer | undefined {
    if (!this.offers.has(identity))
      this.offers.set(identity, known(withFile(this.host, path, (file) => parse(file, readOffer))));
    return this.offers.get(identity);
  }
}
