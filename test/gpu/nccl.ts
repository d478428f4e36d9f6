import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cliPath, startCli } from '../support/cli';
import { python, start, temporaryFolder } from './support';

const deadline = ['--timeout', '12'];

let prefix: string | undefined;
function withWheel() {
  prefix ??= python('import json, sys; print(json.dumps(sys.prefix))');
  return ['--python', prefix, ...deadline];
}

/** Every process of a run inherits this variable. */
const marked = { ...process.env, CUDA_INSPECT_TEST_RUN: `nccl-${process.pid}` };

function processesWhere(file, text) {
  const has = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8').includes(text);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && has(name));
}

const ownProcesses = () => processesWhere('environ', `CUDA_INSPECT_TEST_RUN=${marked.CUDA_INSPECT_TEST_RUN}\0`);

/** Holds a run to `assertions` and to leaving no process, and shows all that it wrote if it falls short. */
async function judge({ code, stdout, stderr }, assertions) {
  try {
    const json = JSON.parse(stdout);
    const ids = json.findings.map(({ id }) => id).filter((id) => id !== 'xid-program-faults');
    assertions({ code, json, ids });
    for (let tries = 0; tries < 20 && ownProcesses().length > 0; tries++) await sleep(100);
    assert.deepEqual(ownProcesses(), []);
  } catch (error) {
    console.log(`exit code ${code}\n${stdout}\n${stderr}`);
    throw error;
  }
}

const nccl = (words, env = {}) =>
  start(process.execPath, [cliPath, 'nccl', '--json', ...words], { env: { ...marked, ...env } });

function assertTwoRanksOnOneGpu(t, { code, json }) {
  t.diagnostic(json.results.map((each) => `${each.collective} ${each.bytes}: ${each.microseconds} µs`).join(', '));
  assert.deepEqual([code, json.ok, json.provesLinks, json.failures], [0, true, false, []]);
  assert.match(json.summary, /proves nothing about links between GPUs/);
  const verified = json.results.filter((each) => each.verified && each.busGigabytesPerSecond > 0);
  assert.deepEqual(verified, json.results);
  assert.equal(new Set(verified.map(({ collective }) => collective)).size, 3);
  assert.equal(json.ranks.length, 2);
  for (const rank of json.ranks) {
    assert.match(rank.library, /site-packages.*libnccl\.so\.2$/);
    assert.deepEqual([rank.interface, rank.routes], ['lo', ['NET/Socket']]);
  }
}

test("nccl: two ranks that we start on one GPU give right sums with the wheel's library", async (t) => {
  await judge(await nccl(['--ranks', '2', '-d', '0', ...withWheel()]), (run) => {
    assertTwoRanksOnOneGpu(t, run);
    assert.deepEqual(run.ids, []);
  });
});

test('nccl: so do two ranks that torchrun starts', async (t) => {
  const command = [process.execPath, cliPath, 'nccl', '--json', '-d', '0', ...withWheel()];
  const launcher =
    '-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port 29517 --no-python';
  await judge(await start('python3', [...launcher.split(' '), ...command], { env: marked }), (run) => {
    assertTwoRanksOnOneGpu(t, run);
    assert.deepEqual([run.json.launcher, run.ids], ['torchrun', ['nccl-ranks-share-gpu']]);
  });
});

test('nccl: one rank passes, and says that it proves nothing about links', async () => {
  await judge(await nccl(['-d', '0', ...withWheel()]), ({ code, json }) => {
    assert.deepEqual([code, json.provesLinks, json.ranks.length], [0, false, 1]);
    assert.match(json.summary, /proves nothing about links/);
  });
});

test('nccl: a killed rank is named long before the deadline', async (t) => {
  const folder = temporaryFolder(t);
  const words = ['nccl', '--json', '--ranks', '2', '-d', '0', ...withWheel()];
  const { child, output, ended } = startCli(words, { ...marked, TMPDIR: folder });
  // Each line of NCCL's log starts with the host and the process.
  const pidOfRankOne = () => {
    const log = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('1.log'));
    return log && /:(\d+):\d+ .*Init COMPLETE/.exec(readFileSync(join(folder, log), 'utf8'))?.[1];
  };
  let pid: string | undefined;
  for (; !pid && child.exitCode === null; await sleep(2)) pid = pidOfRankOne();
  if (ownProcesses().includes(pid)) process.kill(Number(pid), 'SIGKILL');
  const killedAt = performance.now();
  await judge({ ...(await ended), ...output }, ({ code, json, ids }) => {
    assert.deepEqual([code, ids], [1, ['nccl-rank-died']]);
    assert.match(json.findings.find(({ id }) => id === 'nccl-rank-died').title, /rank 1$/);
    assert.ok(performance.now() - killedAt < 6000);
  });
});

test('nccl: a wrong interface is named', async () => {
  const run = await nccl(['--ranks', '2', '-d', '0', ...withWheel()], { NCCL_SOCKET_IFNAME: 'absent0' });
  await judge(run, ({ code, ids }) => assert.deepEqual([code, ids], [1, ['nccl-no-interface']]));
});

test('nccl: a missing libnccl is named', async (t) => {
  // An environment without the wheel leaves only the system's copy, which an image may have.
  const empty = temporaryFolder(t);
  await start('python3', ['-m', 'venv', '--without-pip', empty]);
  const { code: loaderCode } = await start('python3', ['-c', 'import ctypes; ctypes.CDLL("libnccl.so.2")']);
  const words = loaderCode === 0 ? ['--libnccl', join(empty, 'pyvenv.cfg')] : ['--python', empty];
  t.diagnostic(loaderCode === 0 ? 'the system has a libnccl, so one that does not load stands in' : 'there is none');
  await judge(await nccl([...words, ...deadline]), ({ code, ids }) =>
    assert.deepEqual([code, ids], [1, ['nccl-library-missing']]),
  );
});
