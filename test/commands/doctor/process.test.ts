import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { installLibcuda, installRuntime } from '../../fake/libraries';
import { h100 } from '../../fake/machines';
import { cliPath } from '../../support/cli';
import { onMachine, scratchFolder } from '../../support/on-machine';
import {
  compiled,
  isRoot,
  mayMount,
  nobody,
  openFolder,
  processWith,
  startProcess,
  waitingShell,
} from '../../support/running-process';

const { PATH } = process.env;

it("finds the fault in a kernel's variables, words the fix for it, and keeps its secrets", async () => {
  const machine = onMachine(h100());
  const cwd = scratchFolder();
  installLibcuda(join(cwd, 'stubs'), h100(), { libcuda: 'stub' });
  const LD_LIBRARY_PATH = `stubs:${machine.libDir}`;
  const env = { ...machine.env, LD_LIBRARY_PATH, JPY_PARENT_PID: '1', CUDA_API_KEY: 'hunter2' };
  const { pid } = await startProcess([...waitingShell, '--token=hunter2'], env, { cwd });
  const { code, json, ids, stdout } = machine.json(`doctor --pid ${pid}`);
  expect([code, ids[0]]).toEqual([1, 'stub-libcuda']);
  expect(json.findings[0].fix[0]).toMatchObject({ text: expect.stringContaining('kernel.json'), verified: true });
  expect(json.process.differingVariables).toEqual([
    { name: 'LD_LIBRARY_PATH', value: LD_LIBRARY_PATH, ours: machine.libDir },
  ]);
  expect(stdout).not.toContain('hunter2');
});

it('is not misled by our own variables, and says what the yes leaves out', async () => {
  const machine = onMachine(h100());
  const script = 'ulimit -l 1; echo; read line';
  const { pid } = await startProcess(['/bin/sh', '-c', script], { ...machine.env, LD_PRELOAD: 'libcuda.so.1' });
  const { code, stdout } = machine.run(`doctor --pid ${pid}`, { CUDA_VISIBLE_DEVICES: '' });
  expect(stdout.replace(/\s+/g, ' ')).toContain(
    `CUDA works in the environment of process ${pid}. Its memory limits could not be reproduced.`,
  );
  expect(code).toBe(0);
});

async function processThatOpened(paths, env) {
  const source =
    '#include <dlfcn.h>\n#include <stdio.h>\nint main(int n, char **w) { while (*++w) dlopen(*w, 2); puts(""); fflush(0); getchar(); }';
  return (await startProcess([compiled(source, 'opener', '-ldl'), ...paths], env)).pid;
}

/** Runs the CLI behind a program that changes its limits or ids. */
function doctorUnder([file, ...words], machine, pid) {
  const all = [...words, process.execPath, cliPath, 'doctor', '--pid', String(pid), '--json'];
  const { status, stdout } = spawnSync(file, all, { env: { ...machine.env, PATH }, encoding: 'utf8' });
  return { code: status, ...JSON.parse(stdout) };
}

it.each([
  [13, 1, ['process-runtime-too-new'], 'fail'],
  [12, 0, [], 'pass'],
])('judges a libcudart %i that is not on the path against driver 535', async (major, code, ids, status) => {
  const machine = onMachine({ ...h100(), driverVersion: '535.104.05', cudaVersion: '12.2' });
  const pid = await processThatOpened([installRuntime(scratchFolder(), major)], machine.env);
  const doctor = machine.json(`doctor --pid ${pid}`);
  expect(doctor).toMatchObject({ code, ids });
  expect(doctor.json.steps.find(({ id }) => id === 'runtime').status).toBe(status);
  expect(machine.json(`libs --pid ${pid}`)).toMatchObject({ code, ids });
});

it('gives no yes for a stub beside the real libcuda', async () => {
  const machine = onMachine(h100());
  const stub = installLibcuda(scratchFolder(), h100(), { libcuda: 'stub' });
  const pid = await processThatOpened([stub, join(machine.libDir, 'libcuda.so.1')], machine.env);
  const { code, ids, json } = machine.json(`doctor --pid ${pid}`);
  expect(json.process.libraries.map(({ kind }) => kind).sort()).toEqual(['driver', 'stub']);
  expect([code, ids]).toEqual([1, ['process-loaded-stub']]);
});

it.each([
  ['too low', 500_000, 'null', 1, 'broken', ['process-address-space-limit']],
  ['of unknown effect', 99_999_999, 'nvidiactl', 1, 'unknown', []],
  ['under which it holds a GPU', 99_999_999, 'nvidia0', 0, 'ok', []],
])('judges a limit on virtual memory %s', async (_, limit, node, code, status, ids) => {
  const machine = onMachine(h100());
  const script = `ulimit -v ${limit}; exec 3>>${join(machine.root, 'dev', node)}; echo; read line`;
  const { pid } = await startProcess(['/bin/sh', '-c', script], machine.env);
  expect(machine.json(`doctor --pid ${pid}`)).toMatchObject({ code, ids, json: { status } });
});

