import { randomBytes } from 'node:crypto';

/** The 64-bit word at an address holds address / 8 × step + offset. */
export interface Pattern {
  step: bigint;
  offset: bigint;
}

const wrapped = (value: bigint) => BigInt.asUintN(64, value);
const inverted = ({ step, offset }: Pattern): Pattern => ({ step: wrapped(-step), offset: wrapped(~offset) });

/**
 * Each pattern is followed by its inverse, so every bit holds both values. The first gives each word a value of its own,
 * which shows two addresses that are one cell.
 */
export function* patterns(): Generator<Pattern, never> {
  const random = () => randomBytes(8).readBigUInt64LE();
  while (true) {
    const constants = [0x5555555555555555n, 0n].map((offset) => ({ step: 0n, offset }));
    for (const pattern of [{ step: random() | 1n, offset: random() }, ...constants])
      yield* [pattern, inverted(pattern)];
  }
}

/** What the kernel adds to its tally for a block that holds the pattern. */
export function sumOf({ step, offset }: Pattern, start: bigint, end: bigint): bigint {
  const count = (end - start) / 8n;
  const indexSum = (start / 8n) * count + (count * (count - 1n)) / 2n;
  return wrapped(indexSum * step + count * offset + count / 2n);
}
