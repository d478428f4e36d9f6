import { machineOf } from '../../machine';
import { InputError } from '../../snapshot/input-error';
import { isKnown, known } from '../../snapshot/reading';
import { pathRedactor } from '../../snapshot/redact/paths';
import { hostStandIn } from '../../snapshot/redact/words';
import type { Snapshot } from '../../snapshot/schema';
import { type FactValue, mapTexts, type Value } from './fact';
import { facts } from './facts';

/** All that is kept of a snapshot: a fleet's snapshots would not fit in memory together. */
export interface Profile {
  /** One value for each entry of `facts`. */
  values: FactValue[];
  /** The name that the stand-in for the host is likely to have replaced. */
  host: string;
  /** The release of cuda-inspect that took the snapshot. */
  release: string;
}

/** Redaction numbers the users in the order in which it meets them, so the number means nothing. */
export const anyUser = '<user>';

const withAnyUser = (text: string) => text.replace(/(?<![A-Za-z\d])user\d+/g, anyUser);

export const anyHost = new RegExp(`(?<![A-Za-z\\d])${hostStandIn}(?![A-Za-z])`, 'g');

/** These facts hold no path, but a site may put a name in what it builds, which then means the same on every host. */
export const signedFacts = new Set([
  'distribution',
  'framework',
  'framework-library',
  'module',
  'module-on-disk',
  'toolkits',
  'nvcc',
  'python',
]);

/** `label` is what the user calls the machine, which for a file of `report -o DIR/` is its host. */
export function profileOf(snapshot: Snapshot, ignored: readonly string[] = [], label = ''): Profile {
  const subject = { ...machineOf(snapshot), ignored };
  const hostname = known(snapshot.system.hostname);
  // A home folder, or one named after the host, is the same folder on each.
  const withoutNames = pathRedactor(hostname, anyUser);
  const redactPath = snapshot.redacted ? (text: string) => withAnyUser(withoutNames(text)) : withoutNames;
  const values = facts.map(({ id, read, hasPaths }) => {
    const value = read(subject);
    if (hasPaths) return mapTexts(value, redactPath);
    return snapshot.redacted && signedFacts.has(id)
      ? mapTexts(value, (text) => withAnyUser(text.replace(anyHost, anyUser)))
      : value;
  });
  return { values, host: (hostname ?? label).split('.')[0] ?? '', release: snapshot.toolVersion };
}

/** A machine with PyTorch and a toolkit has some 180 values and 5,000 characters, so 10,000 of them fit. */
const limits = { values: 2_000_000, characters: 64_000_000 };

/** Counts what is kept of each snapshot, since the profiles of a fleet are all in memory at once. */
export class FleetSize {
  private values = 0;
  private characters = 0;

  add({ values }: Profile): void {
    for (const value of values) {
      if (value instanceof Map) for (const [item, each] of value) this.count(item, each);
      else this.count('', value ?? '');
    }
    if (this.values <= limits.values && this.characters <= limits.characters) return;
    const limit = `${limits.values / 1e6} million values or ${limits.characters / 1e6} million characters`;
    throw new InputError(`the snapshots have more to compare than the limit of ${limit}; give fewer at a time`);
  }

  private count(item: string, value: Value): void {
    this.values++;
    this.characters += item.length + (isKnown(value) ? value : value.detail).length;
  }
}
