import { copyFileSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { installLibcuda } from '../../fake/libraries';
import { h100 } from '../../fake/machines';
import { onMachine, scratchFolder } from '../../support/on-machine';
import { isRoot, mayMount, nobody, processWith, startProcess } from '../../support/running-process';

const shown = ({ libraries }) => libraries.map(({ name, version, kind, state }) => [name, version, kind, state]);

it('lists what the process has loaded, and then what became of the files', async () => {
  const machine = onMachine(h100(), { runtimes: [12, 13] });
  const pid = await processWith({ ...machine.env, LD_PRELOAD: 'libcuda.so.1 libcudart.so.12' });
  const [libcuda, libcudart] = ['libcuda.so.1', 'libcudart.so.12'].map((name) =>
    realpathSync(join(machine.libDir, name)),
  );
  const before = machine.json(`libs --pid ${pid}`);
  expect(before).toMatchObject({ code: 0, ids: [], json: { process: { pid, name: 'sh' } } });
  expect(before.json.libraries.map(({ path }) => path)).toEqual([libcuda, libcudart]);
  expect(shown(before.json)).toEqual([
    ['libcuda', h100().driverVersion, 'driver', 'present'],
    ['libcudart', '12.9.79', 'toolkit', 'present'],
  ]);

  rmSync(libcuda);
  copyFileSync(join(machine.libDir, 'libcudart.so.13'), `${libcudart}.new`);
  renameSync(`${libcudart}.new`, libcudart);
  const after = machine.json(`libs --pid ${pid}`);
  expect(after).toMatchObject({ code: 0, ids: ['process-library-replaced'] });
  expect(shown(after.json)).toEqual([
    ['libcuda', h100().driverVersion, 'driver', 'deleted'],
    ['libcudart', '12.9.79', 'toolkit', 'replaced'],
  ]);
  expect(machine.probePids()).toEqual([pid]);
});

it.runIf(mayMount)("reads a container's file, not ours at the same path", async () => {
  const machine = onMachine(h100());
  const its = scratchFolder();
  installLibcuda(its, h100(), { libcuda: 'stub' });
  const script = `mount --bind ${its} ${machine.libDir}; LD_PRELOAD=libcuda.so.1 exec sh -c 'echo; read line'`;
  const { pid } = await startProcess(['unshare', '--mount', 'sh', '-c', script], {
    ...machine.env,
    PATH: process.env.PATH,
  });
  const { code, json, ids } = machine.json(`libs --pid ${pid}`);
  expect(shown(json)).toEqual([['libcuda', null, 'stub', 'present']]);
  expect([code, ids[0]]).toEqual([1, 'process-loaded-stub']);
});

function expectRefusal(words, cause, options = {}) {
  const { code, json } = onMachine(h100()).json(words, {}, options);
  expect([code, json.error.message]).toEqual([2, expect.stringContaining(cause)]);
}

it.each([
  ['libs --pid 99999999', 'does not exist'],
  ['libs --pid self', 'not the id of a process'],
  ['libs --pid 1 --python .', 'cannot be used with --python'],
  ['doctor --pid 1 --demo', 'cannot be used with --demo'],
  ['--pid 1 --from machine.json', 'cannot be used with --from'],
])('refuses %s', (words, cause) => expectRefusal(words, cause));

it('names a zombie', async () => {
  const { line: pid } = await startProcess(['/bin/sh', '-c', 'sleep 0.1 & echo $!; exec sleep 60'], process.env);
  await vi.waitUntil(() => readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z '), 5000);
  expectRefusal(`libs --pid ${pid}`, 'zombie');
});

it.runIf(existsSync('/proc/2/comm') && readFileSync('/proc/2/comm', 'utf8') === 'kthreadd\n')(
  'names a kernel thread',
  () => expectRefusal('libs --pid 2', 'kernel thread'),
);

it.runIf(isRoot)('names the lack of permission', async () =>
  expectRefusal(`doctor --pid ${await processWith({})}`, 'closed to this user', nobody),
);
