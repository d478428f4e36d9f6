/** The types that `burn` multiplies in. */
export const numberTypes = ['fp32', 'fp64', 'tf32', 'fp16', 'bf16', 'fp8', 'int8'] as const;

/** What `burn` runs, in order. */
export const loadIds = [...numberTypes, 'memory'] as const;

export const instructionNames = ['fma', 'mma.sync', 'wgmma'] as const;

export const usualBurnSeconds = 60;

export type NumberType = (typeof numberTypes)[number];
export type LoadId = (typeof loadIds)[number];
export type InstructionName = (typeof instructionNames)[number];