it('does not blame the process for our own limit on virtual memory', async () => {
  const machine = onMachine(h100(), { faults: [{ call: 'cuInit', action: 2 }] });
  expect(doctorUnder(['prlimit', `--as=${2 ** 33}`], machine, await processWith(machine.env))).toMatchObject({
    code: 1,
    status: 'unknown',
    findings: [],
    notExamined: [expect.stringContaining('our own ulimit -v')],
  });
});

it.runIf(isRoot).each([
  ['--clear-groups', '--groups=44', [], 'broken', ['process-lacks-group']],
  ['--groups=44,45', '--groups=44', [], 'ok', []],
  ['--groups=44', '--clear-groups', [{ call: 'cuInit', action: 100 }], 'unknown', []],
])('judges the nodes by its groups (%s), not by ours (%s)', async (its, ours, faults, status, ids) => {
  const machine = onMachine(h100(), { faults });
  execFileSync('chmod', ['-R', 'a+rw', join(machine.root, 'dev')]);
  chownSync(join(machine.root, 'dev/nvidiactl'), 0, 44);
  chmodSync(join(machine.root, 'dev/nvidiactl'), 0o660);
  const become = ['setpriv', '--reuid=65534', '--regid=65534'];
  const { pid } = await startProcess([...become, its, ...waitingShell], { ...machine.env, PATH });
  const answer = doctorUnder([...become, ours], machine, pid);
  expect([answer.status, answer.findings.map(({ id }) => id)]).toEqual([status, ids]);
});

it('gives no yes for a libcuda that it did not try', async () => {
  const machine = onMachine(h100());
  const other = installLibcuda(scratchFolder(), h100());
  const pid = await processThatOpened([other], machine.env);
  expect(machine.json(`doctor --pid ${pid}`)).toMatchObject({
    code: 1,
    ids: ['process-loaded-other-driver'],
    json: { ok: false, status: 'unknown', process: { notReproduced: ['libcuda'] } },
  });
});

function expectOnlyRead(machine, pid, cause) {
  const { code, json } = machine.json(`doctor --pid ${pid}`);
  expect({ code, ...json }).toMatchObject({ code: 1, ok: false, status: 'unknown', process: { wasTried: false } });
  expect(json.notExamined[0]).toContain(cause);
  expect(machine.calls()).toEqual([]);
}

it.runIf(mayMount)('does not judge another mount namespace by our files', async () => {
  const machine = onMachine(h100());
  const { pid } = await startProcess(['unshare', '--mount', ...waitingShell], { ...machine.env, PATH });
  expectOnlyRead(machine, pid, 'mount namespace');
});

it('does not take variables that were written over for an empty environment', async () => {
  const machine = onMachine(h100());
  const source =
    '#include <stdio.h>\n#include <string.h>\nint main(int n, char **w, char **e) { for (; *e; e++) memset(*e, 0, strlen(*e)); puts(""); fflush(0); getchar(); }';
  const { pid } = await startProcess([compiled(source, 'retitled')], machine.env);
  expectOnlyRead(machine, pid, 'written over its variables');
});

describe('finds a venv that no variable names', () => {
  const wait = 'import ctypes, sys; [ctypes.CDLL(path) for path in sys.argv[1:]]; print(flush=True); input()';
  function venv() {
    const prefix = scratchFolder();
    execFileSync('python3', ['-m', 'venv', '--without-pip', prefix]);
    return { prefix, python: join(prefix, 'bin/python') };
  }

  it('behind a console script', async () => {
    const { prefix, python } = venv();
    const script = join(openFolder(), 'serve');
    writeFileSync(script, `#!${python}\n${wait}\n`, { mode: 0o755 });
    const machine = onMachine(h100());
    const { pid } = await startProcess([script], machine.env);
    expect(machine.json(`doctor --pid ${pid}`).json).toMatchObject({
      ok: true,
      python: { prefix, chosenBy: 'process' },
    });
  });

  it('by its modules, once it has rewritten its first word', async () => {
    const { prefix, python } = venv();
    const site = execFileSync(python, ['-c', 'import site; print(site.getsitepackages()[0])'], { encoding: 'utf8' });
    // Field 48 of stat is the address of the first word.
    const retitle = "import ctypes; ctypes.memset(int(open('/proc/self/stat').read().split()[47]), 120, 4)";
    const module = join(site.trim(), 'module.so');
    writeFileSync(module, readFileSync(compiled('int f() { return 0; }', 'module.so', '-shared', '-fPIC')));
    const { pid } = await startProcess([python, '-c', `${retitle}; ${wait}`, module], {});
    expect(onMachine(h100()).json(`libs --pid ${pid}`).json.python.prefix).toBe(prefix);
  });
});

