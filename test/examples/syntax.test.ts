import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createProgram, withDefaultCommand } from '../../src/cli/program';
import { commands as definitions } from '../../src/commands';
import { runCli } from '../support/cli';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** The lines of the docs' shell blocks that begin with our command. */
const inDocs = pages
  .flatMap((page) => readFileSync(page, 'utf8').match(/^```sh\n[\s\S]*?^```/gm) ?? [])
  .flatMap((block) => block.match(/(?<=^(?:npx )?cuda-inspect ).*/gm) ?? []);
const inHelp = definitions.flatMap(({ examples }) => examples.map(([command]) => command));

/** Up to a comment, a redirection or a pipe. */
function wordsOf(example) {
  const words = example.match(/'[^']*'|"[^"]*"|\S+/g);
  const end = words.findIndex((word) => /^([#<>|&;]|2>)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
}

const examples = [...new Set([...inDocs, ...inHelp])];

it('every example is a command line that the program takes', async () => {
  const disarm = (command) =>
    command.commands.length > 0 ? command.commands.forEach(disarm) : command.action(() => {});
  const refused = [];
  // These options look for their file while they are parsed.
  for (const example of examples.filter((each) => !/--lib(cuda|cudart|nvml) /.test(each))) {
    const program = createProgram(definitions);
    disarm(program);
    await program
      .parseAsync(withDefaultCommand(wordsOf(example), definitions), { from: 'user' })
      .catch(({ message }) => refused.push(`${example}: ${message}`));
  }
  expect(inDocs.length).toBeGreaterThan(5);
  expect(refused).toEqual([]);
});

// help.test.ts runs the examples of the help.
const onlyInDocs = examples.filter((example) => !inHelp.includes(example));

it.each(onlyInDocs.filter((example) => wordsOf(example).includes('--demo') || /^explain [^<]*$/.test(example)))(
  '%s runs with no GPU',
  (example) => {
    expect(runCli(wordsOf(example), {})).toMatchObject({ code: 0, stdout: expect.stringMatching(/\S/) });
  },
);
