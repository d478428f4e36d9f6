import { describe, expect, it } from 'vitest';
import { questions } from '../../src/cli/definition';
import { createProgram } from '../../src/cli/program';
import { commands as definitions } from '../../src/commands';
import { runCli } from '../support/cli';
import { longestLine } from '../support/on-machine';

/** What `NAME --help` prints on a terminal of 80 columns. */
function helpOf(name) {
  const command = name
    .split(' ')
    .reduce((parent, word) => parent.commands.find((each) => each.name() === word), createProgram(definitions));
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 80 }).outputHelp();
  return text;
}

describe('cuda-inspect --help', () => {
  const help = createProgram(definitions).helpInformation();

  it('is what the program prints', () => {
    expect(runCli(['--help'], {})).toMatchObject({ code: 0, stdout: help, stderr: '' });
  });

  it('fits one screen', () => {
    expect(help.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
    expect(longestLine(help)).toBeLessThanOrEqual(80);
  });

  it('lists each command once, under its question', () => {
    const listed = help.split('\n\n').flatMap((group) => {
      const [heading, ...lines] = group.split('\n');
      return lines.flatMap((line) => line.match(/(?<=^ {2})\S+/) ?? []).map((name) => `${name}: ${heading}`);
    });
    const defined = definitions.map(({ name, question }) => `${name.split(' ')[0]}: ${questions[question]}`);
    expect(listed.sort()).toEqual([...new Set(defined)].sort());
  });

  it('says where the options are', () => {
    expect(help).toMatch(/COMMAND --help.*--json.*--demo/s);
  });
});

describe("a command's help", () => {
  it.each(['graph', ...definitions.map(({ name }) => name)])('ends with examples, within 80 columns: %s', (name) => {
    const help = helpOf(name);
    expect(help).toMatch(/\nExamples:(\n {2}cuda-inspect .*)+\n$/);
    expect(longestLine(help)).toBeLessThanOrEqual(80);
  });

  it.each(definitions)('lists the common options that $name takes', ({ name, commonOptions }) => {
    const [, part] = helpOf(name).split(/Common options:|Examples:/);
    expect(part.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm).sort()).toEqual(commonOptions.toSorted());
  });

  it('lists its own formats', () => {
    expect(runCli(['help', 'graph', 'show'], {})).toMatchObject({ code: 0, stdout: helpOf('graph show') });
    expect(helpOf('graph show')).toMatch(/"svg"/);
    expect(helpOf('report')).not.toMatch(/csv|junit|svg/);
  });
});

it('keeps the order of the sections of a report', () => {
  expect(definitions.filter((each) => each.loadReportSection).map(({ name }) => name)).toEqual([
    'devices',
    'memory',
    'versions',
    'libs',
  ]);
});
