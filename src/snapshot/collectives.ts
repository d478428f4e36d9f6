export const collectives = ['all-reduce', 'all-gather', 'send-receive'] as const;

export type Collective = (typeof collectives)[number];

/** The ranks of `nccl` go through these together, in this order. */
export const ncclStages = ['meeting', 'library', 'context', 'buffers', 'bootstrap', 'init', ...collectives] as const;

export type NcclStage = (typeof ncclStages)[number];

export const ncclRoutes = ['NVLS', 'P2P', 'SHM', 'NET', 'NET/GDRDMA', 'COLLNET'] as const;

export const launcherNames = ['torchrun', 'mpirun', 'Slurm'] as const;

export const maxRanks = 1024;
