import { activity, GiB, h100, h100x8 } from '../../fake/machines';

export const trainer = { pid: 4242, uid: 1000, command: 'python train.py --token secret', usedBytes: 60 * GiB };

export const tensorWork = activity({ kernel: 100, sm: 98, occupancy: 14, tensor: 91, fp32: 2, dram: 31 });

/** One H100 with these figures and processes. */
export function working(figures = tensorWork, processes = [trainer], changes = {}) {
  const machine = h100();
  Object.assign(machine.gpus[0], { activity: figures, processes, ...changes });
  return machine;
}

/** Eight H100s in one Slurm job, with the widest figures that such a node shows. `changes` go by index. */
export function busyNode(changes = {}) {
  const machine = h100x8();
  const cgroup = '/system.slice/slurmstepd.scope/job_1234567/step_0/user/task_0';
  machine.gpus.forEach((gpu, index) => {
    Object.assign(gpu, {
      activity: { ...tensorWork, pcieReceive: 20_000, nvlinkTransmit: 200_000, nvlinkReceive: 200_000 },
      processes: [{ ...trainer, pid: 4_000_000 + index, cgroup }],
      memory: { ...gpu.memory, usedBytes: 61 * GiB },
      powerDrawMilliwatts: 698_000,
      throttleMask: 0x4,
      ...changes[index],
    });
  });
  return machine;
}
