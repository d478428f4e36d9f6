import { fn } from '../ffi/bind';
import type { Api } from '../ffi/library';
import { input, out } from '../ffi/parameters';
import { handle, int, opaque, size, struct, uint64 } from '../ffi/types';
import { ncclStatusNames } from '../tables/nccl-status';

export const ncclApi: Api = { name: { names: ncclStatusNames }, anchorSymbol: 'ncclGetUniqueId', reasons: {} };

export const ncclConstants = { ncclUint32: 3, ncclSum: 0 } as const;

const uniqueId = struct('ncclUniqueId', { internal: opaque(128) });

const address = input(uint64);
const elements = { count: input(size), type: input(int) };
const queue = { communicator: input(handle), stream: input(handle) };

export const ncclRows = {
  getVersion: fn('ncclGetVersion', { version: out(int) }),
  getUniqueId: fn('ncclGetUniqueId', { id: out(uniqueId) }),
  // The id is passed by value.
  initRank: fn('ncclCommInitRank', {
    communicator: out(handle),
    rankCount: input(int),
    id: input(uniqueId),
    rank: input(int),
  }),
  getAsyncError: fn('ncclCommGetAsyncError', { communicator: input(handle), status: out(int) }),
  allReduce: fn('ncclAllReduce', { from: address, to: address, ...elements, operation: input(int), ...queue }),
  allGather: fn('ncclAllGather', { from: address, to: address, ...elements, ...queue }),
  send: fn('ncclSend', { from: address, ...elements, peer: input(int), ...queue }),
  receive: fn('ncclRecv', { to: address, ...elements, peer: input(int), ...queue }),
  startGroup: fn('ncclGroupStart', {}),
  endGroup: fn('ncclGroupEnd', {}),
};
