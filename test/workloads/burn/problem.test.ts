import { describe, expect, it } from 'vitest';
import { numberTypes } from '../../../src/snapshot/loads';
import { peakOf } from '../../../src/workloads/burn/peaks';
import { formats } from '../../../src/workloads/burn/probe/formats';
import { instructionFor } from '../../../src/workloads/burn/probe/instructions';
import { addingSteps, layoutOf } from '../../../src/workloads/burn/probe/layout';
import { sumOf } from '../../../src/workloads/burn/probe/patterns';
import { factorBits } from '../../../src/workloads/burn/probe/problem';

const instructions = [61, 70, 75, 80, 86, 89, 90].flatMap((capability) =>
  numberTypes.flatMap((type) => instructionFor(type, capability) ?? []),
);

describe("burn's operands", () => {
  it('keep the largest possible sum exact, in every instruction', () => {
    for (const instruction of instructions) {
      const format = formats[instruction.type];
      const termCount = addingSteps * instruction.shape.wordCount * layoutOf(instruction).valuesPerWord;
      const [wide, narrow] = factorBits(format, termCount);
      expect(termCount * (2 ** wide - 1) * (2 ** narrow - 1)).toBeLessThan(2 ** format.sumBits);
      expect(narrow).toBeGreaterThanOrEqual(4);
    }
  });

  it.each([
    ['fp16', -2047, 'ffe7'],
    ['fp16', 1, '003c'],
    ['bf16', 255, '7f43'],
    ['fp8', -15, 'd7'],
    ['fp8', 1, '38'],
  ])('are written as %s has them: %d', (type, value, bytes) => {
    const memory = Buffer.alloc(formats[type].bytes);
    formats[type].write(memory, value, 0);
    expect(memory.toString('hex')).toBe(bytes);
  });

  it('have a sum in memory that the host knows without reading it', () => {
    const pattern = { step: 0xfedcba9876543211n, offset: 77n };
    const words = Array.from({ length: 10 }, (_, place) => (512n + BigInt(place)) * pattern.step + pattern.offset);
    expect(sumOf(pattern, 4096n, 4176n)).toBe(BigInt.asUintN(64, words.reduce((sum, word) => sum + word) + 5n));
  });
});

it.each([
  ['9.0', 'NVIDIA GH200 480GB', 4096],
  ['9.0', 'NVIDIA H200 MIG 1g.18gb', 4096],
  ['9.0', 'NVIDIA H20', undefined],
  ['9.0', 'NVIDIA H800', undefined],
  ['8.0', 'NVIDIA A100-SXM4-80GB', 2048],
  ['8.0', 'NVIDIA CMP 170HX', undefined],
  ['8.6', 'NVIDIA A10G', undefined],
  ['8.9', 'NVIDIA L40', undefined],
  ['8.9', 'NVIDIA L40S', 1024],
  ['8.9', 'NVIDIA GeForce RTX 4090', 512],
  ['8.9', 'NVIDIA GeForce RTX 4090 D', undefined],
  ['7.5', 'NVIDIA GeForce GTX 1660', undefined],
  ['10.0', 'NVIDIA B200', undefined],
])('the peak in FP16 on %s of %s is %s', (computeCapability, name, peak) => {
  expect(peakOf({ computeCapability, name }, 'fp16')).toBe(peak);
});
