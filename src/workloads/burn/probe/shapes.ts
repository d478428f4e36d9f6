/** A register that each of a warp's 32 lanes has, and the place in a matrix that it holds in one lane. */
export interface Fragment {
  registerCount: number;
  placeOf(lane: number, register: number): [number, number];
}

/**
 * How one instruction, D += A × B, spreads its matrices over a warp. A place of A is a row and a word along k, one of B
 * is a column and such a word, and one of D is a row and a column. A word packs as many values as fit in a register.
 */
export interface Shape {
  /** The rows of A or the columns of B, whichever are more. */
  lineCount: number;
  wordCount: number;
  a: Fragment;
  b: Fragment;
  d: Fragment;
}

export const laneCount = 32;

/** Each lane multiplies values of its own. */
export const laneByLane: Shape = {
  lineCount: laneCount,
  wordCount: 1,
  a: { registerCount: 1, placeOf: (lane) => [lane, 0] },
  b: { registerCount: 1, placeOf: (lane) => [lane, 0] },
  d: { registerCount: 1, placeOf: (lane) => [lane, lane] },
};

/** The tensor instructions from Turing on, with 8 columns. Four lanes in a row share a line of each block of 8 lines. */
export function tensorShape(rowCount: 8 | 16, wordCount: 4 | 8): Shape {
  const operand = (blocks: number): Fragment => ({
    registerCount: (blocks * wordCount) / 4,
    placeOf: (lane, register) => [
      (lane >> 2) + 8 * (register % blocks),
      (lane & 3) + 4 * Math.floor(register / blocks),
    ],
  });
  const d: Fragment = {
    registerCount: rowCount / 4,
    placeOf: (lane, register) => [(lane >> 2) + 8 * (register >> 1), 2 * (lane & 3) + (register & 1)],
  };
  return { lineCount: rowCount, wordCount, a: operand(rowCount / 8), b: operand(1), d };
}

const voltaBlock = (lane: number) => 8 * ((lane >> 2) & 3);
const voltaHalf = (lane: number) => 4 * (lane >> 4);
const voltaOperand: Fragment = {
  registerCount: 2,
  placeOf: (lane, register) => [voltaBlock(lane) + voltaHalf(lane) + (lane & 3), register],
};

/** Volta's instruction makes four products of 8 × 8 at once, here laid along the diagonal of one. */
export const voltaShape: Shape = {
  lineCount: 32,
  wordCount: 2,
  a: voltaOperand,
  b: voltaOperand,
  d: {
    registerCount: 8,
    placeOf: (lane, register) => [
      voltaBlock(lane) + voltaHalf(lane) + (lane & 1) + (register & 2),
      voltaBlock(lane) + (register & 4) + (lane & 2) + (register & 1),
    ],
  },
};
