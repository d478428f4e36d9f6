import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runJson } from '../../support/cli';
import { scratchFolder } from '../../support/on-machine';
import { withNccl } from './support';

const slow = { tags: 'slow' };
const evidenceOf = ({ json }) => json.findings[0].evidence.join('\n');

function write(folder, name, text) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
}

it('runs one rank on each GPU, on loopback, and checks every collective', { tags: ['fresh'] }, async () => {
  const machine = withNccl(3);
  const { code, json, ids } = machine.json('nccl', { NCCL_COMM_ID: '127.0.0.1:1' });
  expect({ code, ids, ...json }).toMatchObject({ code: 0, ids: [], ok: true, provesLinks: true, failures: [] });
  expect(json.ranks).toMatchObject(
    [0, 1, 2].map((cudaIndex) => ({ cudaIndex, version: '2.28.9', interface: 'lo', routes: ['P2P'] })),
  );
  expect(json.results.map(({ collective, verified }) => [collective, verified])).toEqual(
    ['all-reduce', 'all-gather', 'send-receive'].flatMap((name) => Array(2).fill([name, true])),
  );
  await machine.expectNothingLeft();
});

it('lets ranks share a GPU, and then meets no --min-bandwidth', slow, () => {
  const { code, json } = withNccl(1).json('nccl --ranks 2 --min-bandwidth 0.00001');
  expect({ code, ...json }).toMatchObject({ code: 1, status: 'unknown', provesLinks: false });
  expect(json.summary).toContain('proves nothing about links between GPUs');
  expect(json.ranks.map(({ routes }) => routes)).toEqual([['NET/Socket'], ['NET/Socket']]);
});

it("takes the wheel's libnccl before the loader's, and says what one rank proves", slow, () => {
  const machine = withNccl(1);
  const prefix = scratchFolder();
  const wheel = join(prefix, 'lib/python3.12/site-packages/nvidia/nccl/lib');
  write(prefix, 'pyvenv.cfg', 'version = 3.12.3\n');
  write(wheel, 'libnccl.so.2', readFileSync(machine.library));
  const { code, stdout } = machine.run(['nccl', '--python', prefix]);
  expect(code).toBe(0);
  expect(stdout).toContain(wheel);
  expect(stdout).toMatch(/one\srank,\swhich\sproves\snothing\sabout\slinks/);
});

it.each([
  ['1 ncclAllGather wrong', 'nccl-wrong-data', /Rank 1 \(CUDA 1\): all-gather of 1 MiB is first wrong at byte 524284/],
  ['0 ncclGroupEnd nothing', 'nccl-wrong-data', /Rank 0 \(CUDA 0\): send-receive of 1 MiB is first wrong/],
  [
    '1 ncclAllGather kill',
    'nccl-rank-died',
    /all-gather of 1 MiB\nRank 1 \(CUDA 1\): ncclAllGather crashed \(SIGKILL\)/,
  ],
  ['1 ncclAllReduce hang', 'nccl-hangs', /all-reduce of 1 MiB\n.*ncclAllReduce had not finished/],
  ['1 ncclCommGetAsyncError 6', 'nccl-stage-failed', /Rank 1 .*6 \(ncclRemoteError\)/],
  [
    '1 ncclAllReduce hang misc/ibvwrap.cc:1 NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory',
    'nccl-cannot-register-memory',
    /Rank 1 \(CUDA 1\): "Call to ibv_reg_mr failed/,
  ],
])('names the fault "%s", and leaves nothing behind', slow, async (fault, id, evidence) => {
  const machine = withNccl(2);
  const result = machine.json(`nccl --timeout ${fault.includes('hang') ? 4 : 30}`, { FAKE_NCCL_FAULT: fault });
  expect(result).toMatchObject({ code: 1, ids: [id], json: { ok: false, status: 'broken', provesLinks: false } });
  expect(evidenceOf(result)).toMatch(evidence);
  expect(result.seconds).toBeLessThan(15);
  await machine.expectNothingLeft();
});

