import type { NcclRank } from '../../../snapshot/schema';
import { layoutOf } from '../figures';
import type { Variables } from '../probe/settings';

/** What we change of the user's settings for one rank. All else stays, since it is what their program would get. */
export function variablesFor(ranks: NcclRank[], rank: number, logFile: string | null): Variables {
  const { nodeCount, sharesGpu } = layoutOf(ranks);
  const isOneNode = nodeCount === 1;
  return {
    forced: {
      NCCL_DEBUG: 'INFO',
      NCCL_DEBUG_SUBSYS: 'INIT,BOOTSTRAP',
      NCCL_DEBUG_FILE: logFile,
      // It would lead our ranks to the rank 0 of another job.
      NCCL_COMM_ID: null,
      // NCCL's monitor listens on a fixed port, for anyone.
      NCCL_RAS_ENABLE: '0',
      // The calls are written for a communicator that blocks.
      NCCL_COMM_BLOCKING: '1',
      // NCCL refuses two ranks on one GPU, unless it takes them for two hosts. Those must not meet over NVLink.
      ...(sharesGpu && { NCCL_HOSTID: `cuda-inspect-${rank}`, NCCL_MNNVL_ENABLE: '0', NCCL_NVLS_ENABLE: '0' }),
    },
    defaults: {
      ...(isOneNode && { NCCL_SOCKET_IFNAME: '=lo' }),
      ...(isOneNode && sharesGpu && { NCCL_IB_DISABLE: '1', NCCL_NET: 'Socket' }),
    },
  };
}
