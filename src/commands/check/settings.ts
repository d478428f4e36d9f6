import {
  parseCapability,
  parseCount,
  parseCudaVersion,
  parseDriverVersion,
  parseDuration,
  parseFamilies,
  parseName,
  parseSize,
} from '../../cli/values';
import { usualBurnSeconds } from '../../snapshot/loads';

/** One row gives an option of `check`, its help, and its key in a --config file. With a preset, the value may be left out. */
export const valueSettings = {
  gpus: { placeholder: 'count', parse: parseCount, help: 'CUDA sees at least this many GPUs (default: 1)' },
  minCuda: {
    placeholder: 'version',
    parse: parseCudaVersion,
    help: 'the driver supports at least this CUDA; no installed toolkit is meant',
  },
  minDriver: { placeholder: 'version', parse: parseDriverVersion, help: 'the driver is at least this version' },
  minCapability: {
    placeholder: 'capability',
    parse: parseCapability,
    help: 'each GPU has at least this: 9.0, sm_90 or 90',
  },
  minMemory: { placeholder: 'size', parse: parseSize, help: 'each GPU has this much memory: 80GB, 40GiB' },
  minFreeMemory: { placeholder: 'size', parse: parseSize, help: 'each GPU has this much free' },
  name: { placeholder: 'text', parse: parseName, help: "each GPU's name contains this, in any case" },
  feature: { placeholder: 'families', parse: parseFamilies, help: 'these families of selftest pass on each GPU' },
  burn: {
    placeholder: 'seconds',
    parse: (given: string | true) => given === true || parseDuration(given),
    help: `burn passes (default: ${usualBurnSeconds} seconds)`,
    // Not the usual seconds, since a saved run must match only a length that was asked for.
    preset: true as const,
  },
};

export const flagSettings = {
  peers: 'peers --verify passes',
  nccl: "nccl passes between this machine's GPUs",
  strict: 'warnings fail too',
  allowNoGpu: 'pass a machine that has no NVIDIA GPU; one whose GPU is unusable still fails',
};

export type Settings = { [K in keyof typeof valueSettings]?: ReturnType<(typeof valueSettings)[K]['parse']> } & {
  [K in keyof typeof flagSettings]?: boolean;
};

export const kebabCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A setting, held against the machine. */
export interface Requirement {
  name: string;
  expected: string;
  actual: string;
  ok: boolean;
  /** False where it is not met only because it could not be read or tried. */
  decided: boolean;
  /** It counts as met, though nothing was tried. */
  isWaived?: true;
}
