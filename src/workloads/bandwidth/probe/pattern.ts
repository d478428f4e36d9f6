import { randomBytes } from 'node:crypto';

/** A prime, so that data which lands a page or a whole buffer away from its place does not match. */
const randomPeriod = 1_048_573;

/** A block without end. By default it is random and new each time, so that nothing left in a buffer can pass for it. */
export class Pattern {
  constructor(private readonly block: Buffer = randomBytes(randomPeriod)) {}

  /** Fills `memory` with the pattern from `position` on. */
  write(memory: Buffer, position = 0): void {
    for (const [piece, expected] of this.pieces(memory, position)) piece.set(expected);
  }

  /** Where `memory` first differs from the pattern from `position` on. */
  firstDifference(memory: Buffer, position = 0): number | undefined {
    for (const [piece, expected] of this.pieces(memory, position)) {
      if (piece.equals(expected)) continue;
      return piece.byteOffset - memory.byteOffset + piece.findIndex((byte, at) => byte !== expected[at]);
    }
    return undefined;
  }

  private *pieces(memory: Buffer, position: number): Generator<[piece: Buffer, expected: Buffer]> {
    for (let done = 0; done < memory.length; ) {
      const start = (position + done) % this.block.length;
      const expected = this.block.subarray(start, start + memory.length - done);
      yield [memory.subarray(done, done + expected.length), expected];
      done += expected.length;
    }
  }
}
