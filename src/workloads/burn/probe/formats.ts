import type { NumberType } from '../../../snapshot/loads';

/** How a type holds whole numbers, which are the only operands that we use. */
export interface Format {
  bytes: number;
  /** It holds every whole number below 2 to this power. */
  valueBits: number;
  /** Sums below 2 to this power are exact, in whatever order and with whatever rounding they are made. */
  sumBits: number;
  Sums: Float32ArrayConstructor | Float64ArrayConstructor | Int32ArrayConstructor;
  write(memory: Buffer, value: number, offset: number): void;
}

/** The bits of a whole number other than 0 that the format holds exactly. */
function smallFloat(value: number, exponentBits: number, fractionBits: number): number {
  const size = Math.abs(value);
  const exponent = 31 - Math.clz32(size);
  const fraction = (size << (fractionBits - exponent)) - (1 << fractionBits);
  const biased = exponent + (1 << (exponentBits - 1)) - 1;
  return ((((value < 0 ? 1 : 0) << exponentBits) | biased) << fractionBits) | fraction;
}

const singleSums = { sumBits: 23, Sums: Float32Array };

const half = (exponentBits: number, fractionBits: number): Format => ({
  ...singleSums,
  bytes: 2,
  valueBits: fractionBits + 1,
  write: (memory, value, offset) => memory.writeUInt16LE(smallFloat(value, exponentBits, fractionBits), offset),
});

const single = (valueBits: number): Format => ({
  ...singleSums,
  bytes: 4,
  valueBits,
  write: (memory, value, offset) => memory.writeFloatLE(value, offset),
});

export const formats: Record<NumberType, Format> = {
  fp32: single(24),
  tf32: single(11),
  fp16: half(5, 10),
  bf16: half(8, 7),
  fp64: {
    bytes: 8,
    valueBits: 53,
    sumBits: 52,
    Sums: Float64Array,
    write: (memory, value, offset) => memory.writeDoubleLE(value, offset),
  },
  // E4M3. The tensor cores of Ada and Hopper keep only 14 bits of its sums.
  fp8: {
    bytes: 1,
    valueBits: 4,
    sumBits: 14,
    Sums: Float32Array,
    write: (memory, value, offset) => memory.writeUInt8(smallFloat(value, 4, 3), offset),
  },
  int8: {
    bytes: 1,
    valueBits: 7,
    sumBits: 31,
    Sums: Int32Array,
    write: (memory, value, offset) => memory.writeInt8(value, offset),
  },
};

export const wordBytesOf = ({ bytes }: Format) => Math.max(bytes, 4);
