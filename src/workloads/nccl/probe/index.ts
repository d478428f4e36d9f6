import { openLibrary } from '../../../cuda/ffi/library';
import { ncclApi, ncclRows } from '../../../cuda/nccl/rows';
import { must, untilFailure } from '../../../probes/gpu/must';
import { busyIfNoRoom } from '../../../probes/gpu/no-room';
import { enter, insisting } from '../../../probes/gpu/session';
import type { Probe } from '../../../probes/probe';
import type { RankSetup } from '../../../snapshot/schema';
import { type Order, type Rank, runCollective } from './collective';
import { applyVariables, readInfiniband, type Variables } from './settings';

/** A probe is one rank. Each stage adds what the later ones use, and none follows one that failed. */
const own = {} as Rank;

/** Up to 2.8 the minor release had one digit. */
function versionFrom(code: number): string {
  const scale = code < 10_000 ? 1000 : 10_000;
  return [Math.floor(code / scale), Math.floor((code % scale) / 100), code % 100].join('.');
}

export const library = ({ host, reporter }: Probe, { file, variables }: { file: string; variables: Variables }) =>
  untilFailure((): RankSetup => {
    const infiniband = readInfiniband(host);
    applyVariables(host, variables);
    const loaded = must(openLibrary(ncclApi, file, reporter.announce));
    own.nccl = insisting(loaded, ncclRows);
    return { path: loaded.path, version: versionFrom(own.nccl.getVersion().version), ...infiniband };
  });

/** NCCL takes the GPU of the current context. */
export function context(probe: Probe, ordinal: number) {
  const entered = untilFailure(() => {
    own.cuda = enter(probe, ordinal).cuda;
    own.stream = own.cuda.createStream({ flags: 0 }).stream;
    return { freeBytes: own.cuda.getMemoryInfo().free };
  });
  return busyIfNoRoom(entered, 'a context');
}

export function buffers(_: Probe, bytes: number) {
  const allocated = untilFailure(() => {
    own.from = own.cuda.allocate({ bytes }).address;
    own.to = own.cuda.allocate({ bytes }).address;
    return true as const;
  });
  return busyIfNoRoom(allocated, 'buffers');
}

/** Only for rank 0, which then listens for the others at the address within the id. */
export const bootstrap = (_: Probe, __: null) => untilFailure(() => own.nccl.getUniqueId().id.internal);

export const init = (_: Probe, { id, rank, rankCount }: { id: number[]; rank: number; rankCount: number }) =>
  untilFailure(() => {
    Object.assign(own, { rank, rankCount }, own.nccl.initRank({ rankCount, id: { internal: id }, rank }));
    return true as const;
  });

export const collective = (_: Probe, order: Order) => untilFailure(() => runCollective(own, order));
