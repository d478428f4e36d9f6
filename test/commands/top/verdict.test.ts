import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { installLibcuda } from '../../fake/libraries';
import { onMachine } from '../../support/on-machine';
import { requireValid } from '../../support/schemas';
import { tensorWork, trainer, working } from './machines';
import { follow } from './support';

const once = 'top --once --interval 0.01';
const failing = (action, ...calls) => ({ faults: calls.map((call) => ({ call, action })) });
const figureCalls = ['nvmlGpmSampleGet', 'nvmlDeviceGetUtilizationRates', 'nvmlDeviceGetPowerUsage'];

/** SIGUSR2 moves the CLI's clock on by this many seconds. */
const skipping = (seconds) =>
  `--import=data:text/javascript,${encodeURIComponent(`
    const { uptime } = process;
    let skipped = 0;
    process.on('SIGUSR2', () => (skipped += ${seconds}));
    process.uptime = () => uptime() + skipped;`)}`;

function followWithClock(machine, seconds) {
  const start = (command) => machine.start(command, { NODE_OPTIONS: skipping(seconds) });
  const { until, child } = follow({ start });
  return { until, skip: () => child.kill('SIGUSR2') };
}

function replaceLibcuda({ libDir }, libcuda) {
  for (const name of readdirSync(libDir).filter((each) => each.startsWith('libcuda.'))) rmSync(join(libDir, name));
  installLibcuda(libDir, working(), { libcuda });
}

it('sees a libcuda break within 120 s, and be mended within 90 s', async () => {
  const machine = onMachine(working());
  const { until, skip } = followWithClock(machine, 90);
  await until(({ status }) => status === 'ok');
  replaceLibcuda(machine, 'stub');
  skip();
  const skippedAt = Date.now();
  expect(await until(({ time }) => Date.parse(time) > skippedAt + 200)).toMatchObject({ status: 'ok' });
  skip();
  expect(await until(({ status }) => status === 'broken')).toMatchObject({ findings: [{ id: 'stub-libcuda' }] });
  replaceLibcuda(machine, true);
  skip();
  expect(await until(({ status }) => status === 'ok')).toMatchObject({ findings: [] });
});

it('sees that NVML no longer starts, though its own probe still answers', async () => {
  const machine = onMachine(working());
  const { until, skip } = followWithClock(machine, 120);
  await until(({ status }) => status === 'ok');
  machine.update(working(), failing(18, 'nvmlInit_v2'));
  skip();
  expect(await until(({ findings }) => findings.length > 0)).toMatchObject({
    status: 'broken',
    findings: [{ id: 'kernel-user-version-mismatch' }],
  });
});

it('is no yes while readings fail, and names the calls', () => {
  const { json, code } = onMachine(working(), failing(999, ...figureCalls)).json(once);
  requireValid(json);
  expect([code, json]).toMatchObject([1, { status: 'unknown', findings: [{ id: 'gpu-health-unread' }] }]);
  for (const call of figureCalls) expect(json.findings[0].evidence.join()).toContain(call);
});

it.each([
  ['not supported', 3],
  ['refused', 4],
])('is a yes where readings are %s', (_, status) => {
  expect(onMachine(working(), failing(status, ...figureCalls)).json(once)).toMatchObject({
    code: 0,
    json: { status: 'ok', findings: [] },
  });
});

it('judges each Xid that it hears', async () => {
  const machine = onMachine(working());
  const { until } = follow(machine);
  await until(({ status }) => status === 'ok');
  const after = (...xidEvents) => {
    machine.update(working(tensorWork, [trainer], { xidEvents }));
    return until(({ devices }) => devices[0].xidCount === xidEvents.length);
  };
  const finding = { id: 'xid-errors', deviceUuids: [working().gpus[0].uuid] };
  expect(await after(31, 63)).toMatchObject({ status: 'ok', findings: [] });
  expect(await after(31, 63, 94)).toMatchObject({ status: 'unknown', findings: [{ ...finding, severity: 'warning' }] });
  const fatal = await after(31, 63, 94, 79);
  requireValid(fatal);
  expect(fatal).toMatchObject({ status: 'broken', findings: [{ ...finding, severity: 'error' }] });
});
