import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runCli } from '../support/cli';
import { assertNear, holdMemory, inspect, settle, smi } from './support';

const usedMebibytes = () => Number(smi(['memory.used'])[0]['memory.used']);

test('bandwidth gives checked figures under the ceilings that nvidia-smi implies, and frees all', async (t) => {
  await settle();
  const usedBefore = usedMebibytes();
  const { code, json, stdout, seconds } = inspect('bandwidth -d nvml:0');
  t.diagnostic(
    `${seconds.toFixed(2)} s: ${json.results.map((each) => `${each.id} ${each.gigabytesPerSecond}`).join(', ')}`,
  );
  assert.deepEqual(
    { code, status: json.status, findings: json.findings },
    { code: 0, status: 'ok', findings: [] },
    stdout,
  );

  const [gpu] = smi(['uuid', 'pcie.link.gen.max', 'pcie.link.width.max', 'clocks.max.memory']);
  const [{ uuid, hostLink: link, clocks }] = json.devices;
  assert.deepEqual(
    [uuid, link.kind, link.generation, link.lanes],
    [gpu.uuid, 'pcie', Number(gpu['pcie.link.gen.max']), Number(gpu['pcie.link.width.max'])],
  );
  assertNear(clocks.maxMemoryMegahertz, Number(gpu['clocks.max.memory']), 1, 'the memory clock');

  const results = Object.fromEntries(json.results.map((result) => [result.id, result]));
  const leastPercent = {
    'host-to-device-pinned': 30,
    'device-to-host-pinned': 30,
    'both-ways-pinned': 20,
    'host-to-device-pageable': 1,
    'device-to-host-pageable': 1,
    'within-device': 60,
  };
  for (const [id, least] of Object.entries(leastPercent)) {
    const { percentOfCeiling } = results[id];
    assert.ok(percentOfCeiling > least && percentOfCeiling < 100, JSON.stringify(results[id]));
  }
  const [up, down, both, pageableUp, pageableDown] = json.results.map((each) => each.gigabytesPerSecond);
  assert.ok(pageableUp < up && pageableDown < down, `pageable ${[pageableUp, pageableDown]}, pinned ${[up, down]}`);
  assert.ok(both > Math.min(up, down) && both < 1.1 * (up + down), `both ways ${both}, one way ${[up, down]}`);

  await settle();
  assertNear(usedMebibytes(), usedBefore, 16, 'MiB in use afterwards');
  assert.deepEqual(smi(['pid'], '--query-compute-apps'), []);
});

test('bandwidth says that another program shares the GPU', async (t) => {
  await holdMemory(t);
  const { code, stdout } = runCli(['bandwidth', '-d', '0'], process.env);
  t.diagnostic(stdout);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /Other programs use this GPU/);
});

test('bandwidth leaves a nearly full GPU alone, which is no pass', async (t) => {
  await settle();
  await holdMemory(t, 'torch.cuda.mem_get_info()[0] - 2**30');
  const { code, json, ids, stdout } = inspect('bandwidth -d 0');
  assert.deepEqual({ code, status: json.status, ids }, { code: 1, status: 'unknown', ids: ['gpu-busy'] }, stdout);
  assert.deepEqual(new Set(json.results.map((each) => each.gigabytesPerSecond)), new Set([null]));
});
