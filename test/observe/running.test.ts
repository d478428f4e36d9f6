import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { installLibcuda } from '../fake/libraries';
import { h100, noGpu } from '../machines';
import { cliPath } from '../support/cli';
import { hasRealDriver } from '../support/on-machine';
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

  it('survives a hang-up under nohup', () => {
    const { env, cwd } = observing();
    const command = `nohup ${process.execPath} ${cliPath} pools -- sh -c 'kill -HUP $$; echo survived'; true`;
    execFileSync('script', ['-qec', command, '/dev/null'], { env, cwd });
    expect(readFileSync(join(cwd, 'nohup.out'), 'utf8')).toContain('survived');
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

  it('is reported if a script chose another driver for it, until --libcuda names that one', () => {
    const { json, cwd } = observing();
    const other = installLibcuda(join(cwd, 'compat'), h100());
    const words = ['env', `LD_LIBRARY_PATH=${join(cwd, 'compat')}`, program(), 'dlsym'];
    expect(json('pools', words)).toMatchObject({ code: 1, json: { gaps: [expect.stringContaining(other)] } });
    expect(json(`pools --libcuda ${other}`, words)).toMatchObject({ code: 0, json: { gaps: [] } });
  });

  it('is not run with an argument that would be changed', () => {
    const script = `${process.execPath} ${cliPath} pools -- echo $'\\xff' 2>&1; echo $?`;
    expect(execFileSync('bash', ['--norc', '-c', script], { env: observing().env, encoding: 'utf8' })).toMatch(
      /not UTF-8.*\n2\n$/,
    );
  });

  it('is not bound by --timeout', { tags: 'slow' }, () => {
    expect(observing().json('graph dump --timeout 3', 'dlsym sleep=3100 graph=1')).toMatchObject({
      code: 0,
      json: { graphs: [{ nodeCount: 1 }] },
    });
  });

  it('keeps an existing LD_PRELOAD, in first place', () => {
    const { stderr } = observing().json('pools', ['printenv', 'LD_PRELOAD'], { LD_PRELOAD: 'libm.so.6' });
    expect(stderr).toMatch(/^libm\.so\.6:\/.*libcuda\.so\n$/);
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

  it.skipIf(hasRealDriver)('runs unobserved where there is no driver', () => {
    expect(observing(noGpu()).json('pools', ['sh', '-c', 'echo "[$LD_PRELOAD]"'])).toMatchObject({
      code: 1,
      stderr: '[]\n',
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

describe('the end of a run', () => {
  async function waiting(words) {
    const running = observing().start('graph dump', `dlsym graph=2 launch=4 ${words}`, { detached: true });
    await vi.waitFor(() => expect(running.output.stdout).toContain('waiting'), 10_000);
    return running;
  }

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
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
    const { run, cwd } = observing();
    execFileSync('mkfifo', [join(cwd, 'go')]);
    const later = `read _ <go; "$0" proc-address-v2 graph=1 launch=1 async=1 2>&1; echo "status $?"; touch done`;
    expect(run('pools', ['sh', '-c', `(${later}) >log 2>&1 </dev/null &`, program()]).stdout).toContain(
      'left 1 process',
    );
    writeFileSync(join(cwd, 'go'), '\n');
    await vi.waitFor(() => expect(existsSync(join(cwd, 'done'))).toBe(true), 10_000);
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('status 0\n');
  });
});
