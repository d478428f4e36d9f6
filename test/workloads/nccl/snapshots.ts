import { collectives } from '../../../src/snapshot/collectives';
import { unavailable } from '../../../src/snapshot/reading';
import { summarizeLog } from '../../../src/workloads/nccl/job/log';
import { machine } from '../../diagnose/cases/machines';

export const quietLog = {
  network: 'IB',
  interface: 'eth0',
  routes: ['P2P'],
  warnings: [],
  isRetrying: false,
  clue: null,
};

/** Two ranks on two GPUs, whose bus bandwidth for an all-reduce is `rate`. `change` alters each rank. */
export function section({ rate = 400, change = (_rank) => ({}), ...rest } = {}) {
  const ranks = [0, 1].map((rank) => {
    const { place, setup, log } = change(rank);
    return {
      place: { hostname: 'node', cudaIndex: rank, uuid: `GPU-${rank}`, node: 0, gpu: rank, ...place },
      setup: { path: '/usr/lib/libnccl.so.2', version: '2.28.9', infinibandPorts: 0, infinibandOffBy: null, ...setup },
      log: { ...quietLog, ...log },
    };
  });
  const runs = collectives.map((collective) => ({ collective, bytes: 1e9, seconds: 1 / rate, wrong: [] }));
  const asked = { launcher: null, isRequired: true, leastGigabytesPerSecond: null };
  return { ...asked, leftOut: [], ranks, runs, stop: null, ...rest };
}

export const tested = (options) => machine((snapshot) => Object.assign(snapshot, { nccl: section(options) }));

/** `reasons` has one entry for each rank; undefined for a rank that did not fail. */
export function stoppedAt(stage, reasons, options = {}) {
  const failures = reasons.flatMap((reason, rank) => (reason ? { rank, reason } : []));
  return tested({ runs: [], stop: { stage, bytes: null, failures }, ...options });
}

export const returned = (status) => unavailable('failed', `ncclCommInitRank returned ${status}`, status);
export const hung = unavailable('timed-out', 'cuStreamSynchronize had not finished after 30.0 s');
export const killed = unavailable('crashed', 'ncclAllReduce crashed (SIGKILL)');

export const torchrun = { name: 'torchrun', ownRank: 0, rendezvous: 'node:29501', isCutOff: false };

export const logOf = (warning) => summarizeLog(`node:1:1 [0] ${warning}\n`, `node:1:1 [0] ${warning}\n`);
