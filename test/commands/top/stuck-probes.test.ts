import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { isRunning, onMachine } from '../../support/on-machine';
import { busyNode } from './machines';
import { follow } from './support';

/** A process that is stuck in the kernel module outlives SIGKILL. Here the CLI's signal is never sent. */
const withoutKill = `--import=data:text/javascript,process.kill=()=>true`;

it('starts no probe beside three that are stuck, and recovers when they end', { tags: 'slow' }, async () => {
  const machine = onMachine(busyNode());
  const nvmlProbes = () => machine.calls().flatMap(({ call, pid }) => (call === 'nvmlInit_v2' ? pid : []));
  const release = () => {
    for (const pid of nvmlProbes().filter(isRunning)) process.kill(pid, 'SIGKILL');
  };
  onTestFinished(release);
  const start = (command) => machine.start(command, { NODE_OPTIONS: withoutKill });
  const { until, frames } = follow({ start }, '--timeout 2');
  await until(({ status }) => status === 'ok');
  machine.update(busyNode(), { faults: [{ call: 'nvmlDeviceGetPowerUsage', action: 'hang' }] });
  await until(() => nvmlProbes().length === 3);
  await sleep(5000);
  expect(nvmlProbes()).toHaveLength(3);
  const last = frames().at(-1);
  expect([last.status, Date.now() - Date.parse(last.time) < 2000]).toEqual(['broken', true]);
  expect(last.devices.filter(({ stale }) => stale)).toHaveLength(8);

  machine.update(busyNode(), { faults: [] });
  release();
  await until(({ status, time }) => status === 'ok' && time > last.time);
});
