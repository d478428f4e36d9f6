import { freeMemory } from '../../meanings/libraries/common';
import { askNccl } from '../../meanings/libraries/nccl';
import * as causes from '../../meanings/libraries/nccl-causes';
import { explained, finding, narrowed, type Row, status } from '../row';

const nvlsFailed = explained('nccl-nvls-failed', causes.nvlsFailed);

/** These statuses say that CUDA refused NCCL's own request. Any other, such as "out of memory", speaks for itself. */
const refusal =
  /^ :? ?(?:\d+ )?'?(?:invalid (?:argument|resource handle)|operation not (?:supported|permitted)|the operation cannot be performed|peer access is not supported|API call is not supported|unknown error)/;

export const unreachable = explained('nccl-cannot-connect', causes.cannotConnect);

export const infinibandFailed = explained('nccl-infiniband-failed', {
  meaning: 'InfiniBand or RoCE did not carry the traffic of NCCL.',
  causes: [
    'The other node died or cannot be reached, or a link went down.',
    'NCCL chose an adapter or a GID that is not on the same network.',
    'ACS or the IOMMU blocks transfers between the adapter and the GPU.',
  ],
  actions: [
    'Check the ports with ibstat, and test the pair of nodes with ib_write_bw.',
    'Name the right adapters in NCCL_IB_HCA. NCCL_IB_DISABLE=1 falls back to TCP, which is slower.',
  ],
});

/** The status of a work completion, by its number in libibverbs. */
const completionNotes: Partial<Record<string, string>> = {
  4: 'Status 4 is a protection error on this node, which points to ACS or the IOMMU.',
  5: 'Status 5 means that the queue was flushed after an earlier error.',
  12: 'Status 12 means that the other side never answered.',
};

export const topologyUnreadable = explained('nccl-topology-unreadable', {
  meaning: 'NCCL could not work out how the GPUs and the network adapters are connected.',
  causes: [
    'The container or the virtual machine shows an incomplete /sys, or the nodes have different adapters.',
    'NCCL_TOPO_FILE describes another machine.',
  ],
  actions: ['Upgrade NCCL, check NCCL_TOPO_FILE, and name the same adapters on every node in NCCL_IB_HCA.'],
});

export const versionsDiffer = explained('nccl-versions-differ', {
  meaning: 'The ranks have loaded different releases of NCCL.',
  causes: ['The nodes have different environments, or LD_LIBRARY_PATH differs between them.'],
  actions: ['Run `cuda-inspect libs` on each node, and give all the same NCCL.'],
});

