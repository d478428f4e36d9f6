import { countsOf } from '../../snapshot/collections';
import type { Collective } from '../../snapshot/collectives';
import { known, type Reading, unavailable } from '../../snapshot/reading';
import type { NcclRank, NcclRun, NcclSection } from '../../snapshot/schema';

export function layoutOf(ranks: NcclRank[]) {
  const places = ranks.flatMap(({ place }) => known(place) ?? []);
  const ranksByGpu = countsOf(places.map(({ gpu }) => gpu));
  const mostOnOneGpu = Math.max(1, ...ranksByGpu.values());
  return {
    nodeCount: new Set(places.map(({ node }) => node)).size,
    gpuCount: ranksByGpu.size,
    mostOnOneGpu,
    sharesGpu: mostOnOneGpu > 1,
    /** Ranks that share a GPU are all kept apart as if on different hosts, so none of them uses a link between GPUs. */
    provesLinks: ranksByGpu.size > 1 && mostOnOneGpu === 1,
  };
}

/** What nccl-tests multiplies a rate by, so that it can be held against the speed of a link. */
const busFactors: Record<Collective, (rankCount: number) => number> = {
  'all-reduce': (rankCount) => (2 * (rankCount - 1)) / rankCount,
  'all-gather': (rankCount) => (rankCount - 1) / rankCount,
  'send-receive': () => 1,
};

export function busBandwidthOf(
  { ranks }: NcclSection,
  { collective, bytes, seconds, wrong }: NcclRun,
): Reading<number> {
  if (wrong.length > 0) return unavailable('failed', 'the data was wrong');
  if (ranks.length < 2) return unavailable('not-supported', 'one rank uses no link');
  return Number(((bytes / seconds / 1e9) * busFactors[collective](ranks.length)).toPrecision(4));
}

/** The largest run of a collective, which is the one to judge. */
export const largestRun = ({ runs }: NcclSection, collective: Collective): NcclRun | undefined =>
  runs.filter((run) => run.collective === collective).at(-1);

export function largestBandwidth(section: NcclSection, collective: Collective): number | undefined {
  const run = largestRun(section, collective);
  return run && known(busBandwidthOf(section, run));
}

/** `P2P, NET/IB/GDRDMA`, in the words of NCCL's log. */
export function routesOf(ranks: NcclRank[]): string[] {
  const logs = ranks.flatMap(({ log }) => known(log) ?? []);
  const named = logs.flatMap(({ routes, network }) =>
    routes.map((route) => (network ? route.replace(/^NET/, () => `NET/${network}`) : route)),
  );
  return [...new Set(named)];
}
