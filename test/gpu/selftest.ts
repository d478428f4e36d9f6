import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, test } from 'node:test';
import { familyIds } from '../../src/snapshot/families';
import { buildOverlay, returning } from '../fake/overlay';
import { cliPath } from '../support/cli';
import { describeResults, inspect, python, realDriver, settle, smi, start, temporaryFolder } from './support';

const notPassed = ({ results }) => results.filter(({ status }) => status !== 'pass');

const askAboutMulticast = `
import json
from cuda.bindings import driver as cu
cu.cuInit(0)
offered = cu.cuDeviceGetAttribute(cu.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED, 0)[1]
print(json.dumps({'offered': offered, 'gpus': cu.cuDeviceGetCount()[1]}))`;

test('every family passes on Hopper or later, and multicast where it is offered on two GPUs', (t) => {
  const { offered, gpus } = python(askAboutMulticast);
  const { code, json } = inspect('selftest -d 0');
  t.diagnostic(`multicast attribute ${offered} on ${gpus} GPU\n${describeResults(json.results)}`);
  assert.deepEqual(
    json.results.map(({ id }) => id),
    [...familyIds],
  );
  assert.deepEqual(
    notPassed(json).map(({ id, status }) => [id, status]),
    [['multicast', 'unsupported']],
  );
  assert.match(notPassed(json)[0].detail, offered ? /a second GPU/ : /NVSwitch/);
  assert.deepEqual({ code, status: json.status, findings: json.findings }, { code: 0, status: 'ok', findings: [] });
  assert.equal(inspect('check --feature multicast').code, offered && gpus > 1 ? 0 : 1);
  assert.equal(inspect('check --feature graphs,ipc').code, 0);
});

function runningProbes() {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => commandOf(pid).includes(resolve('dist/probe.js')));
}

test('selftest leaves no memory and no process behind', async () => {
  await settle();
  const before = smi(['memory.used']);
  assert.equal(inspect('selftest').code, 0);
  assert.deepEqual({ memory: smi(['memory.used']), probes: runningProbes() }, { memory: before, probes: [] });
});

test('settings that serialise or preload work fail no family', () => {
  const settings = [{ CUDA_LAUNCH_BLOCKING: '1' }, { CUDA_DEVICE_MAX_CONNECTIONS: '1', CUDA_MODULE_LOADING: 'EAGER' }];
  for (const env of settings) {
    const { code, json } = inspect('selftest', env);
    assert.equal(code, 0, `${JSON.stringify(env)}\n${describeResults(notPassed(json))}`);
  }
});

/** A call that each family rests on, and that gives nothing back which the next call would miss. */
const silentCalls = {
  memory: 'cuMemcpyDtoDAsync_v2',
  copies: 'cuMemcpy2D_v2',
  'host-memory': 'cuMemHostRegister_v2',
  'managed-memory': 'cuMemAllocManaged',
  'pointer-attributes': 'cuPointerGetAttribute',
  streams: 'cuStreamSynchronize',
  events: 'cuStreamWaitEvent',
  'host-functions': 'cuLaunchHostFunc',
  'stream-memory-ops': 'cuStreamWaitValue32_v2',
  occupancy: 'cuFuncSetAttribute',
  'cooperative-launch': 'cuLaunchCooperativeKernel',
  'cluster-launch': 'cuLaunchKernelEx',
  libraries: 'cuLibraryLoadData',
  arrays: 'cuMemcpy3D_v2',
  textures: 'cuTexObjectCreate',
  'memory-pools': 'cuMemFreeAsync',
  'pool-export': 'cuMemPoolImportPointer',
  graphs: 'cuGraphExecUpdate',
  'stream-capture': 'cuGraphLaunch',
  'conditional-nodes': 'cuGraphLaunch',
  'graph-memory': 'cuGraphLaunch',
  'user-objects': 'cuGraphRetainUserObject',
  ipc: 'cuEventSynchronize',
  'virtual-memory': 'cuMemSetAccess',
  'green-contexts': 'cuCtxFromGreenCtx',
  limits: 'cuCtxSetLimit',
  'entry-points': 'cuGetProcAddress',
};

describe('a family fails when one of its calls succeeds and does nothing', { concurrency: 4 }, () => {
  let driver: string | undefined;
  for (const [id, call] of Object.entries(silentCalls)) {
    test(id, async (t) => {
      driver ??= realDriver();
      const libcuda = buildOverlay(join(temporaryFolder(t), `${id}.so`), returning(0, [call]), driver);
      const words = [cliPath, 'selftest', '--json', '-d', '0', '--only', id, '--libcuda', libcuda];
      const { results } = JSON.parse((await start(process.execPath, words)).stdout);
      t.diagnostic(describeResults(results));
      assert.deepEqual(
        results.map(({ status }) => status),
        ['fail'],
      );
    });
  }
});

test('memory says "freed" of a free that works, and fails one that does nothing', (t) => {
  const resultWith = (option) => inspect(`selftest -d 0 --only memory${option}`).json.results[0];
  assert.equal(resultWith('').detail, 'allocated, copied, filled and freed');
  const libcuda = buildOverlay(join(temporaryFolder(t), 'leaky.so'), returning(0, ['cuMemFree_v2']), realDriver());
  const { status, detail } = resultWith(` --libcuda ${libcuda}`);
  assert.deepEqual([status, detail], ['fail', 'cuMemFree succeeded, yet the driver still holds the memory']);
});

test('a sticky error costs one family', (t) => {
  const source = `#include <stddef.h>
int cuLaunchKernel(void *, int, int, int, int, int, int, int, void *, void **, void **);
int cuLaunchCooperativeKernel(void *kernel) {
  void *nowhere = (void *)16, *arguments[] = {&nowhere, &nowhere};
  return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
}`;
  const libcuda = buildOverlay(join(temporaryFolder(t), 'stray.so'), source, realDriver());
  const { json } = inspect(`selftest -d 0 --only launch,cooperative-launch,graphs --libcuda ${libcuda}`);
  assert.deepEqual(
    json.results.map(({ status }) => status),
    ['pass', 'fail', 'pass'],
    describeResults(json.results),
  );
  assert.match(json.results[1].detail, /CUDA_ERROR_ILLEGAL_ADDRESS/);
});
