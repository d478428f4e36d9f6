import { expect, it } from 'vitest';
import { freePort } from '../../support/free-port';
import { requireValid } from '../../support/schemas';
import { withNccl } from './support';

const slow = { tags: 'slow' };

/** Starts some ranks of a job as torchrun would, on nodes of `perNode` ranks each. */
async function launch(machine, { ranks, rankCount = ranks.length, perNode = rankCount, words = '', env = {} }) {
  const port = await freePort();
  return ranks.map((rank) =>
    machine.start(`nccl --json ${words}`.trim(), {
      RANK: `${rank}`,
      WORLD_SIZE: `${rankCount}`,
      LOCAL_RANK: `${rank % perNode}`,
      LOCAL_WORLD_SIZE: `${perNode}`,
      GROUP_RANK: `${Math.floor(rank / perNode)}`,
      MASTER_ADDR: '127.0.0.1',
      MASTER_PORT: `${port - 1}`,
      ...(perNode < rankCount && { CUDA_VISIBLE_DEVICES: `${rank}` }),
      ...env,
    }),
  );
}

async function answerOf({ ended, output }) {
  const { code } = await ended;
  const json = output.stdout ? JSON.parse(output.stdout) : undefined;
  if (json) requireValid(json);
  return { code, json, ids: json?.findings.map(({ id }) => id) };
}

it('spans nodes, and only rank 0 writes the answer', slow, async () => {
  const machine = withNccl(2);
  const ranks = await launch(machine, { ranks: [1, 0], perNode: 1, env: { FAKE_NCCL_ROUTE: 'NET/IB/0/GDRDMA' } });
  const [other, first] = await Promise.all(ranks.map(answerOf));
  expect(other).toEqual({ code: 0 });
  expect(first).toMatchObject({ code: 0, ids: [], json: { launcher: 'torchrun', provesLinks: true } });
  expect(first.json.summary).toContain('2 GPUs on 2 nodes');
  expect(first.json.ranks[1]).toMatchObject({ interface: 'fabric7', routes: ['NET/IB/GDRDMA'] });
  await machine.expectNothingLeft();
});

it('lets two ranks share one GPU, and warns of it', slow, async () => {
  const [first] = await Promise.all((await launch(withNccl(1), { ranks: [0, 1] })).map(answerOf));
  expect(first).toMatchObject({ code: 0, ids: ['nccl-ranks-share-gpu'], json: { provesLinks: false } });
});

it('names the rank that never came, and every rank fails', slow, async () => {
  const ranks = await launch(withNccl(3), { ranks: [0, 2], rankCount: 3, words: '--timeout 5' });
  const [first, other] = await Promise.all(ranks.map(answerOf));
  expect(other).toEqual({ code: 1 });
  expect(first).toMatchObject({ ids: ['nccl-rank-absent'], json: { failures: [{ rank: 1, stage: 'meeting' }] } });
});

it('a rank that cannot reach rank 0 says so itself', slow, async () => {
  const [alone] = await launch(withNccl(2), { ranks: [1], rankCount: 2, words: '--timeout 3' });
  expect(await answerOf(alone)).toMatchObject({
    code: 1,
    ids: ['nccl-rank-absent'],
    json: { failures: [{ rank: 0 }] },
  });
});

it.each([0, 1])('names rank %i when its whole process is killed, long before the deadline', slow, async (victim) => {
  const machine = withNccl(2);
  const ranks = await launch(machine, { ranks: [0, 1], env: { FAKE_NCCL_FAULT: '1 ncclAllReduce hang' } });
  const uploads = () => machine.calls().filter(({ call }) => call === 'cuMemsetD32Async');
  await expect.poll(() => new Set(uploads().map(({ pid }) => pid)).size, { timeout: 15_000 }).toBe(2);
  ranks[victim].child.kill('SIGTERM');
  expect(await answerOf(ranks[1 - victim])).toMatchObject({
    code: 1,
    ids: ['nccl-rank-died'],
    json: { failures: [{ rank: victim, stage: 'all-reduce' }] },
  });
  await machine.expectNothingLeft();
});
