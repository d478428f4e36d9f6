import { type Format, formats } from './formats';
import type { Instruction } from './instructions';
import { addingSteps, layoutOf, stepCount } from './layout';
import { type Fragment, laneCount } from './shapes';

export interface Problem {
  operands: Buffer;
  /** What each warp must end with. */
  sums: InstanceType<Format['Sums']>;
}

/**
 * The bits of the wider and of the narrower factor. They take turns along k, so that both A and B get values that fill
 * the type, where two such values would make a sum too large to be exact.
 */
export function factorBits({ valueBits, sumBits }: Format, termCount: number): [number, number] {
  const productBits = sumBits - Math.ceil(Math.log2(termCount));
  const wide = Math.min(valueBits, Math.ceil(productBits * 0.62));
  return [wide, Math.min(valueBits, productBits - wide)];
}

/** Never 0, which would let a multiplier rest. */
function wholeNumber(bits: number): number {
  const size = 1 + Math.floor(Math.random() * (2 ** bits - 1));
  return Math.random() < 0.5 ? -size : size;
}

/** Random operands, and their product as the host computes it. */
export function newProblem(instruction: Instruction): Problem {
  const { shape, tiles, type } = instruction;
  const format = formats[type];
  const { operandBytes, valuesPerWord, sumCount } = layoutOf(instruction);
  const stepDepth = shape.wordCount * valuesPerWord;
  const depth = addingSteps * stepDepth;
  const [wide, narrow] = factorBits(format, depth);
  const operands = Buffer.alloc(operandBytes);
  let offset = 0;

  /** Writes one operand's registers, and gives its values by tile, line and k. */
  function addMatrix({ registerCount, placeOf }: Fragment, tileCount: number, isA: boolean): Float64Array {
    const values = new Float64Array(tileCount * shape.lineCount * depth);
    for (let place = 0; place < values.length; place++)
      values[place] = wholeNumber((place % 2 === 0) === isA ? wide : narrow);
    for (let step = 0; step < stepCount; step++) {
      const sign = isA && step >= addingSteps ? -1 : 1;
      for (let slot = 0; slot < tileCount * registerCount * laneCount; slot++) {
        const register = Math.floor(slot / laneCount);
        const [line, word] = placeOf(slot % laneCount, register % registerCount);
        const lineStart = (Math.floor(register / registerCount) * shape.lineCount + line) * depth;
        const first = lineStart + (step % addingSteps) * stepDepth + word * valuesPerWord;
        for (let part = 0; part < valuesPerWord; part++, offset += format.bytes)
          format.write(operands, sign * (values[first + part] ?? 0), offset);
      }
    }
    return values;
  }

  const [down, across] = tiles;
  const [a, b] = [addMatrix(shape.a, down, true), addMatrix(shape.b, across, false)];
  const sums = new format.Sums(sumCount * laneCount);
  for (let slot = 0; slot < sums.length; slot++) {
    const register = Math.floor(slot / laneCount);
    const tile = Math.floor(register / shape.d.registerCount);
    const [row, column] = shape.d.placeOf(slot % laneCount, register % shape.d.registerCount);
    const aStart = (Math.floor(tile / across) * shape.lineCount + row) * depth;
    const bStart = ((tile % across) * shape.lineCount + column) * depth;
    let sum = 0;
    for (let k = 0; k < depth; k++) sum += (a[aStart + k] ?? 0) * (b[bStart + k] ?? 0);
    sums[slot] = sum;
  }
  return { operands, sums };
}
