import type { Command, HelpConfiguration } from 'commander';
import { type CommandDefinition, questions } from './definition';

/** The wording of a command's own help, where commander's would puzzle a user. */
export const commandHelp: HelpConfiguration = {
  showGlobalOptions: true,
  styleTitle: (title) => title.replace('Global Options', 'Common options'),
  styleUsage: (usage) => usage.replace('[program...]', '[-- program...]'),
  // An option with a preset calls it its default, in its own words.
  styleOptionDescription: (text) => text.replace(/ \(preset: .*\)$/, ''),
};

export function exampleText(examples: CommandDefinition['examples']): string {
  const width = Math.max(...examples.map(([command]) => command.length));
  return [
    '\nExamples:',
    ...examples.map(([command, purpose]) => `  cuda-inspect ${command.padEnd(width)}  # ${purpose}`),
  ].join('\n');
}

/** The program's own help. It leaves options and examples to each command's help, so that it fits one screen. */
export function overview(program: Command, definitions: CommandDefinition[]): string {
  const width = Math.max(...program.commands.map((command) => command.name().length));
  const questionOf = (command: Command) =>
    definitions.find(({ name }) => name.split(' ')[0] === command.name())?.question;
  const groups = Object.entries(questions).flatMap(([question, heading]) => [
    '',
    heading,
    ...program.commands
      .filter((command) => questionOf(command) === question)
      .map((command) => `  ${command.name().padEnd(width)}  ${command.summary()}`),
  ]);
  return [
    'Usage: cuda-inspect [command] [options]',
    program.description(),
    ...groups,
    '',
    '"cuda-inspect COMMAND --help" gives examples and every option, such as --json,',
    'and --demo, which answers from a recorded GPU. --version names this release.',
    '',
  ].join('\n');
}
