import type { Machine } from '../machine';
import type { Gpu } from '../machine/gpu';
import { InputError } from '../snapshot/input-error';
import type { Block, Check } from './blocks';
import type { Metric } from './prometheus';
import { printable } from './text';

/** One answer in each of its shapes. */
export interface View<Data extends object = object> {
  /** The command's JSON keys. Readings in it become plain values. */
  data: Data;
  blocks: Block[];
  /** Shown last, below the findings. */
  closing?: Block[];
  /** What a verdict rests on, for the formats of CI systems. */
  checks?: Check[];
  /** For Prometheus, beside the status and the findings. They are made only if asked for. */
  metrics?(): Metric[];
  /** The main list, for CSV. */
  rows: object[];
  /**
   * The columns of the CSV. Scripts read them by position, so none is moved or removed. A column such as
   * `attributes.*` stands for every other key that the rows have there.
   */
  columns: string[];
}

export const emptyView: View = { data: {}, blocks: [], rows: [], columns: [] };

export interface Subject {
  machine: Machine;
  /** The GPUs that --device leaves. */
  gpus: Gpu[];
}

/** A command's part of a report. */
export type Section = (subject: Subject) => Block[];

const maxCharacters = 32_000_000;

/**
 * An answer repeats texts, as a GPU's name on the row of each of its processes, so a small snapshot can stand for
 * gigabytes. The repeats share one string until they are written, which makes this the last cheap moment to refuse.
 */
export function requireShowable(answer: unknown): void {
  let characters = 0;
  const count = (value: unknown): void => {
    if (typeof value === 'string') characters += printable(value).length;
    else if (typeof value === 'object' && value !== null) Object.values(value).forEach(count);
    if (characters <= maxCharacters) return;
    throw new InputError(`the answer would be longer than the limit of ${maxCharacters / 1e6} million characters`);
  };
  count(answer);
}
