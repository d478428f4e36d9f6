import { CommanderError } from 'commander';
import { type Run, recordForExit } from './cli/exit-code';
import { jsonDocument } from './cli/formats';
import { commandNamedIn, createProgram, withDefaultCommand } from './cli/program';
import { notice, writeResult } from './cli/streams';
import { commands } from './commands';
import { renderJson } from './render/json';
import { InputError } from './snapshot/input-error';

const words = process.argv.slice(2);
const ownWords = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;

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
  const allWords = withDefaultCommand(words, commands);
  await createProgram(commands, allWords[0]).parseAsync(allWords, { from: 'user' });
}

main().catch(handle);