describe.runIf(isRoot)("another user's process", () => {
  /** A library that notes, in each process that loads it, the name, the three user ids, the group and the first further group. */
  function witness() {
    const log = join(openFolder(), 'log');
    const source = `#define _GNU_SOURCE
      #include <errno.h>
      #include <stdio.h>
      #include <unistd.h>
      __attribute__((constructor)) static void note(void) {
        uid_t real, effective, saved; gid_t groups[64] = {0};
        getresuid(&real, &effective, &saved); getgroups(64, groups);
        FILE *log = fopen("${log}", "a");
        fprintf(log, "%s %d %d %d %d %d\\n", program_invocation_short_name, real, effective, saved, getgid(), groups[0]);
        fclose(log);
      }`;
    const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
    return { library: compiled(source, 'witness.so', '-shared', '-fPIC'), lines };
  }

  it('has its library run with its own ids and groups, never as root, in trials too', async () => {
    const machine = onMachine(h100());
    execFileSync('chmod', ['-R', 'a+rw', join(machine.root, 'dev')]);
    const { library, lines } = witness();
    const become = ['setpriv', '--reuid=65534', '--regid=65534', '--groups=44', 'env', `LD_PRELOAD=${library}`];
    const { pid } = await startProcess([...become, ...waitingShell], {
      ...machine.env,
      PATH,
      CUDA_VISIBLE_DEVICES: '',
    });
    machine.run(`libs --pid ${pid}`);
    expect(lines()).toHaveLength(1);

    const { json, ids } = machine.json(`doctor --pid ${pid} --import`);
    expect(ids[0]).toBe('visible-devices-hides-gpus');
    expect(json.findings[0].fix.some(({ verified }) => verified)).toBe(true);
    expect(lines().filter((line) => line.startsWith('node')).length).toBeGreaterThan(3);
    expect(new Set(lines().map((line) => line.replace(/^\S+ /, '')))).toEqual(new Set(['65534 65534 65534 65534 44']));
  });

  it('is judged by what its user may open, and the fix names that user', async () => {
    const machine = onMachine(h100(), { faults: [{ call: 'cuInit', action: 100 }] });
    for (const name of ['nvidiactl', 'nvidia0']) {
      chownSync(join(machine.root, 'dev', name), 0, 44);
      chmodSync(join(machine.root, 'dev', name), 0o660);
    }
    const { json, ids } = machine.json(`doctor --pid ${await processWith(machine.env, nobody)}`);
    expect(ids[0]).toBe('device-node-permission');
    expect(json.findings[0].fix[0].command).toBe('sudo usermod -aG 44 "$(id -nu 65534)"');
  });

  it("cannot reach the CLI's own objects through a probe's records", async () => {
    const machine = onMachine(h100());
    const { library, lines } = witness();
    const record = `${JSON.stringify({ path: ['__proto__', 'LD_PRELOAD'], value: library })}\n`;
    const source = `#include <unistd.h>
      __attribute__((constructor)) static void say(void) { (void)!write(3, ${JSON.stringify(record)}, ${record.length}); }`;
    const LD_PRELOAD = compiled(source, 'talker.so', '-shared', '-fPIC');
    // With the GPUs hidden, further probes are started after the first records have arrived.
    const pid = await processWith({ ...machine.env, LD_PRELOAD, CUDA_VISIBLE_DEVICES: '' }, nobody);
    expect(machine.json(`doctor --pid ${pid}`).json.process.wasTried).toBe(true);
    expect(lines()).toEqual([]);
  });

  it('is only read if a set-user-ID program has made it root', async () => {
    const machine = onMachine(h100());
    const source =
      '#include <stdio.h>\n#include <unistd.h>\nint main() { if (setuid(0) || setgid(0)) return 1; puts(""); fflush(0); getchar(); }';
    const program = compiled(source, 'raised');
    chmodSync(program, 0o4755);
    const { pid } = await startProcess([program], machine.env, nobody);
    expectOnlyRead(machine, pid, 'other privileges');
  });
});

it('gives no yes for a process whose runtime has dropped the GPU', async () => {
  const profile = h100();
  Object.assign(profile.gpus[0].attributes, { COMPUTE_CAPABILITY_MAJOR: 7, COMPUTE_CAPABILITY_MINOR: 0 });
  const machine = onMachine(profile);
  const pid = await processThatOpened([installRuntime(scratchFolder(), 13)], machine.env);
  const { code, json } = machine.json(`doctor --pid ${pid}`);
  expect([code, json.ok, json.process.notReproduced]).toEqual([1, false, ['libcudart']]);
});
