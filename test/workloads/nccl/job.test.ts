import { describe, expect, it } from 'vitest';
import { findLaunch, parseAddress } from '../../../src/workloads/nccl/job/launcher';
import { summarizeLog } from '../../../src/workloads/nccl/job/log';
import { repeatsFor, sizesFor } from '../../../src/workloads/nccl/job/sizes';

const MiB = 2 ** 20;

describe("a launcher's variables", () => {
  const batch = { SLURM_JOB_ID: '7', SLURM_PROCID: '0', SLURM_LOCALID: '0', SLURM_NTASKS: '16' };
  const srun = {
    ...batch,
    SLURM_PROCID: '9',
    SLURM_LOCALID: '1',
    SLURM_STEP_NUM_TASKS: '16',
    SLURM_STEP_NUM_NODES: '2',
    SLURM_STEP_NODELIST: 'rack[1-2]-gpu[03,07-09],login',
  };
  const mpirun = { OMPI_COMM_WORLD_RANK: '3', OMPI_COMM_WORLD_SIZE: '4', OMPI_COMM_WORLD_LOCAL_RANK: '1' };
  const torchrun = { RANK: '2', WORLD_SIZE: '4', LOCAL_RANK: '0', MASTER_ADDR: 'head', MASTER_PORT: '29500' };

  it.each([
    [srun, { name: 'Slurm', rank: 9, rankCount: 16, localRank: 1, rendezvous: { host: 'rack1-gpu03' } }],
    [
      { ...srun, ...torchrun },
      { name: 'torchrun', rank: 2, rendezvous: { host: 'head', port: 29501 } },
    ],
    [{ ...torchrun, LOCAL_WORLD_SIZE: '4' }, { rendezvous: { host: '127.0.0.1' } }],
    [
      { ...srun, ...mpirun, MASTER_ADDR: 'head' },
      { name: 'mpirun', rank: 3, rendezvous: { host: 'head' } },
    ],
    [
      { PMI_RANK: '1', PMI_SIZE: '2', MPI_LOCALRANKID: '1', MPI_LOCALNRANKS: '2' },
      { name: 'mpirun', rank: 1 },
    ],
  ])('give the rank and the rendezvous: %#', (env, launch) => {
    expect(findLaunch(env)).toMatchObject(launch);
  });

  it('make no job of a batch script, or of a single task', () => {
    expect([batch, { ...batch, SLURM_STEP_NUM_TASKS: '1' }].map((env) => findLaunch(env))).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('leave it to the kernel to tell the nodes of mpirun apart, which may share a name', () => {
    expect(findLaunch({ ...mpirun, MASTER_ADDR: 'head' }).nodeId).toMatch(/^[\da-f-]{36}net:/);
  });

  it('give two jobs on one node two ports', () => {
    expect(findLaunch(srun).rendezvous.port).not.toBe(findLaunch({ ...srun, SLURM_JOB_ID: '8' }).rendezvous.port);
  });

  it('are refused where they make no sense, or do not say where rank 0 is', () => {
    expect(() => findLaunch({ ...torchrun, RANK: '4' })).toThrow('RANK is not below WORLD_SIZE');
    expect(() => findLaunch({ ...torchrun, LOCAL_RANK: '-1' })).toThrow('LOCAL_RANK is not a number');
    expect(() => findLaunch({ ...torchrun, LOCAL_RANK: undefined })).toThrow('or give --local');
    expect(() => findLaunch(mpirun)).toThrow('give --rendezvous');
    expect(findLaunch(mpirun, parseAddress('[::1]:4000')).rendezvous).toEqual({ host: '::1', port: 4000 });
  });
});

it('sizes fit the memory and divide among the ranks', () => {
  expect(sizesFor(1024 * MiB, 80e9, 8)).toEqual([MiB, 32 * MiB, 1024 * MiB]);
  expect(sizesFor(1024 * MiB, 300 * MiB, 8)).toEqual([MiB, 32 * MiB, 64 * MiB]);
  expect(sizesFor(1e9, 80e9, 3).map((bytes) => bytes % 48)).toEqual([0, 0, 0]);
});

it('a slow link is spared the size that would look like a hang', () => {
  const repeatsAt = (seconds) => repeatsFor(1024 * MiB, { bytes: 32 * MiB, seconds });
  expect([0.0002, 0.03, 0.3].map(repeatsAt)).toEqual([20, 1, 0]);
});

it('a log gives the routes, and no cause from a warning that NCCL got past', async () => {
  const log = [
    'NCCL INFO Bootstrap: Using ib0:192.0.2.1<0>',
    'misc/ibvwrap.cc:1 NCCL WARN Call to ibv_open_device failed',
    'NCCL INFO Using network AWS Libfabric',
    'NCCL INFO NVLS multicast support is available on dev 0 (NVLS_NCHANNELS 16)',
    'NCCL INFO Channel 00 : 0[0] -> 1[1] via SHM/direct/direct',
    'NCCL INFO Channel 00/0 : 0[0] -> 8[0] [send] via NET/AWS Libfabric/0/GDRDMA',
  ].map((line) => `node:1:1 [0] ${line}\n`);
  expect(await summarizeLog(log.join(''), log.slice(3).join(''))).toEqual({
    network: 'AWS Libfabric',
    interface: 'ib0',
    routes: ['SHM', 'NET/GDRDMA'],
    warnings: ['Call to ibv_open_device failed'],
    isRetrying: false,
    clue: null,
  });
});
