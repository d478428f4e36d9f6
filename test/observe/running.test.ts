import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { h100, noGpu } from '../fake/machines';
import { cliPath } from '../support/cli';
import { hasRealDriver, isRunning } from '../support/on-machine';
import { observing, program } from './support';

describe('a wrapped program', () => {
  it('keeps its arguments, input, output and status', () => {
    const words = ['sh', '-c', 'cat; printf "%s|" "$@"; echo err >&2; exit 7', 'sh', '--json', 'a b', '--', ''];
    const { code, stdout, stderr } = observing().run('pools', words, {}, { input: 'in ' });
    expect({ code, stderr }).toEqual({ code: 7, stderr: 'err\n' });
    expect(stdout).toMatch(/^in --json\|a b\|--\|\|.*ended with status 7/s);
  });

  it('writes to standard error when our result is for a machine', () => {
    expect(observing().json('pools', ['echo', 'hello'])).toMatchObject({ code: 0, stderr: 'hello\n' });
  });

  it('keeps the descriptors that it was passed, and gets none of ours', () => {
    const { env, cwd } = observing();
    const list = `sh -c 'echo three >&3; cat <&9; ls /proc/$$/fd' 3>three`;
    const shell = (prefix) =>
      execFileSync('bash', ['--norc', '-c', `echo nine | ${prefix} ${list} 9<&0`], { env, cwd, encoding: 'utf8' });
    const alone = shell('');
    expect(shell(`${process.execPath} ${cliPath} pools --`).split('No process')[0]).toBe(alone);
    expect(readFileSync(join(cwd, 'three'), 'utf8')).toBe('three\n');
  });

  it('survives a hang-up under nohup, with a terminal or without', () => {
    const { env, cwd } = observing();
    const command = `nohup ${process.execPath} ${cliPath} pools -- sh -c 'kill -HUP $$; echo survived'; true`;
    execFileSync('script', ['-qec', command, '/dev/null'], { env, cwd });
    expect(readFileSync(join(cwd, 'nohup.out'), 'utf8')).toContain('survived');
    expect(execFileSync('bash', ['--norc', '-c', command], { env, cwd, encoding: 'utf8' })).toContain('survived');
  });

  it('still finds a library through its own search path', () => {
    const { run, cwd } = observing();
    const compile = (input, ...flags) => execFileSync('cc', ['-x', 'c', '-', ...flags], { input, cwd });
    mkdirSync(join(cwd, 'private'));
    compile('', '-shared', '-o', 'private/libown.so');
    const opener = '#include <dlfcn.h>\nint main() { return !dlopen("libown.so", RTLD_NOW); }';
    compile(opener, '-o', 'opener', '-ldl', '-Wl,--enable-new-dtags,-rpath,$ORIGIN/private');
    expect(run('pools', ['./opener']).code).toBe(0);
  });

  it.each([
    ['its input', 'exec <&-', '(trap "" PIPE; while echo; do :; done 2>/dev/null; touch noticed) | RUN'],
    ['another descriptor', 'exec 5>&-', 'set -o pipefail; RUN 5>&1 >/dev/null | (cat; touch noticed)'],
  ])('is noticed by the other end when it closes %s', (_, close, line) => {
    const { env, cwd } = observing();
    const wait = 'for _ in $(seq 200); do [ -e noticed ] && exit; sleep 0.05; done; exit 9';
    const script = line.replace('RUN', () => `${process.execPath} ${cliPath} pools -- sh -c '${close}; ${wait}'`);
    expect(spawnSync('bash', ['--norc', '-c', script], { env, cwd }).status).toBe(0);
  });

  it('is not bound by --timeout', { tags: 'slow' }, () => {
    expect(observing().json('graph dump --timeout 3', 'dlsym sleep=3100 graph=1')).toMatchObject({
      code: 0,
      json: { graphs: [{ nodeCount: 1 }] },
    });
  });

  it('keeps an existing LD_PRELOAD, in first place', () => {
    const { stderr } = observing().json('pools', ['printenv', 'LD_PRELOAD'], { LD_PRELOAD: 'libm.so.6' });
    expect(stderr).toMatch(/^libm\.so\.6:\/.*observer\.so\n$/);
  });

  it('is not offered a call that its driver lacks', { tags: 'slow' }, () => {
    const old = observing(h100(), { oldDriver: true }).json('graph dump', 'proc-address has-v2 graph=2');
    expect(old).toMatchObject({ stderr: 'v2: 0\n', json: { graphs: [{ nodeCount: 2 }] } });
    expect(observing().json('graph dump', 'dlsym has-v2').stderr).toBe('v2: 1\n');
  });

  it('gets a clear error for a mistake in the command', () => {
    const { run, machine, temporary } = observing();
    expect(run('pools', ['no-such-program'])).toMatchObject({
      code: 2,
      stderr: 'cuda-inspect: cannot run no-such-program: no such file or folder\n',
    });
    expect(machine.run('pools echo hello')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('put -- before'),
    });
    expect(readdirSync(temporary)).toEqual([]);
  });

  it.skipIf(hasRealDriver)('runs where there is no driver, which is a gap', () => {
    expect(observing(noGpu()).json('pools', ['echo', 'ran'])).toMatchObject({
      code: 1,
      stderr: 'ran\n',
      json: { observed: false, exitCode: 0, pools: null },
    });
  });

  it.each(['segfault', 'hang'])('runs unobserved where loading the driver ends in a %s', (action) => {
    const { json } = observing(h100(), { faults: [{ call: 'load:libcuda', action }] });
    expect(json('pools --timeout 1', ['echo', 'ran'])).toMatchObject({ code: 1, stderr: 'ran\n' });
  });

  it('is observed under a temporary folder with a space, and runs without one', () => {
    const { json, temporary } = observing();
    mkdirSync(join(temporary, 'a b'));
    expect(json('pools', 'dlsym plain=1', { TMPDIR: join(temporary, 'a b') }).json.plainMemory).toHaveLength(1);
    expect(json('pools', ['echo', 'ran'], { TMPDIR: join(temporary, 'absent') })).toMatchObject({
      code: 1,
      stderr: 'ran\n',
      json: { gaps: [expect.stringContaining('set TMPDIR')] },
    });
  });
});

