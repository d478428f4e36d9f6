import { InputError } from './input-error';

/**
 * An 8-GPU machine with every workload has 7,400 values, which nest less than half as deep. Its longest text is a variable
 * of the environment, which Linux keeps below 128 KiB.
 */
const limits = { depth: 32, values: 500_000, entries: 16_384, textLength: 262_144, allText: 16_000_000 };

const grouped = (limit: number) => limit.toLocaleString('en-US');

const [quote, backslash, comma, openList, closeList, openObject, closeObject] = Buffer.from('"\\,[]{}');

/** The limit that the text passes, if any. Building the value is the cost that the limits are there to avoid. */
function excessIn(json: string): string | undefined {
  const { depth, values, entries, textLength, allText } = limits;
  const outerEntryCounts: number[] = [];
  let [valueCount, entryCount, characterCount] = [0, 0, 0];
  for (let at = 0; at < json.length; at++) {
    const character = json.charCodeAt(at);
    if (character <= 0x20) continue;
    if (character === quote) {
      for (let length = 0; ++at < json.length; ) {
        const code = json.charCodeAt(at);
        if (code === quote) break;
        // What is not plain ASCII may be written out as an escape of six characters.
        characterCount += code > 0x7e || code === backslash ? 6 : 1;
        if (code === backslash) at += json[at + 1] === 'u' ? 5 : 1;
        if (++length > textLength) return `has a text of more than ${grouped(textLength)} characters`;
        if (characterCount > allText) return `has more than ${grouped(allText)} characters of text`;
      }
    } else if (character === closeList || character === closeObject) {
      entryCount = outerEntryCounts.pop() ?? 0;
    } else if (character === openList || character === openObject || character === comma) {
      if (character !== comma) {
        if (outerEntryCounts.push(entryCount) > depth) return `nests deeper than ${depth} levels`;
        entryCount = 0;
      }
      if (++entryCount > entries && outerEntryCounts.length > 0)
        return `has a list or object of more than ${grouped(entries)} entries`;
      if (++valueCount > values) return `has more than ${grouped(values)} values`;
    }
  }
  return undefined;
}

/** JSON copied out of a bug report or a manual often brings its Markdown fence along. */
export function withoutCodeFence(text: string): string {
  const bare = text.trim();
  return bare.startsWith('```') && bare.endsWith('```') ? bare.slice(bare.indexOf('\n') + 1, -3) : bare;
}

/** `name` is what the user calls the text: a path, or "standard input". */
export function parseJsonText(text: string, name: string): unknown {
  const json = withoutCodeFence(text);
  if (json === '') throw new InputError(`${name} is empty`);
  const excess = excessIn(json);
  if (excess) throw new InputError(`${name} ${excess}, which is the limit`);
  try {
    return JSON.parse(json);
  } catch (error) {
    const isCutOff = json.startsWith('{') && json.split('{').length > json.split('}').length;
    throw new InputError(
      `${name} is not valid JSON${isCutOff ? ', and may be cut off' : ''}: ${(error as Error).message}`,
    );
  }
}