it("keeps to the interface in NCCL's own file, and names a wrong one", slow, () => {
  const machine = withNccl(2);
  write(join(machine.root, 'etc'), 'nccl.conf', 'NCCL_SOCKET_IFNAME=fabric7\n');
  expect(machine.json('nccl').json.ranks[0].interface).toBe('fabric7');
  expect(machine.json('nccl', { NCCL_SOCKET_IFNAME: 'none0' })).toMatchObject({
    ids: ['nccl-no-interface'],
    json: { failures: [{ rank: 0, stage: 'bootstrap' }] },
  });
});

it('tells a libnccl that is missing from one that does not load', slow, () => {
  const machine = withNccl(1);
  writeFileSync(machine.library, 'no library');
  expect(machine.json('nccl').json.findings).toMatchObject([{ title: 'libnccl does not load, on rank 0' }]);
  rmSync(machine.library);
  expect(machine.json('check --nccl')).toMatchObject({ code: 1, ids: ['nccl-library-missing'] });
});

it('leaves a busy GPU alone, and then gives no yes', slow, () => {
  const machine = withNccl(3, ({ gpus: [, busy] }) => {
    busy.memory = { ...busy.memory, usedBytes: busy.memory.totalBytes - busy.memory.reservedBytes };
  });
  const { code, json } = machine.json('nccl');
  expect({ code, ...json }).toMatchObject({ code: 1, status: 'unknown', ranks: [{ cudaIndex: 0 }, { cudaIndex: 2 }] });
  expect(machine.calls().filter(({ call, device }) => call === 'cuDevicePrimaryCtxRetain' && device === 1)).toEqual([]);
});

it('warns of sockets beside active InfiniBand ports, which check --strict fails', slow, () => {
  const machine = withNccl(2);
  for (const [adapter, state, link] of [
    ['mlx5_0', '4: ACTIVE', 'InfiniBand'],
    ['mlx5_1', '1: DOWN', 'InfiniBand'],
    ['mlx5_2', '4: ACTIVE', 'Ethernet'],
  ]) {
    const port = join(machine.root, 'sys/class/infiniband', adapter, 'ports/1');
    write(port, 'state', `${state}\n`);
    write(port, 'link_layer', `${link}\n`);
  }
  const result = machine.json('check --nccl --strict');
  expect(result).toMatchObject({ code: 1, ids: ['nccl-socket-fallback'] });
  expect(evidenceOf(result)).toContain('beside 1 active InfiniBand port');
  expect(result.json.requirements.find(({ name }) => name === 'nccl').ok).toBe(true);
});

it("report --prove joins no launcher's job, keeps NCCL's log private, and replays", slow, () => {
  const machine = withNccl(1);
  const file = join(scratchFolder(), 'node.json');
  machine.run(`report --prove --nccl-ranks 2 -o ${file}`, {
    RANK: '1',
    WORLD_SIZE: '4',
    LOCAL_RANK: '1',
    FAKE_NCCL_FAULT:
      '1 ncclCommInitRank 2 socket.cc:1 NCCL WARN Connect to peerhost<4000> on fabric7 failed : No route',
  });
  expect(readFileSync(file, 'utf8')).not.toMatch(/peerhost|fabric7|fakehost|192\.0\.2|"lo"/);
  const { ids, json } = runJson(['nccl', '--from', file], {});
  expect(ids).toContain('nccl-cannot-connect');
  expect(json).toMatchObject({ launcher: null, ranks: { length: 2 }, failures: [{ rank: 1, stage: 'init' }] });
});

it('does not pass a GPU that had no rank in the saved run', slow, () => {
  const file = join(scratchFolder(), 'node.json');
  withNccl(2).run(`report --prove --nccl-ranks 1 -o ${file}`);
  const replay = (words) => runJson([...words.split(' '), '--from', file], {});
  for (const words of ['nccl', 'nccl -d 1', 'check --nccl --gpus 2']) {
    const { code, json } = replay(words);
    expect([code, json.status], words).toEqual([1, 'unknown']);
  }
  expect(replay('check --nccl').stdout).toContain('CUDA 1 had no rank');
  expect(replay('nccl -d 0').code).toBe(0);
});

it('takes the file that --libnccl names', slow, () => {
  const machine = withNccl(1);
  const file = join(scratchFolder(), 'other.so');
  renameSync(machine.library, file);
  expect(machine.json(`nccl --libnccl ${file}`)).toMatchObject({ code: 0, json: { ranks: [{ library: file }] } });
});