export const ncclRows: Row[] = [
  // Ranks and versions
  {
    example: 'Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 60',
    anchor: ['Duplicate GPU detected', 'Multiple Ranks are using the same GPU'],
    means: explained('nccl-duplicate-gpu', causes.duplicateGpu),
  },
  {
    example: 'bootstrap.cc:131 NCCL WARN Bootstrap Root : rank 1 of 8 ranks has already checked in',
    anchor: ['ranks has already checked in', 'Bootstrap Root : mismatch in'],
    means: explained('nccl-ranks-misnumbered', {
      meaning: 'Two processes claim the same rank, or they disagree on the number of ranks.',
      causes: ['Two nodes have the same node rank, or both the scheduler and the program start the processes.'],
      actions: ['Print the rank and the world size in each process, and correct the launch command.'],
    }),
  },
  {
    example: 'NCCL WARN Mismatched NCCL version detected : rank 0 version 22105 rank 8 version 22703',
    anchor: 'Mismatched NCCL version detected',
    means: versionsDiffer,
  },
  {
    example: 'NCCL WARN Message truncated : received 1024 bytes instead of 256',
    anchor: ['Message truncated : received', 'collective mismatch error'],
    line: /bytes instead of|NET\/|NCCL/,
    means: explained('nccl-ranks-out-of-step', {
      meaning: 'A rank received a message of another size than it expected.',
      causes: [
        'The ranks call different collectives, or pass different sizes.',
        'The nodes have different releases or settings of NCCL, or chose different networks.',
      ],
      actions: [
        'Compare the NCCL_ variables and `cuda-inspect libs` between the nodes, and the shapes between the ranks.',
      ],
    }),
  },

  // On one node
  {
    example: [
      "transport/nvls.cc:165 NCCL WARN Cuda failure 'invalid argument'",
      "transport/nvls.cc:244 NCCL WARN Cuda failure 1 'invalid argument'",
    ],
    anchor: 'NCCL WARN Cuda failure',
    before: /nvls\.cc:\d+ (?:\(\w+\) )?$/,
    after: refusal,
    means: nvlsFailed,
  },
  {
    example:
      "NCCL WARN Failed to bind NVLink SHARP (NVLS) Multicast memory of size 2097152 : CUDA error 1 'invalid argument'.",
    anchor: 'Failed to bind NVLink SHARP',
    means: nvlsFailed,
  },
  {
    example:
      'NCCL WARN MNNVL (cliqueSize 8) is available but not working on this system. Check the IMEX channel configuration',
    anchor: ['is available but not working on this system', 'is available but not supported on this system'],
    before: /MNNVL/,
    means: explained('nccl-imex-not-ready', {
      meaning: 'The GPUs have NVLink between nodes, but cannot share memory over it.',
      causes: ['The IMEX service is not running, or the job has no channel in /dev/nvidia-caps-imex-channels.'],
      actions: ['Check `nvidia-imex-ctl -N`, and give the container a channel. NCCL_MNNVL_ENABLE=0 runs without it.'],
    }),
  },
  {
    example: [
      'NCCL WARN Error while creating shared memory segment /dev/shm/nccl-a1B2c3 (size 9637888)',
      'misc/shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-a1B2c3 to 9637892 bytes',
      'include/shm.h:28 NCCL WARN Call to posix_fallocate failed : No space left on device',
    ],
    anchor: [
      'Error while creating shared memory segment',
      'failed to extend /dev/shm/nccl',
      'NCCL WARN Call to posix_fallocate failed',
    ],
    line: /nccl/i,
    means: finding('shm-too-small'),
  },
  {
    example:
      'NCCL WARN Error while attaching to shared memory segment /dev/shm/nccl-a1B2c3 (size 9637888), error: No such file or directory (2)',
    anchor: 'Error while attaching to shared memory segment',
    line: /nccl/i,
    means: explained('nccl-segment-gone', {
      meaning: 'A rank could not open the shared memory that another rank had made.',
      causes: [
        '/dev/shm is full, or the ranks are in containers that do not share it.',
        'systemd removed the segment when the user logged out (RemoveIPC).',
      ],
      actions: [
        'Give the ranks one large /dev/shm, with `--ipc=host` for containers. NCCL_SHM_DISABLE=1 runs without it.',
      ],
    }),
  },
  {
    example: [
      "transport/p2p.cc:136 NCCL WARN Cuda failure 'invalid argument'",
      'transport/p2p.cc:274 NCCL WARN failed to open CUDA IPC handle : 1 invalid argument',
    ],
    anchor: [
      'NCCL WARN Cuda failure',
      'NCCL WARN failed to open CUDA IPC handle',
      'NCCL WARN failed to peer with device',
    ],
    before: /p2p\.(?:cc|cu):\d+ (?:\(\w+\) )?$/,
    after: refusal,
    means: explained('nccl-peer-access-failed', {
      meaning: 'NCCL could not map the memory of one GPU into another.',
      causes: [
        'The ranks are in separate containers, or see different sets of GPUs.',
        'The driver or the virtual machine claims peer access that does not work.',
      ],
      actions: ['Run `cuda-inspect peers --verify`. NCCL_P2P_DISABLE=1 runs without peer access.'],
    }),
  },
  {
    example: [
      "ncclUnhandledCudaError: Call to CUDA function failed.\nLast error:\nCuda failure 1 'invalid argument'",
      "include/shm.h:42 NCCL WARN Cuda failure 'invalid argument'",
    ],
    anchor: ['Last error: Cuda failure', 'NCCL WARN Cuda failure'],
    after: /^ (?:1 )?'invalid argument'/,
    means: narrowed(status('nccl', 1), {
      meaning: "CUDA refused a request of NCCL's own. The arguments of the program are not at fault.",
      causes: [
        'NVLink multicast is broken, mostly after Fabric Manager was restarted.',
        'Peer access or shared memory does not work in this container or virtual machine.',
      ],
      actions: ['Try NCCL_NVLS_ENABLE=0, NCCL_CUMEM_HOST_ENABLE=0 and NCCL_P2P_DISABLE=1, one at a time.', askNccl],
    }),
  },
  {
    example:
      'NCCL WARN P2P is disabled between NVLINK connected GPUs 1 and 0. This should not be the case given their connectivity, and is probably due to a hardware issue.',
    anchor: 'P2P is disabled between NVLINK connected GPUs',
    means: [finding('nvlink-down'), finding('fabric-manager-down')],
  },
  {
    example:
      'NotImplementedError: Using RTX 4000 series doesn\'t support faster communication broadband via P2P or IB. Please set `NCCL_P2P_DISABLE="1"` and `NCCL_IB_DISABLE="1"',
    anchor: "doesn't support faster communication broadband via P2P or IB",
    means: explained('geforce-without-peer-access', {
      meaning:
        'Accelerate stops because these GeForce cards have no peer access, and older drivers claim that they do.',
      causes: ['The program was started with plain python on a machine with several of them.'],
      actions: ['Set NCCL_P2P_DISABLE=1 and NCCL_IB_DISABLE=1, or start it with `accelerate launch`.'],
    }),
  },
  {
    example: 'NCCL WARN Failed to CUDA calloc 10485760 bytes',
    anchor: 'Failed to CUDA calloc',
    means: explained('nccl-buffers-not-allocated', {
      meaning: 'NCCL could not allocate its buffers on the GPU.',
      causes: ['The framework or another process has taken all of the memory.', 'An earlier CUDA call failed.'],
      actions: [`Leave some hundreds of megabytes free for NCCL. ${freeMemory}`],
    }),
    role: 'echo',
  },
  {
    example: 'NCCL WARN Could not find NET with id 0',
    anchor: [
      'NCCL WARN Could not find NET with id',
      'NCCL WARN Could not find real path of',
      'NCCL WARN Attribute busid of node nic not found',
    ],
    means: topologyUnreadable,
  },

  // Sockets
  {
    example: 'bootstrap.cc:45 NCCL WARN Bootstrap : no socket interface found',
    anchor: [
      'Bootstrap : no socket interface found',
      'NET/Socket : no interface found',
      'No usable listening interface found',
    ],
    means: explained('nccl-no-interface', causes.noInterface),
  },
  {
    example: [
      'misc/socket.cc:456 NCCL WARN socketStartConnect: Connect to 192.0.2.1<40123> failed : Software caused connection abort',
      'NCCL WARN socketPollConnect: connect returned No route to host, exceeded error retry count (35)',
      'include/socket.h:403 NCCL WARN Connect to 192.0.2.1<40123> failed : Connection refused',
      'NCCL WARN Call to connect failed : Connection timed out',
    ],
    anchor: [
      'socketStartConnect',
      'socketPollConnect',
      'NCCL WARN Connect to',
      'NCCL WARN Net : Connect to',
      'NCCL WARN Call to connect',
    ],
    // NCCL reports each attempt, and the next one may succeed.
    line: /^(?!.*retrying).*(?:failed|exceeded|returned|timeout)/,
    means: unreachable,
  },
  {
    example: [
      'misc/socket.cc:538 NCCL WARN Net : Connection closed by remote peer node2<59227>',
      'socketProgress: Connection closed by remote peer node2<59227>',
      'NCCL WARN Call to recv failed : Connection reset by peer',
    ],
    anchor: [
      'Net : Connection closed by remote peer',
      'socketProgress: Connection closed by remote peer',
      'socketProgressOpt: Call to recv from',
      'NCCL WARN Call to recv failed',
      'NCCL WARN Proxy Call to rank',
    ],
    means: status('nccl', 6),
    role: 'echo',
  },
  {
    example: ['NCCL WARN Error: network IB not found.', 'NCCL WARN Failed to initialize any NET plugin'],
    anchor: ['NCCL WARN Error: network', 'Failed to initialize any NET plugin'],
    means: explained('nccl-network-missing', {
      meaning: 'The network that NCCL was told to use is not available.',
      causes: [
        'NCCL_NET names a plugin or InfiniBand, and this machine or container lacks its library or its devices.',
      ],
      actions: ['Unset NCCL_NET, or install the plugin and pass the devices into the container.', askNccl],
    }),
  },

  // InfiniBand
  {
    example: [
      'NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory',
      'misc/ibvwrap.cc:262 NCCL WARN Call to ibv_create_qp failed',
      'Call to ibv_reg_mr_iova2 failed with error Bad address',
    ],
    anchor: [
      'Call to ibv_reg_mr failed',
      'Call to ibv_reg_mr_iova2 failed',
      'Call to ibv_create_cq failed',
      'Call to ibv_create_qp failed',
    ],
    means: explained('nccl-cannot-register-memory', causes.cannotRegisterMemory),
  },
  {
    example: [
      'NCCL WARN NET/IB : Got completion from peer 192.0.2.1<40123> with error 12, opcode 0, len 0, vendor err 129',
      'NET/IB: Got completion from peer 192.0.2.1<40123> with status=IBV_WC_RETRY_EXC_ERR(12) opcode=IBV_WC_SEND(0) vendor_err=129',
    ],
    anchor: ['NET/IB : Got completion', 'NET/IB : Got CQE with error'],
    after: /^(?:.{0,100}?with (?:error |status=(?:\w+\()?)(?<code>\d+))?/,
    means: infinibandFailed,
    note: ({ code = '' }) => completionNotes[code],
  },
  {
    example: [
      'NCCL WARN Call to ibv_modify_qp failed with error Invalid argument',
      'NCCL WARN Call to ibv_modify_qp failed with 22 Invalid argument, on dev mlx5_0:1, curr state INIT, next state RTR',
    ],
    anchor: 'Call to ibv_modify_qp failed',
    after: /^ with (?:error|22) Invalid argument/,
    line: /^(?!.*retrying)/,
    means: explained('nccl-gid-index-wrong', causes.gidIndexWrong),
  },
  {
    example: [
      'NCCL WARN Call to ibv_modify_qp failed with error Connection timed out errno 110',
      'NCCL WARN NET/IB : Got async event : port error',
    ],
    anchor: ['Call to ibv_modify_qp failed', 'Got async event : port error', 'async fatal event'],
    line: /^(?!.*retrying).*(?:NCCL|NET\/IB|ibv_)/,
    means: infinibandFailed,
  },

  // Harmless lines
  {
    example: [
      'NCCL INFO NET/Plugin : No plugin found (libnccl-net.so), using internal implementation',
      'NCCL INFO NET/Plugin : Plugin load (libnccl-net.so) returned 2 : libnccl-net.so: cannot open shared object file: No such file or directory',
      'NCCL INFO TUNER/Plugin: Could not find: libnccl-tuner.so',
    ],
    anchor: [
      'NCCL INFO NET/Plugin',
      'NCCL INFO TUNER/Plugin',
      'NCCL INFO PROFILER/Plugin',
      'NCCL INFO ENV/Plugin',
      'NCCL INFO GIN/Plugin',
    ],
    line: /No plugin found|Could not find|Plugin load|Failed to (?:find|open|load)|dlerror/,
    means: explained('nccl-plugin-absent', {
      meaning:
        'NCCL looked for an optional plugin, and uses its own code. That is harmless unless the network needs one, as EFA does.',
      causes: [],
      actions: [],
    }),
    role: 'noise',
  },
  {
    example: ['NCCL INFO NET/IB : No device found.', 'misc/ibvwrap.cc:63 NCCL WARN Failed to open libibverbs.so[.1]'],
    anchor: ['NET/IB : No device found', 'Failed to open libibverbs.so', 'Failed to open libmlx5.so'],
    means: explained('nccl-without-infiniband', {
      meaning:
        'NCCL found no InfiniBand, and uses TCP between nodes. That is harmless on one node, or where there is none.',
      causes: [],
      actions: ['If the nodes have InfiniBand, install rdma-core and pass /dev/infiniband into the container.'],
    }),
    role: 'noise',
  },
  {
    example: [
      'NCCL INFO P2P is disabled between connected GPUs 1 and 0. You can repress this message with NCCL_IGNORE_DISABLED_P2P=1.',
      'graph/search.cc:765 NCCL WARN Could not find a path for pattern 4, falling back to simple order',
    ],
    anchor: [
      'P2P is disabled between connected GPUs',
      'Could not find a path for pattern',
      'cuMem host allocations do not appear to be working',
    ],
    line: /GPUs|cuMem|falling back to simple order/,
    means: explained('nccl-takes-slower-path', {
      meaning: 'NCCL cannot use its first choice of path, and takes another. Results are not affected, only speed.',
      causes: [],
      actions: ['`cuda-inspect peers` shows how the GPUs are connected.'],
    }),
    role: 'noise',
  },
];
