import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { h100, wsl } from '../../fake/machines';
import { buildOverlay, returning } from '../../fake/overlay';
import { onMachine, scratchFolder } from '../../support/on-machine';
import { driverOf } from './support';

function resultOf(profile, family, option, source) {
  const machine = onMachine(profile);
  const library = buildOverlay(join(scratchFolder(), 'overlay.so'), source, driverOf(machine));
  const [{ status, detail }] = machine.json(`selftest --only ${family} ${option} ${library}`).json.results;
  return `${status}: ${detail}`;
}

const oldRuntime = readFileSync('test/workloads/selftest/runtime.c', 'utf8');

it.each([
  ['an old libcudart', h100(), '', /^pass: memory and a stream .*; capture is left out.*; pools are left out/],
  [
    'status 36 after an old driver has left capture out',
    { ...h100(), cudaVersion: '11.2' },
    '#define NEWER\n',
    /^unsupported: .* needs a newer driver: cudaMallocAsync returned 36/,
  ],
])('runtime allows for %s', (_, profile, definitions, expected) => {
  expect(resultOf(profile, 'runtime', '--libcudart', definitions + oldRuntime)).toMatch(expected);
});

function claiming(profile, IPC_EVENT_SUPPORTED) {
  profile.gpus[0].attributes = { ...profile.gpus[0].attributes, IPC_EVENT_SUPPORTED };
  return profile;
}

it.each([
  [claiming(h100(), 0), /^unsupported: the driver does not claim IPC .*cuIpcOpenMemHandle_v2 returned 400/],
  [claiming(wsl(), 1), /^unsupported: WSL .*cuIpc/],
  [claiming(h100(), 1), /^fail: cuIpcGetEventHandle returned 400/],
])('ipc fails only where it is promised (%#)', (profile, expected) => {
  const source = returning(0, ['cuIpcGetMemHandle']) + returning(400, ['cuIpcOpenMemHandle_v2', 'cuIpcGetEventHandle']);
  expect(resultOf(profile, 'ipc', '--libcuda', source)).toMatch(expected);
});

it.for([
  ['cannot be spawned', 'setrlimit(RLIMIT_NOFILE, &(struct rlimit){12, 12})', /EMFILE/],
  ['ends before it reaches the driver', 'setenv("NODE_OPTIONS", "--no-such-option", 1)', /exit code 9/],
])('a second process that %s is no fault of ipc', { tags: ['fresh'] }, ([, hindrance, reason]) => {
  const source = `#include <stdlib.h>
#include <sys/resource.h>
int cuIpcGetMemHandle(void) { return ${hindrance}; }
${returning(0, ['cuIpcGetEventHandle'])}`;
  const result = resultOf(h100(), 'ipc', '--libcuda', source);
  expect(result).toMatch(/^skipped: a second process could not be started/);
  expect(result).toMatch(reason);
});
