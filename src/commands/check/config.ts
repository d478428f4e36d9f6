import { InputError } from '../../snapshot/input-error';
import { parseJsonText, withoutCodeFence } from '../../snapshot/json-text';
import { flagSettings, type Settings, valueSettings } from './settings';

export type Config = Settings & { passive?: boolean; ignore?: string[] };

const flagKeys = [...Object.keys(flagSettings), 'passive'];
const keys = [...Object.keys(valueSettings), ...flagKeys, 'ignore'];

/** `minCuda`, `min-cuda` and `min_cuda` are one key. */
const plain = (key: string) => key.replace(/[-_]/g, '').toLowerCase();

const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.eE+-]*/g;

/** As a number, the version 12.10 would turn into 12.1. */
const withNumbersAsText = (json: string) =>
  json.replace(tokens, (token) => (token.startsWith('"') ? token : `"${token}"`));

function valueFor(key: string, value: unknown): unknown {
  if (flagKeys.includes(key)) {
    if (typeof value === 'boolean') return value;
    throw new InputError('it should be true or false');
  }
  if (key === 'ignore') {
    const ids = [value].flat();
    if (ids.every((id) => typeof id === 'string')) return ids.flatMap((list) => list.split(/[,\s]+/)).filter(Boolean);
    throw new InputError('it should be a list of finding ids');
  }
  if (key === 'feature' && Array.isArray(value)) return valueFor(key, value.join());
  const setting = valueSettings[key as keyof typeof valueSettings];
  if ('preset' in setting && typeof value === 'boolean') return value ? setting.parse(setting.preset) : undefined;
  if (typeof value !== 'string') throw new InputError('it should be text or a number');
  return setting.parse(value);
}

/** A key that is passed over would be a requirement that is never checked, so each must be known, and given once. */
export function parseConfig(pasted: string, name: string): Config {
  const text = withoutCodeFence(pasted);
  const json = parseJsonText(text, name);
  if (typeof json !== 'object' || json === null || Array.isArray(json))
    throw new InputError(`${name} should hold one JSON object`);
  const config: Record<string, unknown> = {};
  for (const [given, value] of Object.entries(parseJsonText(withNumbersAsText(text), name) as object)) {
    if (given === '$schema') continue;
    const key = keys.find((each) => plain(each) === plain(given));
    if (!key) throw new InputError(`${name}: there is no key "${given.slice(0, 40)}". The keys are ${keys.join(', ')}`);
    try {
      config[key] = valueFor(key, value);
    } catch (error) {
      throw new InputError(`${name}: "${given}": ${(error as Error).message}`);
    }
  }
  const written = [...text.matchAll(tokens)]
    .filter(([, colon]) => colon)
    .map(([token]) => plain(JSON.parse(token.slice(0, -1))));
  const repeated = keys.find((key) => written.indexOf(plain(key)) !== written.lastIndexOf(plain(key)));
  if (repeated) throw new InputError(`${name}: the key "${repeated}" is given twice`);
  return config;
}
