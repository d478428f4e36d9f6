import { familyIds } from '../snapshot/families';
import { InputError } from '../snapshot/input-error';
import { loadIds } from '../snapshot/loads';

function refuse(text: string, examples: string): never {
  throw new InputError(`"${text}" is not ${examples}`);
}

export function parseCount(text: string): number {
  return /^\d{1,6}$/.test(text.trim()) ? Number(text) : refuse(text, 'a whole number');
}

/** Each rank is a process with a context of its own. */
const mostLocalRanks = 64;

export function parseRankCount(text: string): number {
  const count = parseCount(text);
  return count >= 1 && count <= mostLocalRanks ? count : refuse(text, `between 1 and ${mostLocalRanks}`);
}

/** Gigabytes a second. A small b is refused, since networks are sold in gigabits. */
export function parseBandwidth(text: string): number {
  const rate = Number(/^(\d{1,9}(?:\.\d+)?)\s*(?:GB\/s)?$/.exec(text.trim())?.[1]);
  return rate > 0 ? rate : refuse(text, 'a rate above 0 such as 400 or 400GB/s');
}

/** The driver tells only its release, so `12.4.1` asks for 12.4. */
export function parseCudaVersion(text: string): string {
  const word = text.trim().replace(/^>=\s*/, '');
  const [, major, minor = '0'] =
    /^cu(\d\d)(\d)$/i.exec(word) ?? /^(?:cuda[\s-]*|v)?(\d{1,2})(?:\.(\d{1,2})(?:\.\d+)?|\.x)?$/i.exec(word) ?? [];
  return major ? `${Number(major)}.${Number(minor)}` : refuse(text, 'a CUDA version such as 12.4');
}

export function parseDriverVersion(text: string): string {
  return (
    /^(?:>=\s*)?[rv]?(\d{3,4}(?:\.\d+){0,2})(?:\.xx?)?$/i.exec(text.trim())?.[1] ??
    refuse(text, 'a driver version such as 550 or 550.54.14')
  );
}

/** An `a` or `f` suffix says how code was built, not which GPU it is for, so a list from a build script reads as it is. */
export function parseCapability(text: string): string {
  const word = text
    .trim()
    .replace(/^(?:sm|compute|cc)[_\s-]?/i, '')
    .replace(/[af]?(?:\+ptx|-real|-virtual)?$/i, '');
  // No GPU has a capability below 2.0, so "9" and "12" can only be majors, while "86" and "120" end in a minor.
  const [, major, minor = '0'] = /^([2-9]|1\d)$/.exec(word) ?? /^([2-9]|[12]\d)\.?(\d)$/.exec(word) ?? [];
  return major ? `${major}.${minor}` : refuse(text, 'a compute capability such as 9.0, sm_90 or 90');
}

export interface Size {
  bytes: number;
  /** The unit that the user typed, in which we show sizes back. */
  unit: string;
  unitBytes: number;
}

/** GB is 10^9 bytes, so a card that is sold as "80GB" meets `80GB` although it has less than 80 GiB. */
export function parseSize(text: string): Size {
  const [, digits, prefix, binary, byteSign] =
    /^(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i)?)?(b|bytes)?$/i.exec(text.trim()) ?? [];
  if (digits === undefined) refuse(text, 'a size such as 80GB or 40GiB');
  const amount = Number(digits);
  if (!prefix && !byteSign && amount > 0 && amount < 2 ** 20)
    refuse(text, `a size with its unit: write ${digits}GB, ${digits}GiB or ${digits}MiB`);
  const unitBytes = prefix ? (binary ? 1024 : 1000) ** ('kmgt'.indexOf(prefix.toLowerCase()) + 1) : 1;
  return {
    bytes: Math.ceil(amount * unitBytes),
    unitBytes,
    unit: `${prefix?.toUpperCase() ?? ''}${binary ? 'i' : ''}B`,
  };
}

export function parseName(text: string): string {
  return text.trim() || refuse(text, "a part of a GPU's name");
}

/** Parses a list of ids, and gives them in the order in which they run, each once. */
const idsAmong =
  <Id extends string>(ids: readonly Id[], one: string, many: string) =>
  (text: string): Id[] => {
    const words = text
      .toLowerCase()
      .replaceAll('_', '-')
      .split(/[,\s]+/)
      .filter(Boolean);
    const unknown = words.length === 0 ? text : words.find((word) => !ids.some((id) => id === word));
    if (unknown !== undefined) refuse(unknown.slice(0, 40), `a ${one}. The ${many} are ${ids.join(', ')}`);
    return ids.filter((id) => words.includes(id));
  };

export const parseFamilies = idsAmong(familyIds, 'family', 'families');
export const parseLoads = idsAmong(loadIds, 'load', 'loads');

/** Node's timers overflow beyond 2^31 ms. */
const longestSeconds = 2_000_000;

export function parseDuration(text: string): number {
  const seconds = /^(\d+\.?\d*|\.\d+)s?$/.test(text) ? Number.parseFloat(text) : 0;
  if (seconds <= 0) throw new InputError('give a number of seconds above 0');
  return Math.min(seconds, longestSeconds);
}
