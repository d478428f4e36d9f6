import { printable } from './text';

/** Lone surrogates and the two non-characters are not XML, even as references. */
export const xml = (text: string): string =>
  Buffer.from(printable(text))
    .toString()
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
