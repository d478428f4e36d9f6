import { unavailable } from '../../../src/snapshot/reading';
import { hung, killed, logOf, returned, section, stoppedAt, tested, torchrun } from '../../workloads/nccl/snapshots';

const refused = await logOf('socket.cc:1 NCCL WARN Connect to 192.0.2.1<40123> failed : Connection refused');

/** Rank 1 fails with this warning, and rank 0 then cannot reach it. Beside a job that finished, it means nothing. */
async function logged(id, warning, says) {
  const log = await logOf(warning);
  const change = (rank) => ({ log: rank === 1 ? log : refused });
  return {
    id,
    fires: () => stoppedAt('init', [returned(6), returned(2)], { change }),
    lookAlike: () => tested({ change }),
    says,
  };
}

const retrying = await logOf(
  'NCCL INFO socketPollConnect: connect to 192.0.2.1<1> returned No route to host, retrying (1/34)',
);
const absent = unavailable('library-missing', 'libnccl.so.2: cannot open shared object file: No such file');
const damaged = unavailable('library-missing', '/usr/lib/libnccl.so.2: invalid ELF header');
const cutShort = unavailable('timed-out', 'ncclCommInitRank was cut short after 0.1 s');
const onTwoNodes = (more) => (rank) => ({ place: { node: rank }, ...more });
const overSockets = { setup: { infinibandPorts: 8 }, log: { network: 'Socket', routes: ['NET'] } };
const onOneGpu = () => ({ place: { gpu: 0 }, ...overSockets });

export const cases = [
  ...(await Promise.all([
    logged(
      'nccl-shm-exhausted',
      'shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-a to 96 bytes',
      '--shm-size',
    ),
    logged(
      'nccl-no-interface',
      'bootstrap.cc:114 NCCL WARN Bootstrap : no socket interface found',
      'NCCL_SOCKET_IFNAME',
    ),
    logged(
      'nccl-cannot-connect',
      'socket.cc:582 NCCL WARN socketPollConnect: connect to 192.0.2.1<1> returned No route to host, exceeded error retry count after 35 attempts',
      'firewall',
    ),
    logged('nccl-cannot-register-memory', 'ibvwrap.cc:1 NCCL WARN Call to ibv_create_qp failed', 'ulimit -l'),
    logged(
      'nccl-gid-index-wrong',
      'ibvwrap.cc:307 NCCL WARN Call to ibv_modify_qp failed with 22 Invalid argument, on dev mlx5_0:1',
      'NCCL_IB_GID_INDEX',
    ),
    logged('nccl-nvls-failed', "transport/nvls.cc:244 NCCL WARN Cuda failure 1 'invalid argument'", 'Fabric Manager'),
    logged(
      'nccl-duplicate-gpu',
      'init.cc:1 NCCL WARN Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 60',
      'on rank 1',
    ),
    logged(
      'nccl-stage-failed',
      'init.cc:1 NCCL WARN Mismatched NCCL version detected : rank 0 version 22105',
      'different releases',
    ),
  ])),
  {
    id: 'nccl-stage-failed',
    fires: () => stoppedAt('init', [returned(6), returned(3)], { change: (rank) => ({ log: rank ? {} : refused }) }),
    lookAlike: () => stoppedAt('buffers', [unavailable('busy', 'there is no room for buffers')]),
    says: 'failed on rank 1',
  },
  {
    id: 'nccl-rank-died',
    fires: () => stoppedAt('init', [returned(6), killed], { change: (rank) => ({ log: rank ? {} : refused }) }),
    lookAlike: () => stoppedAt('init', [returned(6), hung]),
    says: 'lost rank 1',
  },
  {
    id: 'nccl-rank-absent',
    fires: () => stoppedAt('meeting', [undefined, unavailable('not-found', 'did not arrive')], { launcher: torchrun }),
    lookAlike: () => stoppedAt('meeting', [undefined, unavailable('busy', 'it is full')], { launcher: torchrun }),
    says: '2 ranks meet at node:29501',
  },
  {
    id: 'nccl-library-missing',
    fires: () => stoppedAt('library', [absent, absent]),
    lookAlike: () => stoppedAt('library', [absent, absent], { isRequired: false }),
    says: 'is not found, on ranks 0-1',
  },
  {
    id: 'nccl-library-missing',
    fires: () => stoppedAt('library', [damaged, damaged], { isRequired: false }),
    lookAlike: () => tested(),
    says: 'does not load',
  },
  {
    id: 'nccl-hangs',
    fires: () => stoppedAt('all-reduce', [hung, hung]),
    lookAlike: () => stoppedAt('all-reduce', [hung, killed]),
    says: 'likely through ACS or the IOMMU',
  },
  {
    id: 'nccl-hangs',
    fires: () => stoppedAt('all-reduce', [hung, hung], { change: onTwoNodes() }),
    lookAlike: () => tested(),
    says: /firewall|NCCL_SOCKET_IFNAME/,
  },
  {
    id: 'nccl-hangs',
    fires: () => stoppedAt('init', [hung, cutShort], { change: onTwoNodes() }),
    lookAlike: () => stoppedAt('init', [cutShort, cutShort]),
    says: /a wrong interface or a firewall[\s\S]*Ranks 0-1: NCCL chose the interface eth0/,
  },
  {
    id: 'nccl-hangs',
    fires: () => stoppedAt('all-reduce', [hung, hung], { change: onOneGpu }),
    lookAlike: () => tested(),
    says: 'did not finish in time',
  },
  {
    id: 'nccl-hangs',
    fires: () => stoppedAt('all-reduce', [hung, hung], { change: () => ({ log: retrying }) }),
    lookAlike: () => tested({ change: () => ({ log: retrying }) }),
    says: /a wrong interface or a firewall[\s\S]*No route to host/,
  },
  {
    id: 'nccl-wrong-data',
    fires: () => tested({ runs: section().runs.map((run) => ({ ...run, wrong: [{ rank: 1, firstByte: 8 }] })) }),
    lookAlike: () => tested(),
    says: 'wrong data to rank 1',
  },
  {
    id: 'nccl-socket-fallback',
    fires: () => tested({ change: onTwoNodes(overSockets) }),
    lookAlike: () => tested({ change: onOneGpu }),
    says: 'NCCL uses sockets between nodes',
  },
  {
    id: 'nccl-socket-fallback',
    fires: () => tested({ change: () => overSockets }),
    lookAlike: () => tested({ change: onTwoNodes({ log: overSockets.log }) }),
    says: 'NCCL would use sockets',
  },
  {
    id: 'nccl-bandwidth-low',
    fires: () => tested({ rate: 399, leastGigabytesPerSecond: 400 }),
    lookAlike: () => tested({ rate: 400, leastGigabytesPerSecond: 400 }),
    says: 'reaches 399 GB/s, below the 400',
  },
  {
    id: 'nccl-bandwidth-low',
    fires: () => tested({ rate: 40, leastGigabytesPerSecond: 400 }),
    lookAlike: () => tested({ rate: 40, leastGigabytesPerSecond: 400, cutToBytes: 2 ** 21 }),
    says: 'reaches 40 GB/s',
  },
  {
    id: 'nccl-ranks-share-gpu',
    fires: () => tested({ launcher: torchrun, change: onOneGpu }),
    lookAlike: () => tested({ change: onOneGpu }),
    says: '2 ranks on 1 GPU',
  },
];
