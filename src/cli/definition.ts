import type { Argument, Option } from 'commander';
import type { Section } from '../render/view';
import type { Answer, TextAnswer } from './answer';
import { commonFormats, type Format, verdictFormats } from './formats';
import type { CommonOptions } from './options';

/** What a user comes with. The help lists the commands under these headings, in this order. */
export const questions = {
  broken: 'CUDA is not found, or does not work',
  program: 'My program crashed or hangs, or I want to see inside it',
  node: 'Is this node good?',
  usage: 'What is here, and who uses it?',
  elsewhere: 'It works on one machine, but not on another',
  shell: 'Can my shell complete these commands?',
};

export interface CommandDefinition<Own = object> {
  /** Two words for a command within a group: `graph show`. */
  name: string;
  /** The heading under which the help lists the command. */
  question: keyof typeof questions;
  /** One line of the help, of at most 66 characters. */
  summary: string;
  /** The summary of its group, for a command that is in one. */
  groupSummary?: string;
  /** The command runs when no command is named. */
  isDefault?: true;
  description?: string;
  arguments?: Argument[];
  options?: Option[];
  /** The common options that the command's help lists. */
  commonOptions: string[];
  /** The command answers yes or no, and so has the formats for CI systems. */
  isVerdict?: true;
  /** The common formats that the command has, where that is not all. */
  formats?: Format[];
  /** Formats that the command writes by itself. */
  extraFormats?: Format[];
  /** What a shell offers for an option's value, by its long name, or for the operands. */
  suggestions?: Record<string, readonly string[]>;
  /** A test runs each one, in the folder that test/examples/folder.ts describes. */
  examples: [command: string, purpose: string][];
  /** Loads the code of what the command adds to the Markdown of `report`. */
  loadReportSection?(): Promise<Section>;
  /** Loads its code only now, so that no command pays for another. The program prints the answer. */
  run(options: CommonOptions & Own, operands: string[], commands: CommandDefinition[]): Promise<Answer | TextAnswer>;
}

export function formatsOf({ formats, isVerdict, extraFormats = [] }: CommandDefinition): Format[] {
  return [...(formats ?? commonFormats), ...(isVerdict ? verdictFormats : []), ...extraFormats];
}

export const outputOptions = ['--json', '--format', '--timeout', '--verbose', '--no-color'];
export const listingOptions = [...outputOptions, '--ignore', '--from', '--demo', '--libcuda', '--libnvml'];
export const toolkitOptions = ['--libcudart', '--python'];
