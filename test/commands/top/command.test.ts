import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { activity, h100, MiB, mig, noGpu, noPermission } from '../../fake/machines';
import { runCli, runJson } from '../../support/cli';
import { hasRealDriver, isRunning, longestLine, onMachine, scratchFolder } from '../../support/on-machine';
import { requireValid } from '../../support/schemas';
import { busyNode, tensorWork, trainer, working } from './machines';
import { follow, waitFor } from './support';

const once = 'top --once --interval 0.01';

describe('one frame', () => {
  it('has each counter under its own name and unit, and takes no context', () => {
    const figures = { kernel: 99, sm: 98, occupancy: 14, tensor: 91, dram: 31, fp64: 1, fp32: 2, fp16: 3 };
    const links = { pcieTransmit: 4, pcieReceive: 5, nvlinkTransmit: 6, nvlinkReceive: 7 };
    const machine = onMachine(
      working({ ...figures, ...links }, [{ ...trainer, cgroup: '/slurm/uid_1000/job_77/step_0' }]),
    );
    const { json, stdout, code } = machine.json(once);
    requireValid(json);
    expect([code, stdout.split('\n').length]).toEqual([0, 2]);
    expect(json.devices[0].activity).toEqual({
      seconds: expect.any(Number),
      ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [`${name}Percent`, value])),
      ...Object.fromEntries(Object.entries(links).map(([name, value]) => [`${name}BytesPerSecond`, value * MiB])),
    });
    expect(json.devices[0]).toMatchObject({ stale: false, xidCount: null, notes: [{ id: 'tensor-bound' }] });
    expect(json.processes).toMatchObject([{ pid: 4242, user: 'alice', slurmJob: '77', container: null }]);
    expect(machine.calls().filter(({ call }) => /^cu(Init|Ctx|DevicePrimary)/.test(call))).toEqual([]);
  });

  it('gives null for a counter that is refused or is no number, and then names no kind of work', () => {
    const { dram: _, ...figures } = { ...tensorWork, fp32: -1 };
    const { json } = onMachine(working(figures)).json(once);
    expect(json.devices[0]).toMatchObject({
      activity: { smPercent: 98, dramPercent: null, fp32Percent: null },
      notes: [],
    });
  });

  it('fits eight GPUs in 80 columns, also when one lacks counters', () => {
    const { stdout } = onMachine(busyNode({ 5: { activity: noPermission } })).run(once);
    expect(stdout).toMatch(/^ +7 +█+ +3 +98 +91 +2 +31 +21 +419 +61\.0\/80 +698 +35 +1980 +power$/m);
    expect(stdout).toMatch(/GPU 5: Util is only [^:]*NVML_ERROR_NO_PERMISSION/);
    expect(stdout).toMatch(/^ +7 +4000007 +alice +61440 +job 1234567 +python train.py/m);
    expect(longestLine(stdout)).toBeLessThanOrEqual(80);
  });

  it('says which figure it shows without counters', () => {
    const { stdout } = onMachine(h100()).run(once);
    expect(stdout).toContain('Util is only the % of time with any kernel running (no GPM counters)');
    expect(stdout).not.toContain('Tensor');
  });

  it('measures each GPU instance under MIG, or says that there is no figure', () => {
    const profile = mig();
    expect(onMachine(profile).run(once).stdout).toContain('no activity figure under MIG');
    profile.gpus[0].activity = activity();
    for (const each of profile.gpus[0].migInstances) each.activity = activity({ sm: each.gpuInstanceId });
    const { json } = onMachine(profile).json(once);
    requireValid(json);
    expect(json.devices[0].migInstances.map((each) => each.activity.smPercent)).toEqual([2, 2, 3, 9, 10]);
    expect(json.processes.map(({ pid }) => pid)).toEqual([12_249, 12_250, 12_267]);
  });

  it('is saved by report, without the container or the job, and replayed', () => {
    const file = join(scratchFolder(), 'machine.json');
    const cgroup = `/slurm/uid_1000/job_987654/docker-${'ab12'.repeat(16)}.scope`;
    onMachine(working(tensorWork, [{ ...trainer, cgroup }])).run(['report', '--passive', '-o', file]);
    expect(readFileSync(file, 'utf8')).not.toMatch(/987654|ab12/);
    expect(runJson(['top', '--from', file], {}).json.devices[0].activity.tensorPercent).toBe(91);
    expect(runCli(['top', '--from', file, '-o', file], {})).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('reads it'),
    });
  });

  it('of the demo fits the schema', () => {
    const { json, code } = runJson(['top', '--demo'], {});
    requireValid(json);
    expect([code, json.source.kind, json.devices[0].stale]).toEqual([0, 'demo', false]);
  });

  it('is no yes where NVML is missing', () => {
    expect(onMachine(h100(), { nvml: false }).json(once)).toMatchObject({
      code: 1,
      json: { devices: [{ activity: null }] },
    });
  });

  it.skipIf(hasRealDriver)('is all that a machine without a GPU gets', () => {
    expect(onMachine(noGpu()).json('top')).toMatchObject({ code: 0, json: { status: 'no-gpu', devices: [] } });
  });
});

