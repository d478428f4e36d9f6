import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { type launcherNames, maxRanks } from '../../../snapshot/collectives';
import { InputError } from '../../../snapshot/input-error';

export interface Address {
  host: string;
  port: number;
}

/** This process's part in a job that a launcher started. */
export interface Launch {
  name: (typeof launcherNames)[number];
  rank: number;
  rankCount: number;
  localRank: number;
  /** Tells nodes and containers with one host name apart. */
  nodeId: string;
  /** The same on every rank of the job. */
  jobId: string;
  /** Where rank 0 waits for the others. */
  rendezvous: Address;
}

interface LauncherRow {
  name: Launch['name'];
  variables: [rank: string, rankCount: string, localRank: string];
  /** The variable that counts this node's ranks. Slurm counts the nodes instead. */
  localCount?: string;
  node?: string;
  job: string[];
}

/** The innermost launcher comes first: torchrun and mpirun are often started by srun. */
const launchers: LauncherRow[] = [
  {
    name: 'torchrun',
    variables: ['RANK', 'WORLD_SIZE', 'LOCAL_RANK'],
    localCount: 'LOCAL_WORLD_SIZE',
    node: 'GROUP_RANK',
    job: ['TORCHELASTIC_RUN_ID'],
  },
  {
    name: 'mpirun',
    variables: ['OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE', 'OMPI_COMM_WORLD_LOCAL_RANK'],
    localCount: 'OMPI_COMM_WORLD_LOCAL_SIZE',
    job: ['PMIX_NAMESPACE'],
  },
  { name: 'mpirun', variables: ['PMI_RANK', 'PMI_SIZE', 'MPI_LOCALRANKID'], localCount: 'MPI_LOCALNRANKS', job: [] },
  {
    name: 'Slurm',
    // A batch script has SLURM_NTASKS too, though it runs only once. The step's count is set only under srun.
    variables: ['SLURM_PROCID', 'SLURM_STEP_NUM_TASKS', 'SLURM_LOCALID'],
    node: 'SLURM_NODEID',
    job: ['SLURM_JOB_ID', 'SLURM_STEP_ID'],
  },
];

const highestPort = 65_535;

export function parseAddress(text: string): Address {
  const [, bracketed, plain, digits] = /^(?:\[([^\]]+)\]|([^:\s]+)):(\d{1,5})$/.exec(text) ?? [];
  const [host, port] = [bracketed ?? plain, Number(digits)];
  if (!host || port < 1 || port > highestPort) throw new InputError('give a host and a port, such as node1:29501');
  return { host, port };
}

export const describeAddress = ({ host, port }: Address) => `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** `gpu03` of `gpu[03-05,09],login1`. */
const firstOfNodeList = (list: string) => list.replace(/\[(\d+)[^\]]*\]/g, '$1').split(',')[0];

function rendezvousOf(env: NodeJS.ProcessEnv, row: LauncherRow, rankCount: number, jobId: string): Address {
  const isOneNode = row.localCount ? Number(env[row.localCount]) === rankCount : env.SLURM_STEP_NUM_NODES === '1';
  const ofSlurm = row.name === 'Slurm' && firstOfNodeList(env.SLURM_STEP_NODELIST ?? '');
  const host = isOneNode ? '127.0.0.1' : ofSlurm || env.MASTER_ADDR;
  if (!host) throw new InputError(`${row.name} does not say where rank 0 runs; give --rendezvous HOST:PORT`);
  // torchrun listens on MASTER_PORT itself. The job's own port lies below those that Linux gives out.
  const next = Number(env.MASTER_PORT || Number.NaN) + 1;
  const ofJob = 20_000 + (createHash('sha256').update(jobId).digest().readUInt16LE() % 9000);
  return { host, port: Number.isInteger(next) && next > 1 && next <= highestPort ? next : ofJob };
}

/** The same for processes that share a loopback interface, where the launcher numbers no nodes. */
function loopbackId(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + readlinkSync('/proc/self/ns/net');
  } catch {
    return '';
  }
}

/** Undefined outside a launcher's job, and in one of a single process, which then tests its own GPUs. */
export function findLaunch(env: NodeJS.ProcessEnv, rendezvous?: Address): Launch | undefined {
  const row = launchers.find(({ variables }) => variables.every((name) => env[name]));
  if (!row) {
    // A test of this node alone would pass for one of the whole job.
    if (env.RANK && Number(env.WORLD_SIZE) > 1)
      throw new InputError(
        'RANK and WORLD_SIZE are set, but LOCAL_RANK is not; set it to join the job, or give --local',
      );
    return undefined;
  }
  const [rank = 0, rankCount = 0, localRank = 0] = row.variables.map((name) => {
    if (!/^\d{1,9}$/.test(env[name] ?? '')) throw new InputError(`${name} is not a number`);
    return Number(env[name]);
  });
  if (rank >= rankCount) throw new InputError(`${row.variables[0]} is not below ${row.variables[1]}`);
  if (rankCount > maxRanks) throw new InputError(`${rankCount} ranks are more than the limit of ${maxRanks}`);
  if (rankCount === 1) return undefined;
  const jobId = row.job.map((name) => env[name]).join();
  return {
    name: row.name,
    rank,
    rankCount,
    localRank,
    nodeId: (row.node && env[row.node]) ?? loopbackId(),
    jobId,
    rendezvous: rendezvous ?? rendezvousOf(env, row, rankCount, jobId),
  };
}
