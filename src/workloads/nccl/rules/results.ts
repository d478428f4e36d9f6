import { plural } from '../../../diagnose/evidence';
import { formatBytes } from '../../../snapshot/bytes';
import { known } from '../../../snapshot/reading';
import type { NcclSection } from '../../../snapshot/schema';
import { byRank, nameRanks } from '../failures';
import { largestRun, layoutOf, routesOf } from '../figures';
import { shortfallOf } from '../verdict';
import { asRemedies, ncclRule, warningsOf } from './nccl-rule';

function routeEvidence({ ranks }: NcclSection): string[] {
  const routes = routesOf(ranks);
  return routes.length > 0 ? [`NCCL went via ${routes.join(', ')}`] : [];
}

const afterWrongData = [
  'Trust no result of this job until the cause is found.',
  'Run `cuda-inspect peers --verify` and `cuda-inspect bandwidth` on each node, to tell a link from a GPU.',
];

export const ncclWrongData = ncclRule(
  'nccl-wrong-data',
  {
    meaning: 'A collective reported success, and its result is wrong.',
    causes: [
      'ACS or the IOMMU misdirects traffic between GPUs.',
      'A link, an adapter or the memory of a GPU is faulty. The rank that sees the error need not be the one that made it.',
    ],
    actions: afterWrongData,
  },
  (section) => {
    const wrong = section.runs.flatMap(({ collective, bytes, wrong }) =>
      wrong.map(({ rank, firstByte }): [number, string] => [
        rank,
        `${collective} of ${formatBytes(bytes)} is first wrong at byte ${firstByte}`,
      ]),
    );
    if (wrong.length === 0) return undefined;
    return {
      title: `NCCL delivers wrong data to ${nameRanks(wrong.map(([rank]) => rank))}`,
      evidence: [...byRank(section, wrong), ...routeEvidence(section)],
      fix: asRemedies(afterWrongData),
    };
  },
);

const restoreInfiniband = [
  'Install rdma-core where the job runs, and pass /dev/infiniband into its container.',
  'Check NCCL_IB_HCA, NCCL_IB_DISABLE and NCCL_NET, in /etc/nccl.conf too.',
];

export const ncclSocketFallback = ncclRule(
  'nccl-socket-fallback',
  {
    meaning:
      'The node has active InfiniBand ports, and NCCL chose TCP sockets, which are many times slower. It is an error where data went that way between such nodes, and no variable asked for it.',
    causes: ['libibverbs or /dev/infiniband is missing in the container.', 'A variable rules the adapters out.'],
    actions: restoreInfiniband,
  },
  (section) => {
    const { nodeCount, sharesGpu } = layoutOf(section.ranks);
    const fallen = section.ranks.flatMap(({ setup, log }, rank) => {
      const { infinibandPorts = 0, infinibandOffBy } = known(setup) ?? {};
      return infinibandPorts > 0 && known(log)?.network === 'Socket' ? { rank, infinibandPorts, infinibandOffBy } : [];
    });
    // For ranks that share a GPU, it is we who choose sockets.
    if (fallen.length === 0 || (sharesGpu && nodeCount === 1)) return undefined;
    const isAskedFor = fallen.every(({ infinibandOffBy }) => infinibandOffBy);
    const hasPortsEverywhere = section.ranks.every(({ setup }) => known(setup)?.infinibandPorts);
    const lines = fallen.map(({ rank, infinibandPorts, infinibandOffBy }): [number, string] => [
      rank,
      `"Using network Socket" beside ${plural(infinibandPorts, 'active InfiniBand port')}${infinibandOffBy ? `, as ${infinibandOffBy} asks` : ''}`,
    ]);
    return {
      title: `NCCL ${nodeCount > 1 ? 'uses' : 'would use'} sockets between nodes, though there is InfiniBand`,
      severity: nodeCount > 1 && hasPortsEverywhere && !isAskedFor ? 'error' : 'warning',
      evidence: [...byRank(section, lines), ...warningsOf(section)],
      fix: asRemedies(isAskedFor ? restoreInfiniband.slice(1) : restoreInfiniband),
    };
  },
);

const findSlowLink = [
  'Run `cuda-inspect peers --verify` and `cuda-inspect bandwidth` on each node, to find the slow link.',
  'Compare the route with that of a good node, and unset NCCL_ variables that rule out a faster one.',
];

export const ncclBandwidthLow = ncclRule(
  'nccl-bandwidth-low',
  {
    meaning: 'The bus bandwidth of the largest all-reduce is below --min-bandwidth.',
    causes: [
      'NCCL took a slower route than the hardware has, or one link is slow: the slowest sets the pace.',
      'Another job uses the GPUs or the network, or the size is too small to reach the full rate.',
    ],
    actions: findSlowLink,
  },
  (section) => {
    const [rate, run] = [shortfallOf(section), largestRun(section, 'all-reduce')];
    if (rate === undefined || !run || section.cutToBytes) return undefined;
    return {
      title: `NCCL's all-reduce reaches ${rate} GB/s, below the ${section.leastGigabytesPerSecond} asked for`,
      evidence: [
        `That is the bus bandwidth for ${formatBytes(run.bytes)} on ${section.ranks.length} ranks`,
        ...routeEvidence(section),
      ],
      fix: asRemedies(layoutOf(section.ranks).provesLinks ? findSlowLink : ['Give each rank a GPU of its own']),
    };
  },
);

const oneRankEach = ['Start no more ranks on a node than it has GPUs, and let each rank see its own.'];

export const ncclRanksShareGpu = ncclRule(
  'nccl-ranks-share-gpu',
  {
    meaning:
      'The launcher put two ranks on one GPU. The test gets around that, but a program would fail with "Duplicate GPU detected".',
    causes: ['There are more ranks than GPUs, or CUDA_VISIBLE_DEVICES gives several ranks the same one.'],
    actions: oneRankEach,
  },
  ({ launcher, ranks }) => {
    const { sharesGpu, gpuCount } = layoutOf(ranks);
    if (!launcher || !sharesGpu) return undefined;
    return {
      title: 'Ranks share a GPU, which NCCL refuses in a real program',
      evidence: [`${launcher.name} started ${ranks.length} ranks on ${plural(gpuCount, 'GPU')}`],
      fix: asRemedies(oneRankEach),
    };
  },
  'warning',
);
