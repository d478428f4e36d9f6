import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { test } from 'node:test';
import { holdMemory, inspect, python, realDriver, smi } from './support';

test('--pid tells what a running PyTorch has loaded, and judges its environment and not ours', async (t) => {
  const pid = await holdMemory(t, '2**20');
  const { libraries } = inspect(`libs --pid ${pid}`).json;
  const loaded = (name) => libraries.find((copy) => copy.name === name);
  const { path, version, state } = loaded('libcuda');
  assert.deepEqual(
    { path, version, state },
    { path: realpathSync(realDriver()), version: smi(['driver_version'])[0].driver_version, state: 'present' },
  );
  const [prefix, cuda] = python('import json, sys, torch; print(json.dumps([sys.prefix, torch.version.cuda]))');
  assert.ok(loaded('libcudart').version.startsWith(cuda), loaded('libcudart').version);

  const { code, json, ids } = inspect(`doctor --pid ${pid}`, { CUDA_VISIBLE_DEVICES: '' });
  assert.deepEqual({ code, ids, prefix: json.python.prefix }, { code: 0, ids: [], prefix });
  assert.deepEqual(
    json.process.differingVariables.map(({ name }) => name),
    ['CUDA_VISIBLE_DEVICES'],
  );
});
