import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { namesStandardOutput, protectInputs } from '../collect/io/save';
import { asSentence } from '../render/text';
import { InputError } from '../snapshot/input-error';
import { type CommandDefinition, formatsOf } from './definition';
import { recordForExit } from './exit-code';
import { commandHelp, exampleText, overview } from './help';
import { addCommonOptions, type CommonOptions, noticeUnknownIds } from './options';
import { print } from './output';
import { writeResult, writeToStandardError } from './streams';

const firstExamples = (commands: CommandDefinition[]) =>
  exampleText(commands.flatMap(({ examples }) => examples.slice(0, 1)));

function groupCommand(program: Command, name: string, commands: CommandDefinition[]): Command {
  const existing = program.commands.find((command) => command.name() === name);
  const members = commands.filter((definition) => definition.name.startsWith(`${name} `));
  const summary = members[0]?.groupSummary ?? name;
  return (
    existing ??
    program.command(name).summary(summary).description(asSentence(summary)).addHelpText('after', firstExamples(members))
  );
}

function checkFormat(definition: CommandDefinition, { json, format }: CommonOptions): void {
  if (json && format && format !== 'json') throw new InputError(`--json and --format ${format} contradict each other`);
  const offered = formatsOf(definition);
  if (format && !offered.includes(format))
    throw new InputError(`${definition.name} has no format ${format}; it has ${offered.join(', ')}`);
}

/** A command that ignored --device, --from or --demo would answer about other GPUs than the user meant. */
function checkSubject({ name, commonOptions }: CommandDefinition, { device, from, demo }: CommonOptions): void {
  for (const [flag, value] of Object.entries({ '--device': device, '--from': from, '--demo': demo })) {
    if (value !== undefined && !commonOptions.includes(flag)) throw new InputError(`${name} does not take ${flag}`);
  }
}

function commonOptionsOf(program: Command, definition: CommandDefinition): Option[] {
  return program.options
    .filter(({ long }) => definition.commonOptions.includes(long ?? ''))
    .map((option) =>
      option.long === '--format' ? new Option(option.flags, option.description).choices(formatsOf(definition)) : option,
    );
}

/** Keeps the file that -o names from replacing a file that another option names. */
function prepareToSave(options: CommonOptions & { output?: string }): void {
  const { output, libcuda, libcudart, libnvml, python } = options;
  if (output === undefined) return;
  // Otherwise the line that says "Saved" would follow the result into the same stream.
  if (namesStandardOutput(output)) options.output = '-';
  protectInputs([libcuda, libcudart, libnvml, python].filter((path) => path !== undefined));
}

function addCommand(program: Command, definition: CommandDefinition, commands: CommandDefinition[]): void {
  const { summary, description, options = [], examples } = definition;
  const [first = '', second] = definition.name.split(' ');
  const command = (second ? groupCommand(program, first, commands) : program)
    .command(second ?? first)
    .summary(summary)
    .description(description ?? asSentence(summary))
    .configureHelp({
      ...commandHelp,
      visibleGlobalOptions: () => commonOptionsOf(program, definition),
    })
    .addHelpText('after', exampleText(examples));
  for (const argument of definition.arguments ?? []) command.addArgument(argument);
  for (const option of options) command.addOption(option);
  command.action(async () => {
    const given = command.optsWithGlobals<CommonOptions>();
    checkFormat(definition, given);
    checkSubject(definition, given);
    if (options.some(({ flags }) => flags.endsWith('--output <file>'))) prepareToSave(given);
    await noticeUnknownIds(given.ignore);
    const outcome = await definition.run(given, command.args, commands);
    await print(outcome, given);
    recordForExit({ outcome });
  });
}

export function createProgram(commands: CommandDefinition[]): Command {
  const program = new Command('cuda-inspect')
    .description('Inspect and diagnose CUDA on this machine.')
    .version(version)
    .exitOverride()
    // Errors quote the user's text, so main prints them, made inert.
    .configureOutput({ outputError: () => {}, writeOut: writeResult, writeErr: writeToStandardError });
  addCommonOptions(program);
  for (const definition of commands) addCommand(program, definition, commands);
  // This comes last, since a command copies the help settings that its parent has when it is added.
  return program.configureHelp({ formatHelp: () => overview(program, commands) });
}

/** Commander's own default command would also take a mistyped name, which must get "did you mean" instead. */
export function withDefaultCommand(words: string[], commands: CommandDefinition[]): string[] {
  // Commander's own `help` stops at the first word.
  if (words[0] === 'help' && words.length > 2) return [...words.slice(1), '--help'];
  if (commands.some(({ name }) => name.split(' ')[0] === words[0])) return words;
  const { operands, unknown } = createProgram(commands).parseOptions(words);
  const byDefault = commands.find(({ isDefault }) => isDefault);
  const isValue = (at: number) =>
    byDefault?.options?.some(({ required, long }) => required && long === unknown[at - 1]);
  const namesNone =
    operands.length === 0 &&
    unknown.every((word, at) => isValue(at) || (word.startsWith('-') && word !== '--help' && word !== '-h'));
  return namesNone && byDefault ? [byDefault.name, ...words] : words;
}

/** The command to name in an error document. It is found without parsing, since the parse may be what failed. */
export function commandNamedIn(words: string[], commands: CommandDefinition[]): string | null {
  const withValue = createProgram(commands).options.flatMap(({ required, long, short }) =>
    required ? [long, short] : [],
  );
  const operands = words.filter((word, at) => !word.startsWith('-') && !(at > 0 && withValue.includes(words[at - 1])));
  return commands.find(({ name }) => name.split(' ').every((word, at) => word === operands[at]))?.name ?? null;
}