describe('a live view', () => {
  it('follows work and Xids through one probe, with few calls a sample', async () => {
    const machine = onMachine(working(tensorWork, [trainer], { xidEvents: [31] }));
    const { until, frames, child, ended } = follow(machine);
    await until(({ devices }) => devices[0].notes[0]?.id === 'tensor-bound');
    machine.update(working(activity({ kernel: 100, sm: 99, dram: 90 }), [trainer], { xidEvents: [31, 48, 9999] }));
    await until(({ devices }) => devices[0].notes[0]?.id === 'memory-bound' && devices[0].xidCount === 2);
    child.kill('SIGINT');
    expect(await ended).toEqual({ code: 1, signal: null });

    frames().forEach(requireValid);
    expect(frames().flatMap(({ events }) => events)).toMatchObject([
      { code: 48, culprit: 'hardware', deviceUuid: h100().gpus[0].uuid },
      { code: 9999, meaning: null },
    ]);
    expect(frames().at(-1).devices[0].power.limitWatts).toBe(700);
    const calls = machine.calls().map(({ call }) => call);
    expect(calls.filter((call) => /nvmlInit|SampleAlloc/.test(call))).toHaveLength(3);
    expect(calls.join(' ').split('nvmlDeviceGetCount_v2')[2].split(' ').length).toBeLessThan(20);
    await waitFor(() => expect(machine.probePids().filter(isRunning)).toEqual([]));
  });

  it('keeps to the GPU that --device named, marks it when it is lost, and takes it back', async () => {
    const machine = onMachine(busyNode());
    const { uuid } = busyNode().gpus[3];
    const { until } = follow(machine, '-d 3');
    const { time } = await until(({ status }) => status === 'ok');
    machine.update(busyNode({ 3: { lost: true } }));
    await until(({ status }) => status === 'broken');
    const lost = await until(({ findings }) => findings[0]?.evidence.join().includes('all ones'));
    requireValid(lost);
    expect(lost).toMatchObject({
      devices: [{ uuid, stale: true, activity: null, temperatureCelsius: null, power: { limitWatts: null } }],
      processes: [],
      findings: [{ id: 'gpu-off-the-bus', deviceUuids: [uuid] }],
    });
    expect(lost.devices[0].readAt >= time && lost.devices[0].readAt < lost.time).toBe(true);
    machine.update(busyNode());
    expect(await until(({ status }) => status === 'ok')).toMatchObject({ devices: [{ uuid, stale: false }] });
  });

  it.each([
    ['hang', 'driver-hang'],
    ['segfault', 'driver-crash'],
  ])('goes on with the other GPUs after a %s on one, until that is back', { tags: 'slow' }, async (action, id) => {
    const machine = onMachine(busyNode());
    const { until } = follow(machine, '--timeout 3');
    const staleOnes = ({ devices }) => devices.flatMap(({ stale, nvmlIndex }) => (stale ? nvmlIndex : [])).join();
    await until(({ status }) => status === 'ok');
    machine.update(busyNode(), { faults: [{ call: 'nvmlDeviceGetPowerUsage', action, device: 2 }] });
    if (action === 'hang') expect(staleOnes(await until(({ status }) => status === 'unknown'))).toBe('0,1,2,3,4,5,6,7');
    const partly = await until((frame) => staleOnes(frame) === '2');
    expect(partly).toMatchObject({ status: 'broken', findings: [{ id }] });
    expect(partly.devices[7].activity.tensorPercent).toBe(91);
    expect(machine.probePids().filter(isRunning).length).toBeLessThanOrEqual(2);
    machine.update(busyNode(), { faults: [] });
    expect(await until(({ status }) => status === 'ok')).toMatchObject({ findings: [] });
  });

  it('waits for a driver that is not loaded yet', { tags: 'slow' }, async () => {
    const machine = onMachine(working(), { kernelModule: false });
    const { until } = follow(machine, '--timeout 3');
    await until(({ status }) => status === 'broken');
    machine.update(working(), { kernelModule: true });
    expect(await until(({ status }) => status === 'ok')).toMatchObject({ findings: [], devices: [{ stale: false }] });
  });

  it('in a pipe prints plain lines, and ends with its reader', async () => {
    const { child, output, ended } = onMachine(working()).start('top --interval 0.02');
    await waitFor(() => expect(output.stdout.match(/^GPU +History/gm)?.length).toBeGreaterThan(2));
    child.stdout.destroy();
    expect(await ended).toEqual({ code: 0, signal: null });
    expect(output.stdout + output.stderr).not.toContain('\x1b');
  });
});
