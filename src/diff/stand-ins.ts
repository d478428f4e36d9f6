import { hostStandIn } from '../snapshot/redact';
import { facts } from './facts';
import { anyUser, type Profile } from './profile';
import { mapTexts, textsOf } from './values';

/** Each is tried on each text, so a tampered file with many would be a way to stall. */
const maxPatterns = 4096;

/** Keeps the separators, so that they are compared too. */
const partsOf = (text: string) => text.split(/([/\\:;])/);

function partFits(pattern: string, part: string): boolean {
  if (pattern === part) return true;
  const first = pattern.indexOf(anyUser);
  if (first < 0) return false;
  const [start, end] = [pattern.slice(0, first), pattern.slice(pattern.lastIndexOf(anyUser) + anyUser.length)];
  return part.length > start.length + end.length && part.startsWith(start) && part.endsWith(end);
}

/** Gives the function that turns a text into the redacted one that it could have become. */
function matcherOf(texts: Set<string>): (text: string) => string {
  const patterns = [...texts]
    .filter((text) => text.includes(anyUser))
    // The most general first, so that a path with one stand-in goes with the same path with two.
    .sort((left, right) => right.split(anyUser).length - left.split(anyUser).length)
    .slice(0, maxPatterns)
    .map(partsOf);
  const matches = new Map<string, string>();
  return (text) => {
    if (!matches.has(text)) {
      const parts = partsOf(text);
      const fits = (pattern: string[]) =>
        pattern.length === parts.length && pattern.every((each, place) => partFits(each, parts[place] ?? ''));
      matches.set(text, patterns.find(fits)?.join('') ?? text);
    }
    return matches.get(text) ?? text;
  };
}

const anyHost = new RegExp(`(?<![A-Za-z\\d])${hostStandIn}(?![A-Za-z])`, 'g');

/** A folder that all machines share may happen to bear the name of one of them. */
function withHostRestored(text: string, host: string, others: Set<string>): string {
  const restored = text.replace(anyHost, () => host);
  return others.has(restored) ? restored : text;
}

/**
 * Makes paths equal that differ only in that one has a stand-in where the other has a name. Redacting anew would not
 * do it, since a snapshot does not say which user made it.
 */
export function matchStandIns(profiles: Profile[]): void {
  for (const [place, { hasPaths }] of facts.entries()) {
    if (!hasPaths) continue;
    const texts = new Set(profiles.flatMap(({ values }) => textsOf(values[place])));
    const match = matcherOf(texts);
    for (const { values, host } of profiles)
      values[place] = mapTexts(values[place], (text) => match(withHostRestored(text, host, texts)));
  }
}
