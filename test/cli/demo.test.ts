import { expect, it } from 'vitest';
import { definitions } from '../../src/commands/program';
import { runJson } from '../support/cli';

/** These need a file or a program as well, and have tests of their own. */
const withOperands = ['binary', 'explain'];

const commands = definitions
  .filter(({ name, commonOptions }) => commonOptions.includes('--demo') && !withOperands.includes(name))
  .map(({ name }) => name);

it.each(commands)('%s answers from the demo, and says so', (command) => {
  const { code, json } = runJson([...command.split(' '), '--demo'], {});
  expect({ code, kind: json.source.kind, status: json.status }).toEqual({
    code: 0,
    kind: 'demo',
    // No snapshot holds export tables.
    status: command === 'symbols' ? 'unknown' : 'ok',
  });
});
