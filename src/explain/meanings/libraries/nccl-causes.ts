// The causes that `explain` finds in a log, and that `nccl` reports as findings under the same names.
import type { Explanation } from '../../explanation';
import { chooseInterface, findFirstRank } from './nccl';

export const noInterface: Explanation = {
  meaning: 'NCCL found no network interface to use. It needs one even on a single node.',
  causes: ['NCCL_SOCKET_IFNAME names an interface that this machine or container does not have.'],
  actions: ['Unset NCCL_SOCKET_IFNAME, or set it to a name that `ip -brief address` lists.'],
};

export const cannotConnect: Explanation = {
  meaning: 'NCCL could not open a connection to another rank.',
  causes: [
    'It chose an interface that the other node cannot reach, such as that of Docker or a VPN.',
    'A firewall blocks it: NCCL uses ports of its own choice.',
    'The other rank had already died.',
  ],
  actions: [chooseInterface, findFirstRank],
};

export const cannotRegisterMemory: Explanation = {
  meaning: 'The InfiniBand driver would not pin memory for NCCL.',
  causes: [
    'The limit on locked memory is too low.',
    'For "Bad address" or "Invalid argument": the adapter cannot reach GPU memory, as when nvidia-peermem is not loaded.',
  ],
  actions: [
    'Set `ulimit -l unlimited` for the job, or start the container with `--ulimit memlock=-1`.',
    'NCCL_NET_GDR_LEVEL=0 keeps the adapter off GPU memory, and NCCL_IB_DISABLE=1 falls back to TCP.',
  ],
};

export const nvlsFailed: Explanation = {
  meaning:
    'NCCL could not set up NVLink multicast (NVLS), which Fabric Manager provides. The arguments of the program are not at fault.',
  causes: [
    'Fabric Manager was restarted, or the GPUs were reset, and their states no longer agree.',
    'Fabric Manager is not running, or the virtual machine is not allowed multicast.',
  ],
  actions: [
    'Set NCCL_NVLS_ENABLE=0 to run without it.',
    'Have the administrator stop Fabric Manager, reset the GPUs and start it again. `cuda-inspect doctor` shows the state of the fabric.',
  ],
};

export const duplicateGpu: Explanation = {
  meaning: 'Two ranks use the same GPU, and NCCL needs one for each.',
  causes: [
    'The program does not select its GPU by the local rank, so every rank takes GPU 0.',
    'More ranks were started than there are visible GPUs.',
  ],
  actions: [
    'Call torch.cuda.set_device(int(os.environ["LOCAL_RANK"])), or cudaSetDevice, before the first collective.',
    'Start no more ranks on a node than `cuda-inspect devices` lists there.',
  ],
};

export const gidIndexWrong: Explanation = {
  meaning: 'The adapter refused the address with which NCCL set up a connection.',
  causes: [
    'On RoCE, NCCL_IB_GID_INDEX names an entry that is empty or belongs to another network.',
    'One node chose an InfiniBand adapter, and the other a RoCE one.',
  ],
  actions: [
    'Unset NCCL_IB_GID_INDEX, which NCCL 2.21 and later choose themselves, or set it to a RoCE v2 entry of `show_gids`.',
    'Name adapters of one network in NCCL_IB_HCA.',
  ],
};
