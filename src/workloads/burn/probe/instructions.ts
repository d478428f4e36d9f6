import type { InstructionName, NumberType } from '../../../snapshot/loads';
import { laneByLane, type Shape, tensorShape, voltaShape } from './shapes';

export interface Instruction {
  type: NumberType;
  name: InstructionName;
  /** What follows the name in PTX. */
  suffix: string;
  /** The oldest target and PTX release that have it. The driver compiles them for the GPU at hand. */
  target: string;
  ptxVersion: string;
  shape: Shape;
  /** How many fragments of A and of B a warp holds. It keeps a sum for each pair, so that none waits for another. */
  tiles: [down: number, across: number];
}

type Row = Omit<Instruction, 'type'> & { suits(capability: number): boolean };

const from = (least: number) => (capability: number) => capability >= least;
const only = (wanted: number) => (capability: number) => capability === wanted;

const ptxVersions: Record<number, string> = { 70: '6.4', 75: '6.5', 80: '7.0', 89: '8.4', 90: '7.8' };

const fma = (type: string, side: number): Row => ({
  ...{ name: 'fma', suffix: `rn.${type}`, target: 'sm_35', ptxVersion: '6.0' },
  ...{ shape: laneByLane, tiles: [side, side], suits: from(0) },
});

const mma = (since: number, size: string, types: string, shape = tensorShape(16, 8)): Row => ({
  ...{ name: 'mma.sync', suffix: `aligned.${size}.row.col.${types}`, target: `sm_${since}` },
  ...{ ptxVersion: ptxVersions[since] ?? '', shape, tiles: [2, 4], suits: from(since) },
});

/** To each of its four warps, it is 32 of the usual tensor instructions side by side. */
const wgmma = (depth: number, types: string): Row => ({
  ...{ name: 'wgmma', suffix: `mma_async.sync.aligned.m64n256k${depth}.${types}`, target: 'sm_90a', ptxVersion: '8.0' },
  ...{ shape: tensorShape(16, 8), tiles: [1, 32], suits: only(90) },
});

/** The fastest first. Only the A100 and Hopper multiply FP64 faster in their tensor cores. */
const rows: Record<NumberType, Row[]> = {
  fp32: [fma('f32', 8)],
  fp64: [
    { ...mma(90, 'm16n8k8', 'f64.f64.f64.f64'), tiles: [2, 2], suits: only(90) },
    { ...mma(80, 'm8n8k4', 'f64.f64.f64.f64', tensorShape(8, 4)), suits: only(80) },
    fma('f64', 4),
  ],
  tf32: [wgmma(8, 'f32.tf32.tf32'), mma(80, 'm16n8k8', 'f32.tf32.tf32.f32')],
  fp16: [
    wgmma(16, 'f32.f16.f16'),
    mma(80, 'm16n8k16', 'f32.f16.f16.f32'),
    mma(75, 'm16n8k8', 'f32.f16.f16.f32', tensorShape(16, 4)),
    mma(70, 'm8n8k4', 'f32.f16.f16.f32', voltaShape),
  ],
  bf16: [wgmma(16, 'f32.bf16.bf16'), mma(80, 'm16n8k16', 'f32.bf16.bf16.f32')],
  fp8: [wgmma(32, 'f32.e4m3.e4m3'), mma(89, 'm16n8k32', 'f32.e4m3.e4m3.f32')],
  int8: [
    wgmma(32, 's32.s8.s8'),
    mma(80, 'm16n8k32', 's32.s8.s8.s32'),
    mma(75, 'm8n8k16', 's32.s8.s8.s32', tensorShape(8, 4)),
  ],
};

/** A capability of 9.0 is 90. Undefined where the GPU lacks the type. */
export function instructionFor(type: NumberType, capability: number): Instruction | undefined {
  const row = rows[type].find(({ suits }) => suits(capability));
  return row && { ...row, type };
}
