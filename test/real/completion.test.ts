import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../support/cli';
import { scratchFolder } from '../support/on-machine';
import { describeReal } from './describe-real';

const expected = {
  sel: ['selftest'],
  'graph ': ['diff', 'dump', 'show'],
  '--json graph show --format s': ['svg'],
  'devices --format j': ['json'],
  'check --min-c': ['--min-capability', '--min-cuda'],
  'check --feature graph': ['graph-memory', 'graphs'],
  'doctor --ignore stub': ['stub-libcuda'],
  'selftest --only ipc,graph-m': ['ipc,graph-memory'],
  'devices --format=j': ['json'],
  'selftest --only=ipc,graph-m': ['ipc,graph-memory'],
  'interop opengl d3d1': ['d3d10', 'd3d11'],
  'devices --from mach': ['machine.json'],
  'binary mach': ['machine.json'],
  'pools -- cat mach': ['machine.json'],
  'devices mach': [],
};

const quoted = (words) => ['cuda-inspect', ...words].map((word) => `'${word}'`).join(' ');

const zshEditor = `compdef() { }
compset() { [[ $1 == -P ]] && { local rest=\${PREFIX##$~2}; IPREFIX+=\${PREFIX%$rest}; PREFIX=$rest } }
compadd() { shift; print -n -- \${IPREFIX#*=}\${^\${(M)@:#$PREFIX*}} }
_files() { print -n *.json }
setopt extendedglob`;

/**
 * Bash and zsh complete only at a terminal, so their functions are called with stand-ins for the line editor.
 * Each answer is without the `--option=` before it.
 */
const askers = {
  bash: (line) =>
    `COMP_WORDS=(${quoted(line.replace('=', ' = ').split(' '))}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); compopt() { COMPREPLY=(*.json); }; _cuda_inspect; echo \${COMPREPLY[@]}`,
  zsh: (line) =>
    `words=(${quoted(line.split(' '))}); CURRENT=$#words; PREFIX=$words[-1]; IPREFIX=; _cuda_inspect; echo`,
  fish: (line) =>
    `echo (complete -C 'cuda-inspect ${line}' | cut -f 1 | string match -- '${line.split(' ').at(-1)}*' | string replace -r -- '.*=' '' || true)`,
};

describeReal('completion', () => {
  it.each(Object.keys(askers))('works in %s', (shell) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'machine.json'), '');
    const preamble = shell === 'zsh' ? zshEditor : '';
    const script = [preamble, runCli(['completion', shell]).stdout, ...Object.keys(expected).map(askers[shell])].join(
      '\n',
    );
    const { stdout, stderr } = spawnSync(shell, ['-c', script], {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: scratchFolder() },
    });
    const answers = stdout.split('\n').map((line) => line.split(' ').filter(Boolean).sort());
    expect(stderr).toBe('');
    expect(Object.fromEntries(Object.keys(expected).map((line, place) => [line, answers[place]]))).toEqual(expected);
  });
}, ['/usr/bin/zsh', '/usr/bin/fish']);
