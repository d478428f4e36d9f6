import { readFileSync, readlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { statFields } from '../host/proc-stat';
import { inheritedDescriptors } from './descriptors';

/** A string with one character for each byte, since words and variables need not be UTF-8. */
export type Bytes = string;

export const bytesOf = (text: string): Bytes => Buffer.from(text).toString('latin1');
export const textOf = (bytes: Bytes): string => Buffer.from(bytes, 'latin1').toString();

/** What this process was started with, which is what the program would have been started with alone. */
export interface Inheritance {
  words: Bytes[];
  /** Each is NAME=value. */
  variables: Bytes[];
  descriptors: number[];
  /** Bit n - 1 stands for signal n. */
  ignoredSignals: bigint;
  blockedSignals: bigint;
  /** The soft limit, or 0 where it is not known. */
  openFileLimit: bigint;
}

/** native/standalone/standalone.c writes it: our pid, the limit, the two sets of signals, and the descriptors. */
const noteName = 'CUDA_INSPECT_INHERITED';

const listIn = (file: string): Bytes[] => readFileSync(file, 'latin1').split('\0').slice(0, -1);

const setOf = (...signals: NodeJS.Signals[]) =>
  signals.reduce((set, signal) => set | (1n << BigInt(constants.signals[signal] - 1)), 0n);

/** A shell passes on what `trap ''` ignores. It ignores the signals of job control for itself alone. */
function ignoredByParentShell(): bigint {
  const passedOn = setOf('SIGHUP', 'SIGINT', 'SIGUSR1', 'SIGUSR2', 'SIGPIPE', 'SIGALRM', 'SIGXCPU', 'SIGXFSZ');
  const whenInteractive = setOf('SIGTSTP', 'SIGTTOU');
  try {
    const [program = ''] = listIn(`/proc/${process.ppid}/cmdline`);
    if (!/(^-?|\/)(ba|da|a|k|z)?sh$/.test(program)) return 0n;
    const status = readFileSync(`/proc/${process.ppid}/status`, 'latin1');
    const ignored = BigInt(`0x${/^SigIgn:\s*(\w+)/m.exec(status)?.[1] ?? 0}`);
    return ignored & (ignored & whenInteractive ? passedOn : passedOn | setOf('SIGTERM'));
  } catch {
    // The parent has ended, or is hidden from us.
    return 0n;
  }
}

/** A shell names the command that it ran in `_`. Otherwise nohup leaves no input, and a terminal that is not used. */
function seemsUnderNohup(): boolean {
  if (process.env._?.endsWith('/nohup')) return true;
  const terminal = statFields(readFileSync('/proc/self/stat', 'latin1'))[4];
  return terminal !== '0' && readlinkSync('/proc/self/fd/0') === '/dev/null' && ![1, 2].some(isatty);
}

/** Node resets signals and raises the limit on open files as it starts, and keeps no record of what they were. */
function erasedByNode(): Omit<Inheritance, 'words' | 'variables'> {
  const note = process.env[noteName] ?? '';
  if (new RegExp(`^${process.pid}( \\d+){3,}$`).test(note)) {
    const [, openFileLimit = 0n, ignoredSignals = 0n, blockedSignals = 0n, ...open] = note.split(' ').map(BigInt);
    return { openFileLimit, ignoredSignals, blockedSignals, descriptors: open.map(Number) };
  }
  return {
    descriptors: inheritedDescriptors(),
    ignoredSignals: ignoredByParentShell() | (seemsUnderNohup() ? setOf('SIGHUP') : 0n),
    blockedSignals: 0n,
    openFileLimit: 0n,
  };
}

/** The program's words are the last of our own. The kernel's copies of them and of the variables are undecoded. */
export function inheritance(wordCount: number): Inheritance {
  return {
    ...erasedByNode(),
    words: listIn('/proc/self/cmdline').slice(-wordCount),
    variables: listIn('/proc/self/environ').filter((variable) => !variable.startsWith(`${noteName}=`)),
  };
}

/** Gives a variable another value in its place, or adds it at the end. */
export function withVariable(variables: Bytes[], name: string, change: (value: Bytes) => Bytes): Bytes[] {
  const start = `${name}=`;
  const changed = (variable: Bytes) =>
    variable.startsWith(start) ? start + change(variable.slice(start.length)) : variable;
  return (variables.some((variable) => variable.startsWith(start)) ? variables : [...variables, start]).map(changed);
}
