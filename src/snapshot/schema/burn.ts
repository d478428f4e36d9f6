import * as v from 'valibot';
import { instructionNames } from '../loads';
import { count, deviceList, flag, listOf, measure, reading, text } from './reading';

const amount = v.pipe(measure, v.minValue(0));

/** What NVML showed while one load ran. */
const sensors = v.object({
  sampleCount: count,
  /** In how many samples each reason for a lower clock was set. */
  reasons: listOf(v.object({ reason: text, count })),
  /** The highest of each. */
  watts: reading(amount),
  celsius: reading(measure),
  memoryMegahertz: reading(amount),
  limitWatts: reading(amount),
  defaultLimitWatts: reading(amount),
});

const wrongValues = v.object({
  count,
  /** The GPU's own numbers for those that gave a wrong value. */
  multiprocessors: listOf(count, 1024),
  /** One of them, in words. */
  detail: v.nullable(text),
});

const products = v.object({
  instruction: v.picklist(instructionNames),
  /** A multiply-add counts as two. */
  operations: amount,
  /** Of the slowest multiprocessor, in the median launch. */
  operationsPerClock: amount,
  /** As the kernels counted it. */
  megahertz: amount,
  /** How many took part. */
  multiprocessorCount: count,
});

const sweeps = v.object({ testedBytes: count, passCount: count });

const figures = v.object({
  seconds: amount,
  /** False where it was interrupted. */
  isComplete: flag,
  work: v.union([products, sweeps]),
  wrong: wrongValues,
  sensors: reading(sensors),
});

export const burnSection = v.object({
  wasInterrupted: flag,
  devices: deviceList(
    v.object({
      /** CUDA's index. */
      index: count,
      /** Others were using it, and it was loaded all the same. */
      wasShared: flag,
      /** Others had come to use it by the end. */
      wasJoined: v.optional(flag),
      /** `wrongBefore` has what a load got wrong before it failed. */
      loads: listOf(v.object({ id: text, outcome: reading(figures), wrongBefore: v.optional(wrongValues) })),
      newEccErrors: reading(v.object({ corrected: count, uncorrected: count })),
      newXids: reading(listOf(count, 256)),
    }),
  ),
});

export type LoadSensors = v.InferOutput<typeof sensors>;
export type WrongValues = v.InferOutput<typeof wrongValues>;
export type Products = v.InferOutput<typeof products>;
export type LoadFigures = v.InferOutput<typeof figures>;
export type BurnSection = v.InferOutput<typeof burnSection>;
export type DeviceBurn = BurnSection['devices'][number];
