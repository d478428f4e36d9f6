import { expect, it } from 'vitest';
import { diagnose } from '../../src/diagnose/engine';
import { topics } from '../../src/diagnose/rule';
import { orUpgradeDriver } from '../../src/diagnose/rules/frameworks/support/gpus-and-driver';
import { pythonStep } from '../../src/inspection/steps';
import { machineOf } from '../../src/machine';
import { notCollected, unavailable } from '../../src/snapshot/reading';
import { torch, withDriverFor, withFrameworks } from './cases/frameworks/environments';
import {
  loadedModule,
  logged,
  moduleNotLoaded,
  otherAddress,
  remappedRows,
  secondOnBus,
  server,
  withHost,
  withKernel,
  withNvml,
  withSections,
  xid,
} from './cases/kernel/changes';
import { cuInitReturns, launchStopsAt, withEnvironment, withoutLibcuda } from './cases/machines';
import { loaderSays } from './cases/platform/changes';

const rootsOn = (snapshot, asked = topics) =>
  diagnose(machineOf(snapshot), asked)
    .filter(({ id, severity, causedBy }) => !causedBy && (severity !== 'info' || id === 'no-gpu'))
    .map(({ id, severity }) => `${severity} ${id}`);

it.each([3, 100, 999])('a grave fault is the one cause of status %i, in a listing too', (status) => {
  for (const fault of [xid(79), xid(119), remappedRows({ failed: true })]) {
    const snapshot = server(cuInitReturns(status), withKernel({ suspendCount: 2 }), fault);
    expect(rootsOn(snapshot)).toEqual(['error gpu-fault-stops-cuda']);
    expect(rootsOn(snapshot, ['driver'])).toEqual(['error gpu-fault-stops-cuda']);
  }
});

it.each([100, 999])('an Xid that the driver has withdrawn is not the cause of status %i', (status) => {
  const withdrawn = [xid(119, { ageSeconds: 72_000 }), xid(154, { ageSeconds: 71_000, recoveryAction: 'none' })];
  expect(rootsOn(server(cuInitReturns(status), ...withdrawn), ['driver'])).toEqual(['error cuda-init-failed']);
});

it.each([46, 109, 110, 136, 151, 155, 156, 158])('Xid %i asks for a reset, and is the cause for an hour', (code) => {
  const after = (ageSeconds) => rootsOn(server(cuInitReturns(999), xid(code, { ageSeconds })), ['driver']);
  expect([after(60), after(4000)]).toEqual([['error gpu-fault-stops-cuda'], ['error cuda-init-failed']]);
});

it("NVML's word that no recovery is needed leaves only a fresh, fatal Xid as the cause", () => {
  const recovered = [cuInitReturns(999), withKernel({ suspendCount: 2 }), withNvml({ recoveryAction: 'none' })];
  const causeAfter = (event) => rootsOn(server(...recovered, event), ['driver']);
  expect([xid(109), xid(119, { ageSeconds: 72_000 }), xid(119)].map(causeAfter)).toEqual([
    ['error uvm-broken-after-suspend'],
    ['error uvm-broken-after-suspend'],
    ['error gpu-fault-stops-cuda'],
  ]);
});

it.each([79, 119])('Xid %i of last month, before a reload, is not why a GPU did not start', (code) => {
  const ageSeconds = 30 * 86_400;
  const now = [
    cuInitReturns(100),
    (snapshot) => snapshot.nvml.devices.pop(),
    logged('adapter-failed', { ageSeconds: 5 }),
  ];
  const old = [
    xid(code, { ageSeconds, isBeforeReload: true }),
    logged('fallen-off-bus', { ageSeconds: ageSeconds - 1 }),
  ];
  expect(rootsOn(server(...now, ...old), ['driver'])).toEqual(['error gpu-did-not-start']);
});

it('an Xid from before a reload is not why a kernel fails', () => {
  const snapshot = server(launchStopsAt('kernel', 999), xid(119, { isBeforeReload: true }));
  expect(rootsOn(snapshot)).toEqual(['error kernel-launch-failed', 'warning xid-errors']);
});

// As a real H200 answered after Xid 119.
it('a GPU that awaits a reset is the one cause where CUDA finds no device', () => {
  const afterTimeout = [cuInitReturns(100), withNvml({ recoveryAction: 'gpu-reset' })];
  for (const asked of [topics, ['driver']]) {
    expect(rootsOn(server(...afterTimeout, xid(119), xid(43)), asked)).toEqual(['error gpu-fault-stops-cuda']);
    expect(rootsOn(server(...afterTimeout), asked)).toEqual(['error gpu-needs-recovery']);
    const chosen = server(...afterTimeout, withEnvironment({ CUDA_VISIBLE_DEVICES: '0' }));
    expect(rootsOn(chosen, asked)).toEqual(['error gpu-needs-recovery']);
  }
});

it('a fault of one GPU does not account for CUDA finding none of two', () => {
  const withSoundGpu = ({ nvml }) =>
    nvml.devices.push({ ...nvml.devices[0], index: 1, uuid: 'GPU-2', pciBusId: otherAddress, recoveryAction: 'none' });
  const snapshot = server(cuInitReturns(100), withNvml({ recoveryAction: 'gpu-reset' }), xid(119), withSoundGpu);
  expect(rootsOn(snapshot)).toContain('error cuda-init-failed');
});

it('an exclusive GPU with no process and a fatal Xid is broken, not busy', () => {
  const idle = withNvml({ computeMode: 'exclusive-process', processes: [] });
  expect(rootsOn(server(idle, launchStopsAt('context', 46), xid(119)))).toEqual(['error xid-errors']);
});

it('a machine with driver packages and no GPU has no fault', () => {
  expect(rootsOn(server(moduleNotLoaded, withHost({ pciGpus: [] })))).toEqual(['info no-gpu']);
});

it('the driver is called absent only where the loader and the search both found none', () => {
  expect(rootsOn(server(withoutLibcuda))).toEqual(['error no-driver']);
  for (const doubt of [withSections({ libraries: notCollected }), loaderSays('libcuda.so.1: file too short')])
    expect(rootsOn(server(withoutLibcuda, doubt))).toEqual(['error cuda-init-failed']);
});

it('advice to upgrade the driver spares an older GPU that only the bus shows', () => {
  const advice = (deviceId, version, cuda) => {
    const driver = [loadedModule(version), ({ nvml }) => Object.assign(nvml, { driverVersion: version })];
    return orUpgradeDriver(machineOf(server(secondOnBus({ deviceId }), ...driver, withDriverFor(cuda))), '13.0');
  };
  expect(advice('128b', '470.256.02', '11.4')).toEqual([]);
  expect(advice('1b80', '535.216.01', '12.2')[0].text).toMatch('not past the proprietary 580');
  expect(advice('128b', '535.216.01', '12.2')[0].text).toMatch(/or newer$/);
});

it('the Python step passes only where every check was made', () => {
  const statusWith = (fields) => pythonStep({ machine: machineOf(server(withFrameworks(torch(fields)))) }).status;
  expect(statusWith({})).toBe('pass');
  for (const key of ['cuda', 'libraries', 'gpuCode'])
    expect(statusWith({ [key]: unavailable('no-permission', 'no permission') })).toBe('skipped');
});
