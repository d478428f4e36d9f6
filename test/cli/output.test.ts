import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { DumpDraft } from '../../src/commands/graph/dump/draft';
import { h100, lostGpu } from '../fake/machines';
import { cliPath, runCli } from '../support/cli';
import { onMachine, scratchFolder } from '../support/on-machine';
import { bareSnapshot } from '../support/snapshots';

const small = JSON.stringify(bareSnapshot({ hostname: 'node1' }));

const functions = `cli() { "$NODE" "$CLI" "$@"; }; report() { cli report --from - "$@" <<< "$SNAPSHOT"; }`;

/** A folder to run shell lines in, where `cli` is the CLI, and `report` saves a small snapshot again. */
function folder(env = {}) {
  const cwd = scratchFolder();
  const path = (name) => join(cwd, name);
  return {
    cwd,
    path,
    read: (name) => readFileSync(path(name), 'utf8'),
    names: (name = '.') => readdirSync(path(name)).sort(),
    shell: (line) =>
      spawnSync('/bin/bash', ['-c', `set -o pipefail; ${functions}; ${line}`], {
        cwd,
        env: { PATH: '/usr/bin:/bin', ...env, NODE: process.execPath, CLI: cliPath, SNAPSHOT: small },
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'pipe'],
        timeout: 20_000,
      }),
  };
}

/** Runs the CLI with a function of node:fs wrapped, for faults that no local file system has. */
function withWrapped(name, wrapper) {
  const place = folder({ NODE_OPTIONS: '--require ./fault.js' });
  writeFileSync(place.path('fault.js'), `const fs = require('fs'); fs.${name} = (${wrapper})(fs.${name});`);
  return place;
}

const tooLarge = 'the file would pass its size limit (see ulimit -f)';
const isSnapshot = (text) => JSON.parse(text).format === 'cuda-inspect-snapshot';

