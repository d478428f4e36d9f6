import type { NumberType } from '../../snapshot/loads';
import { known } from '../../snapshot/reading';
import type { CudaDevice } from '../../snapshot/schema';

type Peaks = Partial<Record<NumberType, number>>;

const sixteenBit = (operations: number) => ({ fp16: operations, bf16: operations });
const workstation = { fp32: 256, fp64: 4, tf32: 512, ...sixteenBit(1024), int8: 2048 };
/** With FP32 sums, which are ours, the tensor cores of a GeForce run at half their rate. */
const geForce = { ...workstation, tf32: 256, ...sixteenBit(512) };
const turing = { fp32: 128, fp64: 4, fp16: 1024, int8: 2048 };

/**
 * Dense operations a clock on one multiprocessor, from NVIDIA's data sheets. Models are named, since others of the same
 * capability are cut: L40, A10G, H20, H800, GTX 16, and those whose name ends in D. A type is left out where our
 * instruction is not known to reach its peak: mma.sync on 10.0, and FP8 outside Hopper.
 */
const models: [capability: string, name: RegExp, peaks: Peaks][] = [
  ['7.0', /V100/, { fp32: 128, fp64: 64, fp16: 1024 }],
  ['7.5', /\bT4\b|Quadro RTX/, turing],
  ['7.5', /GeForce RTX 20/, { ...turing, fp16: 512 }],
  ['8.0', /\bA(100|800|30)\b/, { fp32: 128, fp64: 128, tf32: 1024, ...sixteenBit(2048), int8: 4096 }],
  ['8.6', /\bA(10|40)\b|RTX A\d{4}\b/, workstation],
  ['8.6', /GeForce RTX 30/, geForce],
  ['8.9', /\bL(4|40S)\b|RTX [456]000 Ada/, workstation],
  ['8.9', /GeForce RTX 40\d0\b(?! D)/, geForce],
  ['9.0', /\bG?H[12]00\b/, { fp32: 256, fp64: 256, tf32: 2048, ...sixteenBit(4096), fp8: 8192, int8: 8192 }],
  ['10.0', /\bG?B200\b/, { fp32: 256, fp64: 128 }],
  ['12.0', /RTX PRO 6000 Blackwell/, workstation],
  ['12.0', /GeForce RTX 50\d0\b(?! D)/, geForce],
];

export function peakOf({ computeCapability, name }: CudaDevice, id: string): number | undefined {
  const model = models.find(([wanted, names]) => wanted === computeCapability && names.test(known(name) ?? ''));
  return Object.entries(model?.[2] ?? {}).find(([type]) => type === id)?.[1];
}

/** The kernels have been timed only on Hopper. Elsewhere a healthy GPU may stay further below its peak. */
export const leastPercentOf = ({ computeCapability }: CudaDevice): number => (computeCapability === '9.0' ? 85 : 60);
