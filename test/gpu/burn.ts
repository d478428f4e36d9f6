import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildOverlay } from '../fake/overlay';
import { cliPath } from '../support/cli';
import { assertFields, describeResults, holdMemory, inspect, realDriver, smi, temporaryFolder } from './support';

const faulty = 17;

/** On request it flips a bit on one multiprocessor, gives the GPU another capability, or drops the launches of a load. */
const overlaySource = `
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define REAL(name) ((int (*)())dlsym(RTLD_NEXT, #name))
int cuModuleLoadData(void *module, char *image) {
  char *is_memory = strstr(image, "burn_memory"), *changed = image;
  char *place = strstr(image, is_memory ? "shr.u64 %index" : "sub.u32 %left");
  const char *flip = is_memory ? "xor.b64 %read0, %read0, 4" :
    strstr(image, ".b64 %a<") ? "xor.b64 %d0, %d0, 0x8000000000000" : "xor.b32 %d0, %d0, 0x400000";
  if (place && getenv("BURN_FLIPS")) asprintf(&changed,
    "%.*s{ .reg .pred %%flips; .reg .u32 %%id; mov.u32 %%id, %%smid; setp.eq.u32 %%flips, %%id, ${faulty};"
    "mov.u32 %%id, %%tid.x; setp.eq.and.u32 %%flips, %%id, 77, %%flips; %s @%%flips %s; }\\n%s",
    (int)(place - image), image, is_memory ? "" : "setp.eq.and.u32 %flips, %left, 100, %flips;", flip, place);
  return REAL(cuModuleLoadData)(module, changed);
}
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  const char *capability = getenv("BURN_AS");
  if (!capability || (attribute != 75 && attribute != 76)) return REAL(cuDeviceGetAttribute)(value, attribute, device);
  return *value = capability[attribute == 75 ? 0 : 2] - '0', 0;
}
int cuLaunchKernel(void *kernel, int x, int y, int z, int threads, int rows, int layers, int shared, void *stream, void *values, void *extra) {
  if (threads == 256 && getenv("BURN_DROPS")) return 0;
  return REAL(cuLaunchKernel)(kernel, x, y, z, threads, rows, layers, shared, stream, values, extra);
}`;

const withOverlay = (t) =>
  `--libcuda ${buildOverlay(join(temporaryFolder(t), 'libcuda.so.1.test'), overlaySource, '-ldl', realDriver())}`;

const ran = ({ json }) => json.results.filter(({ status }) => status !== 'unsupported');

describe('burn', () => {
  test('passes, at the power cap in a 16-bit type, and tests nearly all the memory', (t) => {
    const answer = inspect('burn -d 0 --seconds 12');
    const { results, devices } = answer.json;
    t.diagnostic(describeResults(results));
    assert.deepEqual([answer.code, answer.ids, results.filter(({ status }) => status !== 'pass')], [0, [], []]);
    const [gpu] = smi(['power.limit', 'memory.total']);
    const most = Math.max(...results.map(({ powerDrawWatts }) => powerDrawWatts));
    assert.ok(most > 0.95 * gpu['power.limit'], `${most} W`);
    assert.ok(results.at(-1).testedBytes > 0.95 * gpu['memory.total'] * 2 ** 20);
    assertFields(devices[0], { newXids: [], newEccErrors: { corrected: 0, uncorrected: 0 } });
  });

  // The driver compiles the instructions of older GPUs for this one, so their layouts are tried too.
  test('places one wrong bit in each kernel, and finds no other', (t) => {
    const overlay = withOverlay(t);
    const older = { '8.9': 'fp64,tf32,fp16,bf16,fp8,int8', '8.0': 'fp64', '7.5': 'fp16,int8', '7.0': 'fp16' };
    const answers = [
      inspect(`burn -d 0 --seconds 0.1 ${overlay}`, { BURN_FLIPS: '1' }),
      ...Object.entries(older).map(([BURN_AS, only]) =>
        inspect(`burn -d 0 --seconds 0.1 --only ${only} ${overlay}`, { BURN_FLIPS: '1', BURN_AS }),
      ),
    ];
    const results = answers.flatMap(ran);
    t.diagnostic(describeResults(results));
    assert.deepEqual(
      results.map(({ status, faultyMultiprocessors }) => [status, faultyMultiprocessors]),
      Array(18).fill(['fail', [faulty]]),
    );
    for (const { code, ids } of answers) assert.deepEqual([code, ids[0]], [1, 'burn-wrong-result']);
  });

  test('never passes a driver that runs nothing', (t) => {
    const answer = inspect(`burn -d 0 --seconds 1 --only bf16,memory ${withOverlay(t)}`, { BURN_DROPS: '1' });
    assert.deepEqual([answer.code, answer.ids], [1, ['burn-load-failed']]);
    for (const { detail } of answer.json.results) assert.match(detail, /the kernel did not run/);
  });

  test('stops at once on Ctrl-C, with what it has', async () => {
    const child = spawn(process.execPath, [cliPath, 'burn', '-d', '0', '--json']);
    const [output, ending] = [text(child.stdout), once(child, 'exit')];
    await sleep(3000);
    const stoppedAt = performance.now();
    child.kill('SIGINT');
    const [code] = await ending;
    assert.ok(performance.now() - stoppedAt < 2000);
    const { interrupted, results } = JSON.parse(await output);
    assert.deepEqual([code, interrupted, results[0].errorCount], [1, true, 0]);
    assert.ok(results[0].teraopsPerSecond > 1);
  });

  test('leaves a GPU alone that another program uses', async (t) => {
    await holdMemory(t, '2**20');
    const { code, json } = inspect('burn -d 0');
    assert.deepEqual(
      [code, json.status, [...new Set(json.results.map(({ status }) => status))]],
      [1, 'unknown', ['skipped']],
    );
  });
});
