import { CommanderError } from 'commander';
import type { CommandDefinition } from './cli/definition';
import { type Run, recordForExit } from './cli/exit-code';
import { jsonDocument } from './cli/formats';
import { commandNamedIn, createProgram, withDefaultCommand } from './cli/program';
import { notice, writeResult } from './cli/streams';
import { check } from './commands/check';
import { devices } from './commands/devices';
import { doctor } from './commands/doctor';
import { libs } from './commands/libs';
import { memory } from './commands/memory';
import { versions } from './commands/versions';
import { renderJson } from './render/json';
import { InputError } from './snapshot/input-error';

const words = process.argv.slice(2);
const ownWords = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;

/** These answer in a fraction of a second, so where one is named first, the other commands are not even loaded. */
const quickCommands: CommandDefinition[] = [doctor, check, devices, memory, versions, libs];

let commands = quickCommands.filter(({ name }) => name === words[0]);

/** The format is read from the raw words, because the error may be that they could not be parsed. */
const wantsJson = ownWords.some(
  (word, at) => word === '--json' || word === '--format=json' || (word === 'json' && ownWords[at - 1] === '--format'),
);

function fail(error: NonNullable<Run['error']>, message: string): void {
  recordForExit({ error });
  notice(`cuda-inspect: ${message}`);
  if (!wantsJson) return;
  const command = commandNamedIn(ownWords, commands);
  const document = jsonDocument({ command, status: 'unknown', data: { error: { message } }, findings: [] });
  const isOneLine = command === 'top' || ownWords.some((word) => word.startsWith('--watch'));
  void writeResult(renderJson(document, isOneLine));
}

function handle(error: unknown): void {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return;
    const message =
      error.code === 'commander.help'
        ? 'name a command'
        : error.message.replace(/^error: /, '').replace('\n(Did', ' (Did');
    fail('bad-input', message);
  } else if (error instanceof InputError) {
    fail('bad-input', error.message);
  } else {
    const { message, stack } = error instanceof Error ? error : new Error(String(error));
    const isVerbose = ownWords.includes('--verbose');
    fail('bug', `this is a bug in cuda-inspect: ${message}${isVerbose ? '' : ' (--verbose shows where)'}`);
    if (isVerbose) for (const line of stack?.split('\n') ?? []) notice(line);
  }
}

process.on('uncaughtException', (error) => {
  handle(error);
  process.exit();
});

async function main(): Promise<void> {
  if (commands.length === 0) ({ commands } = await import('./commands'));
  await createProgram(commands).parseAsync(withDefaultCommand(words, commands), { from: 'user' });
}

main().catch(handle);
