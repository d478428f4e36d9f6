import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseSelectors, type Selector } from '../machine/select';
import { asSentence } from '../render/text';
import { InputError } from '../snapshot/input-error';
import { type Format, formats } from './formats';
import { notice } from './streams';
import { parseDuration } from './values';

export interface CommonOptions {
  json?: true;
  format?: Format;
  device?: Selector[];
  passive?: true;
  ignore?: string[];
  from?: string;
  demo?: true;
  timeout: number;
  libcuda?: string;
  libcudart?: string;
  libnvml?: string;
  python?: string;
  verbose?: true;
  color: boolean;
}

export function formatOf({ json, format }: Pick<CommonOptions, 'json' | 'format'>): Format {
  return json ? 'json' : (format ?? 'table');
}

export const isReplay = ({ from, demo }: CommonOptions): boolean => from !== undefined || Boolean(demo);

export const parseSeconds = asArgumentParser(parseDuration);

/** The path is made absolute, since the loader would search its own folders for a bare name. */
function parseLibraryPath(text: string): string {
  try {
    if (statSync(text).isFile()) return resolve(text);
  } catch {
    throw new InvalidArgumentError('There is no such file.');
  }
  throw new InvalidArgumentError('It is not a file.');
}

export const libraryOption = (name: string): Option =>
  new Option(`--${name} <path>`, 'use this copy of the library').argParser(parseLibraryPath);

function parsePid(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It is not the id of a process.');
}

export const pidOption = (purpose: string): Option => new Option('--pid <pid>', purpose).argParser(parsePid);

/** Commander's own `conflicts` does not reach from a command's option to the program's. */
export function forbidWithPid(options: CommonOptions, ...others: (keyof CommonOptions)[]): void {
  const names = ['from', 'demo', 'libcuda', 'libnvml', 'libcudart', ...others] as const;
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new InputError(`--pid asks about a running process as it is, and cannot be used with --${given}`);
}

/** Lets commander name the option in the message. */
export function asArgumentParser<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw error instanceof InputError ? new InvalidArgumentError(asSentence(error.message)) : error;
    }
  };
}

/** For an option that takes a list, and may be given several times. */
export const adding =
  <T>(parse: (text: string) => T[]) =>
  (text: string, earlier: T[] = []): T[] => [...new Set([...earlier, ...asArgumentParser(parse)(text)])];

const parseDevices = adding(parseSelectors);
const parseIds = adding((text) => text.split(/[,\s]+/).filter(Boolean));

/** The common options belong to the program itself, so that they may come before or after a command's name. */
export function addCommonOptions(program: Command): void {
  const aboutThisMachine = ['libcuda', 'libcudart', 'libnvml', 'python'];
  const options = [
    new Option('--json', 'the same as --format json'),
    new Option('--format <format>', 'how to write the result').choices(formats),
    new Option(
      '-d, --device <list>',
      'only these GPUs, by CUDA index, nvml:N, UUID or its start, or PCI address',
    ).argParser(parseDevices),
    new Option('--passive', 'create no context on a GPU, which is safe on a busy node'),
    new Option('--ignore <ids>', 'keep the findings with these ids from changing the exit code').argParser(parseIds),
    new Option('--from <file>', 'answer from a snapshot that "report" saved; - is standard input').conflicts(
      aboutThisMachine,
    ),
    new Option('--demo', 'answer from a recording of a real GPU').conflicts(['from', ...aboutThisMachine]),
    new Option('--timeout <seconds>', 'stop waiting after this long').argParser(parseSeconds).default(30),
    libraryOption('libcuda'),
    libraryOption('libcudart'),
    libraryOption('libnvml'),
    new Option('--python <path>', 'the Python environment to examine: interpreter or folder'),
    new Option('--verbose', 'say why each value is missing, and show the stack of a bug'),
    new Option('--no-color', 'write no colours'),
  ];
  for (const option of options) program.addOption(option);
}

/** A misspelt id ignores nothing, which errs on the safe side, so it earns a notice rather than an error. */
export async function noticeUnknownIds(ignore: string[] = []): Promise<void> {
  if (ignore.length === 0) return;
  const { rules } = await import('../diagnose/engine/rules');
  for (const id of ignore) if (!rules.some((rule) => rule.id === id)) notice(`--ignore: no finding has the id ${id}`);
}
