import { changeInPieces, unsafeCharacters } from '../snapshot/text';

/** ASCII and the few signs of our own: all safe and one column wide. Measuring other text loads string-width. */
const ownSigns = '°×▁▂▃▄▅▆▇█░└═…✖✔–';
const plain = new RegExp(`^[ -~${ownSigns}]*$`);

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Spells out whatever a terminal would obey instead of showing. */
export function printable(text: string): string {
  return plain.test(text)
    ? text
    : text.replace(unsafeCharacters, (character) => (character === '\n' ? '\\n' : unicodeEscape(character)));
}

/** JSON.stringify leaves the C1 controls and the bidirectional marks as they are. */
export function printableJson(json: string): string {
  return changeInPieces(json, (piece) =>
    piece.replace(unsafeCharacters, (character) => (character === '\n' ? character : unicodeEscape(character))),
  );
}

/** cli-table3 pads and truncates by string-width's measure, so the widths that we choose must use it too. */
export function widthOf(text: string): number {
  return plain.test(text) ? text.length : (require('string-width') as typeof import('string-width'))(text);
}

export function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** The longest start of the text that fits, and never less than one character. */
function startThatFits(text: string, width: number): string {
  if (text.length <= width && plain.test(text)) return text;
  let [start, used] = ['', 0];
  for (const character of text) {
    // Combining marks have no width, but cli-table3's time is quadratic in a cell's length, so a line holds only so many.
    used += widthOf(character) || (start.length > 4 * width ? 1 : 0);
    if (used > width && start) break;
    start += character;
  }
  return start;
}

export function cut(text: string, width: number): string {
  return startThatFits(text, width) === text ? text : `${startThatFits(text, width - 1)}…`;
}

/** Breaks at spaces. A word that is too long breaks after a slash if it has one, unless `keepWords` is set. */
export function wrap(text: string, width: number, keepWords = false): string[] {
  const lines: string[] = [];
  let rest = text;
  for (let start = startThatFits(rest, width); start.length < rest.length; start = startThatFits(rest, width)) {
    let space = rest.lastIndexOf(' ', start.length);
    if (space <= 0 && keepWords) space = rest.indexOf(' ', start.length);
    if (space <= 0 && keepWords) break;
    const afterSlash = start.lastIndexOf('/') + 1;
    const end = space > 0 ? space : afterSlash > 1 ? afterSlash : start.length;
    lines.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return rest || lines.length === 0 ? [...lines, rest] : lines;
}

export const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));

export const asSentence = (words: string): string => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