describe('the end of a run', { tags: ['fresh'] }, () => {
  async function waiting(words) {
    const running = observing().start('graph dump', `dlsym graph=2 launch=4 ${words}`, { detached: true });
    await vi.waitFor(() => expect(running.output.stdout).toContain('waiting'), 10_000);
    return running;
  }

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGABRT', 134],
    ['SIGXCPU', 152],
  ])('passes on a %s that was sent to us alone, and still reports', async (signal, code) => {
    const { child, output, ended } = await waiting('wait');
    child.kill(signal);
    expect(await ended).toEqual({ code, signal: null });
    expect(output.stdout).toContain('4 times');
  });

  it('does not repeat a Ctrl-C, which has reached the whole group', { tags: 'slow' }, async () => {
    const { child, output, ended } = await waiting('catch=2 sleep=100 wait sleep=700 count-signals');
    process.kill(-child.pid, 'SIGINT');
    expect(await ended).toEqual({ code: 0, signal: null });
    expect(output.stdout).toContain('signals: 1\n');
  });

  const childrenOf = (pid) =>
    readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  const isStopped = (pid) => /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

  it.each(['the CLI', 'the launcher'])(
    'ends the program when %s is killed, and the next run clears up',
    async (victim) => {
      const { start, run, temporary } = observing();
      const { child, output, ended } = start('pools', 'dlsym wait');
      await vi.waitFor(() => expect(output.stdout).toContain('waiting'), 10_000);
      const [launcher] = childrenOf(child.pid);
      const [wrapped] = childrenOf(launcher);
      const others = ['cuda-inspect-mine', ...readdirSync(temporary)].sort();
      mkdirSync(join(temporary, 'cuda-inspect-mine'));
      run('pools', ['true']);
      expect(readdirSync(temporary).sort()).toEqual(others);

      process.kill(victim === 'the CLI' ? child.pid : launcher, 'SIGKILL');
      expect(await ended).toEqual(
        victim === 'the CLI' ? { code: null, signal: 'SIGKILL' } : { code: 137, signal: null },
      );
      await vi.waitFor(() => expect([launcher, wrapped].filter(isRunning)).toEqual([]), 10_000);
      run('pools', ['true']);
      expect(readdirSync(temporary)).toEqual(['cuda-inspect-mine']);
    },
  );

  it('stops and goes on with the program, so that a shell sees the job stop', async () => {
    const { child, ended } = observing().start('pools', ['sh', '-c', 'kill -STOP $$; exit 5']);
    await vi.waitFor(() => expect(isStopped(child.pid)).toBe(true), 10_000);
    child.kill('SIGCONT');
    expect(await ended).toEqual({ code: 5, signal: null });
  });

  it('does not repeat a signal that was sent to each process with the words of the program', {
    tags: 'slow',
  }, async () => {
    const { child, output, ended } = await waiting('catch=15 wait sleep=700 count-signals');
    const [launcher] = childrenOf(child.pid);
    const matches = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('count-signals');
    for (const pid of [child.pid, launcher, ...childrenOf(launcher)].filter(matches)) process.kill(pid, 'SIGTERM');
    expect(await ended).toEqual({ code: 0, signal: null });
    expect(output.stdout).toContain('signals: 1\n');
  });

  it("gives the job's signals to a program that made a group of its own", async () => {
    const { child, output, ended } = observing().start('pools', ['timeout', '20', program(), 'dlsym', 'wait'], {
      detached: true,
    });
    await vi.waitFor(() => expect(output.stdout).toContain('waiting'), 10_000);
    process.kill(-child.pid, 'SIGTERM');
    expect(await ended).toEqual({ code: 143, signal: null });
  });

  it('lets Ctrl-C end the script around it, after the result', async () => {
    const { env, cwd } = observing();
    writeFileSync(join(cwd, 'job'), `${process.execPath} ${cliPath} pools -- ${program()} dlsym wait; echo went on`);
    const terminal = spawn('script', ['-qec', 'exec bash --norc job', '/dev/null'], { env, cwd });
    let screen = '';
    terminal.stdout.on('data', (text) => (screen += text));
    await vi.waitFor(() => expect(screen).toContain('waiting'), 10_000);
    terminal.stdin.write('\x03');
    await once(terminal, 'close');
    expect(screen).toContain('killed by SIGINT');
    expect(screen).not.toContain('went on');
  });

  it.each([
    ['a result that cannot be written', `RUN sh -c 'exit 3' >/dev/full`],
    ['a descriptor above the limit on open files', `exec 200</dev/null; ulimit -n 128; RUN cat /dev/fd/200 && exit 3`],
  ])("keeps the program's status with %s", (_, line) => {
    const script = line.replace('RUN', `${process.execPath} ${cliPath} pools --`);
    expect(spawnSync('bash', ['--norc', '-c', script], { env: observing().env }).status).toBe(3);
  });

  it('reports what came before a crash', () => {
    expect(observing().json('graph dump', 'dlsym graph=2 launch=4 raise=11')).toMatchObject({
      code: 139,
      json: { graphs: [{ launchCount: 4 }] },
    });
  });

  it('keeps the records private, and leaves nothing behind', async () => {
    const { start, temporary } = observing();
    const { child, output, ended } = start('pools', 'dlsym wait');
    await vi.waitFor(() => expect(output.stdout).toContain('waiting'), 10_000);
    expect(statSync(join(temporary, readdirSync(temporary)[0], 'records')).mode & 0o777).toBe(0o700);
    child.kill('SIGTERM');
    await ended;
    expect(readdirSync(temporary)).toEqual([]);
  });

  it('does not break a descendant that outlives it', async () => {
    const { run, cwd, temporary } = observing();
    execFileSync('mkfifo', [join(cwd, 'go')]);
    const later = `read _ <go; "$0" proc-address-v2 graph=1 launch=1 async=1 2>&1; echo "status $?"; touch done`;
    expect(run('pools', ['sh', '-c', `(${later}) >log 2>&1 </dev/null &`, program()]).stdout).toContain(
      'left 1 process',
    );
    writeFileSync(join(cwd, 'go'), '\n');
    await vi.waitFor(() => expect(existsSync(join(cwd, 'done'))).toBe(true), 10_000);
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('status 0\n');
    await vi.waitFor(() => {
      run('pools', ['true']);
      expect(readdirSync(temporary)).toEqual([]);
    }, 10_000);
  });
});