it('only one file writes to the standard streams, and only one to files', () => {
  const writers = (pattern) =>
    readdirSync('src', { recursive: true })
      .filter((file) => file.endsWith('.ts') && pattern.test(readFileSync(join('src', file), 'utf8')))
      // These write only to their own descriptor, and into the observer's temporary folder.
      .filter((file) => !/^(probes|observe)\/|\/probe\//.test(file));
  const toStreams =
    /\bstd(out|err)\.(write|end)\b|\bconsole\.\w+\(|\bpipe(line)?\([^)]*\bstd(out|err)\b|\bwriteWhole\(/;
  expect(writers(toStreams)).toEqual(['cli/streams.ts']);
  expect(writers(/\b(writev?Sync|(write|append|copy)File(Sync)?|createWriteStream)\b/)).toEqual([
    'collect/io/write.ts',
  ]);
});

describe('standard output', () => {
  it.each([
    'report --demo',
    'devices --demo',
    'devices --demo --format csv',
    'check --demo --format junit',
    'completion bash',
    '--help',
    '--version',
    'nonsense --json',
  ])('that takes only the start of `%s` gives exit 2, and why', (command) => {
    // The limit is 1,024 bytes, which leaves room for three.
    const { status, stderr } = folder().shell(`printf %1021s > out; ulimit -f 1; cli ${command} >> out`);
    expect(status).toBe(2);
    expect(stderr).toContain(`cuda-inspect: cannot write the result: ${tooLarge}\n`);
  });

  it('that fills up ends --watch, with one message', () => {
    const { env } = onMachine(h100(), { logCalls: false });
    expect(folder(env).shell('ulimit -f 4; cli memory --watch 0.01 --json > out')).toMatchObject({
      status: 2,
      stderr: `cuda-inspect: cannot write the result: ${tooLarge}\n`,
    });
  });

  it.each([
    ['> /dev/full', 'the disk is full'],
    ['1< /dev/null', 'it is not open for writing'],
    ['1< .', 'it is not open for writing'],
  ])('%s gives exit 2, also in place of a verdict', (redirection, why) => {
    expect(folder().shell(`cli check --demo --gpus 2 ${redirection}`)).toMatchObject({
      status: 2,
      stderr: `cuda-inspect: cannot write the result: ${why}\n`,
    });
  });

  it('that fails only when it is closed, as on NFS, gives exit 2', () => {
    const { shell } = withWrapped(
      'closeSync',
      `(close) => (fd) => {
      if (fd === 1) throw Object.assign(new Error(), { errno: -require('os').constants.errno.EDQUOT });
      close(fd);
    }`,
    );
    expect(shell('cli --version > out')).toMatchObject({ status: 2, stderr: expect.stringContaining('quota') });
  });

  it('that takes a little at a time gets everything', () => {
    const { shell, read } = withWrapped(
      'writeSync',
      '(write) => (fd, bytes, from = 0, length = bytes.length) => write(fd, Buffer.from(bytes), from, Math.min(length, 99))',
    );
    expect(shell('cli report --demo > out').status).toBe(0);
    expect(isSnapshot(read('out'))).toBe(true);
  });

  it('that is a terminal and hangs up gives exit 2, not a crash', () => {
    const hangUp = [
      'import os, subprocess, sys',
      'ours, theirs = os.openpty()',
      'cli = subprocess.Popen(sys.argv[1:], stdin=theirs, stdout=theirs, stderr=theirs)',
      'os.read(ours, 1); os.close(ours); print(cli.wait())',
    ].join('\n');
    const { stdout } = spawnSync('python3', ['-c', hangUp, process.execPath, cliPath, 'report', '--demo']);
    expect(String(stdout)).toBe('2\n');
  });

  it('whose reader has gone leaves the verdict as it is', () => {
    expect(folder().shell('cli check --demo --gpus 2 | true')).toMatchObject({ status: 1, stderr: '' });
  });
});

it('a step summary that is cut gives exit 2', () => {
  const { shell } = folder({ GITHUB_STEP_SUMMARY: 'summary' });
  expect(shell('printf %1021s > summary; ulimit -f 1; cli check --demo --format github')).toMatchObject({
    status: 2,
    stderr: `cuda-inspect: cannot write the step summary summary: ${tooLarge}\n`,
  });
});

describe('-o', () => {
  it('leaves the old file, and nothing else, where the new one does not fit', () => {
    const { shell, read, names } = folder();
    expect(shell('echo old > a; ulimit -f 1; report -o a')).toMatchObject({
      status: 2,
      stderr: `cuda-inspect: cannot write a: ${tooLarge}\n`,
    });
    expect([names(), read('a')]).toEqual([['a'], 'old\n']);
  });

  it('leaves no temporary file when it is interrupted', () => {
    const { shell, read, names } = withWrapped('fsyncSync', "() => () => process.kill(process.pid, 'SIGTERM')");
    expect(shell('report -o a; exit $?').status).toBe(143);
    expect([names(), isSnapshot(read('a'))]).toEqual([['a', 'fault.js'], true]);
  });

  it('with /dev/stdout gives the result alone', () => {
    const { status, stdout } = folder().shell('report -o /dev/stdout');
    expect([status, isSnapshot(stdout)]).toEqual([0, true]);
  });

  it.each(['/dev/stdout >> log', '/dev/stderr 2>> log', '/dev/fd/5 5>> log'])('%s adds to the file', (target) => {
    const { shell, read } = folder();
    expect(shell(`echo earlier > log; report -o ${target}`).status).toBe(0);
    expect(read('log')).toMatch(/^earlier\n/);
    expect(isSnapshot(read('log').replace('earlier', ''))).toBe(true);
  });

  it('writes to a named pipe and to a process, and tells of a full device', () => {
    const { shell, read } = folder();
    const toPipe = 'mkfifo pipe; exec 5<> pipe 6< pipe; cat <&6 > a 5>&- & report -o pipe; exec 5>&-; wait';
    expect(shell(`${toPipe}; report -o >(cat > b) && wait $!`).status).toBe(0);
    expect(['a', 'b'].map(read).map(isSnapshot)).toEqual([true, true]);
    expect(shell('report -o /dev/full')).toMatchObject({ status: 2, stdout: '' });
  });

  it('writes through a link to a file that is not there yet', () => {
    const { shell, read, path } = folder();
    expect(shell('mkdir -p x/y; ln -s x/y deep; ln -s deep/../real link; report -o link').status).toBe(0);
    expect([lstatSync(path('link')).isSymbolicLink(), isSnapshot(read('x/real'))]).toEqual([true, true]);
  });

  it('keeps the mode and the owner of the old file, whatever the umask', () => {
    const { shell, path } = folder();
    writeFileSync(path('a'), 'old');
    chmodSync(path('a'), 0o664);
    if (process.getuid() === 0) chownSync(path('a'), 1234, 5678);
    const { mode, uid, gid } = statSync(path('a'));
    expect(shell('umask 077; report -o a').status).toBe(0);
    expect(statSync(path('a'))).toMatchObject({ mode, uid, gid });
  });

  it('takes the longest name that a file may have', () => {
    expect(folder().shell(`report -o ${'語'.repeat(85)}`).status).toBe(0);
  });
});

describe('a file that the user did not ask to lose', () => {
  function withSnapshot() {
    const place = folder();
    mkdirSync(place.path('fleet'));
    writeFileSync(place.path('in.json'), small);
    return place;
  }

  it.each([
    'cli report --from in.json --format markdown -o ./in.json',
    'ln -s in.json in.md; cli report --from in.json -o in.md',
    'cli report --from - --format markdown -o in.json < in.json',
    'ln in.json in.md; cli report --from in.json -o in.md',
  ])('stays, as an input: %s', (line) => {
    const { shell, read } = withSnapshot();
    const before = read('in.json');
    expect(shell(line)).toMatchObject({ status: 2, stderr: expect.stringContaining('this command reads it') });
    expect(read('in.json')).toBe(before);
  });

  it.each([
    ['in.json', 'cli report --from in.json -o ./in.json'],
    ['in.json', 'cli report --from - -o in.json < in.json'],
    [
      'fleet/node1.json',
      'cli report --from in.json --include-private -o fleet/; cli report --from fleet/node1.json -o fleet/',
    ],
  ])('is not the snapshot %s, which is redacted in place: %s', (file, line) => {
    const { shell, read } = withSnapshot();
    expect(shell(line).status).toBe(0);
    expect(JSON.parse(read(file))).toMatchObject({ redacted: true, system: { hostname: { unavailable: 'redacted' } } });
  });

  it.each([
    ['json', `echo '{"rack": 4}' > fleet/node1.json`, 'it is not a report'],
    ['markdown', `printf '## Diagnosis\\nMy notes' > fleet/node1.md`, 'it is not a report'],
    ['json', 'ln -s ../in.json fleet/node1.json', 'it is a link'],
    ['json', 'ln -s ../nothing fleet/node1.json', 'it is a link'],
    ['json', 'mkfifo fleet/node1.json', 'it is not a report'],
  ])("stays, where it has the host's name: %s, %s", (format, setUp, why) => {
    const { shell } = withSnapshot();
    const state = () => shell('ls -ilR --full-time').stdout;
    shell(setUp);
    const before = state();
    expect(shell(`cli report --from in.json --format ${format} -o fleet/`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(`will not replace fleet/node1.\\w+: ${why}`),
    });
    expect(state()).toBe(before);
  });

  it.each(['json', 'markdown'])("is not the host's earlier report in %s, which is replaced", (format) => {
    const { shell, names } = withSnapshot();
    const save = `cli report --from in.json --format ${format} -o fleet/`;
    expect([shell(`${save} && ${save}`).status, names('fleet').length]).toEqual([0, 1]);
  });

  it('stays, where it has the name of a sample graph or of its draft', () => {
    const { path, names, read } = folder();
    writeFileSync(path('s.dot'), 'theirs');
    symlinkSync('s.dot', path('s-2.dot.part'));
    const draft = new DumpDraft(path('s'));
    writeFileSync(draft.path, 'digraph {\nsubgraph {\n}\n}\n');
    expect(draft.keep()).toBe(path('s-3.dot'));
    draft.close();
    expect([names(), read('s.dot')]).toEqual([['s-2.dot.part', 's-3.dot', 's.dot'], 'theirs']);
  });
});

describe('a sample graph', () => {
  it('that the driver could not write whole is not kept', () => {
    const { shell, names } = folder(onMachine(h100(), { logCalls: false }).env);
    expect(shell('ulimit -f 1; cli graph dump')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/cannot write cuda-graphs\/run1-sample-\d+\.dot: the driver wrote only a part/),
    });
    expect(names()).toEqual([]);
  });

  it('leaves no draft after Ctrl-C', async () => {
    const { cwd, names } = folder();
    const machine = onMachine(h100(), { faults: [{ call: 'cuGraphLaunch', action: 'hang' }] });
    const { child, ended } = machine.start('graph dump -o .', {}, { cwd });
    await vi.waitUntil(() => machine.calls().some(({ call }) => call === 'cuGraphLaunch'), 20_000);
    child.kill('SIGINT');
    expect([(await ended).signal, names()]).toEqual(['SIGINT', []]);
  });
});

describe('the first line', () => {
  it.each(['devices --all', 'memory', 'peers --format markdown'])('of `%s` names the failure', (command) => {
    const { stdout } = onMachine(lostGpu()).run(command);
    expect(stdout).toMatch(/^.*✖ 1 GPU has fallen off the bus.*details at the end/);
  });

  it('names no failure that is ignored, and none twice in a row', () => {
    expect(onMachine(lostGpu()).run('memory --ignore gpu-off-the-bus').stdout).toMatch(/^GPU memory/);
    const { stdout } = onMachine(h100(), { faults: [{ call: 'cuInit', action: 803 }] }).run('bandwidth');
    expect(stdout.match(/CUDA does not start/g)).toHaveLength(1);
  });

  it('of bandwidth on the recorded H100 says that it is normal', () => {
    expect(runCli(['bandwidth', '--demo'], {}).stdout).toMatch(/^Demo.*\n\nSpeeds are normal/);
  });
});
