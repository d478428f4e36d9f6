import type { Allocations, Observation, ObservedPool } from '../../observe/observation';
import { gapsIn, neverStartedCuda, wentWell } from '../../observe/view';
import {
  type Block,
  type Cell,
  type Column,
  cell,
  heading,
  note,
  paragraph,
  right,
  table,
  titledList,
} from '../../render/blocks';
import { columnNames } from '../../render/csv';
import { sparkline } from '../../render/units';
import type { View } from '../../render/view';
import { formatBytes } from '../../snapshot/bytes';
import { isKnown, known, mapReading, type Reading } from '../../snapshot/reading';
import { type PoolAdvice, poolAdvice } from './advice';
import { poolColumns, thresholdText } from './own-view';
import type { ObservedPoolsData } from './schema';

export const observedPoolColumns = [
  ...poolColumns,
  'destroyed',
  ...columnNames(
    'count freeCount totalBytes largestBytes failedCount lastFailure.bytes lastFailure.status',
    'allocations',
  ),
  ...columnNames('regrowthCount peakBytes heldBytes'),
  ...columnNames('recovered largestSinceBytes', 'allocations.lastFailure'),
];

const poolTableColumns: Column[] = [
  right('PID'),
  { title: 'GPU' },
  { title: 'Pool' },
  ...['Used', 'Peak', 'Reserved', 'Peak', 'Threshold'].map(right),
  { title: 'Use over time, and allocations', whenTight: 'below' },
];

const plainColumns: Column[] = [
  right('PID'),
  { title: 'GPU' },
  ...['Held', 'Peak'].map(right),
  { title: 'Allocations', whenTight: 'wrap' },
];

const gpuCell = (uuid: Reading<string>) => cell(uuid, (text) => text.slice(0, 8));
const bytesCell = (bytes: Reading<number>) => cell(bytes, formatBytes);

function allocationText({ count, failedCount, largestBytes, sizes }: Allocations): string {
  if (count === 0) return failedCount > 0 ? 'no allocation worked' : 'no allocation call';
  if (count === 1) return `1 allocation of ${formatBytes(largestBytes)}`;
  let below = 0;
  const median = sizes.find((bucket) => {
    below += bucket.count;
    return below >= count / 2;
  });
  const usual = median && median.upToBytes < largestBytes ? `, half ≤ ${formatBytes(median.upToBytes)}` : '';
  return `${count} allocations${usual}, largest ${formatBytes(largestBytes)}`;
}

function poolRow(pid: number, pool: ObservedPool): Cell[] {
  const history = sparkline(
    pool.samples.map(({ seconds, usedBytes }) => [seconds, usedBytes]),
    20,
  );
  return [
    String(pid),
    gpuCell(pool.deviceUuid),
    pool.destroyed ? 'destroyed' : pool.kind,
    ...[pool.usedBytes, pool.usedHighBytes, pool.reservedBytes, pool.reservedHighBytes].map(bytesCell),
    cell(pool.releaseThresholdBytes, thresholdText),
    [history, pool.kind !== 'graph' && allocationText(pool.allocations)].filter(Boolean).join('  '),
  ];
}

function adviceText(advice: PoolAdvice): string {
  const pool = `The ${advice.kind} pool of process ${advice.pid}`;
  switch (advice.id) {
    case 'pool-releases-repeatedly':
      return `${pool} gave memory back and took it again at least ${advice.regrowthCount} times, because its release threshold is 0. Raise cudaMemPoolAttrReleaseThreshold to keep it.`;
    case 'pool-reserves-far-more-than-used':
      return `${pool} reserved ${formatBytes(advice.bytes)} more than it ever used. Sizes that vary, or frees on other streams, keep it from reusing memory; cudaMemPoolTrimTo returns the rest.`;
    case 'pool-memory-held-at-exit':
      return `${pool} still had ${formatBytes(advice.bytes)} allocated at exit. The driver frees it then, so it matters only if it grows with the length of the run.`;
  }
}

const howToUsePools = titledList(paragraph('The program used no memory pool of the driver. To turn them on:'), [
  'PyTorch: PYTORCH_CUDA_ALLOC_CONF=backend:cudaMallocAsync',
  'CuPy: cupy.cuda.set_allocator(cupy.cuda.MemoryAsyncPool().malloc)',
]);

const mostPools = 24;

function processBlocks(observation: Observation, advice: string[], verbose: boolean): Block[] {
  const processes = known(observation.processes) ?? [];
  if (processes.length === 0) return gapsIn(observation).length === 0 ? [paragraph(neverStartedCuda)] : [];
  if (processes.every(({ initFailure }) => initFailure)) return [];
  const pools = processes.flatMap(({ pid, pools: own }) => own.map((pool) => ({ pid, pool })));
  const peakOf = ({ pool }: (typeof pools)[number]) => known(pool.reservedHighBytes) ?? 0;
  const shown =
    verbose || pools.length <= mostPools ? pools : pools.toSorted((a, b) => peakOf(b) - peakOf(a)).slice(0, mostPools);
  const poolRows = shown.map(({ pid, pool }) => poolRow(pid, pool));
  const plainRows = processes.flatMap(({ pid, plain }) =>
    plain.map((memory) => [
      String(pid),
      gpuCell(memory.deviceUuid),
      bytesCell(memory.heldBytes),
      bytesCell(memory.peakBytes),
      allocationText(memory.allocations),
    ]),
  );
  const cutShort = processes
    .filter(({ exited, pools, plain }) => !exited && pools.length + plain.length > 0)
    .map(({ pid }) => pid);
  return [
    ...(poolRows.length > 0
      ? [heading('Memory pools, at the end and at the peak'), table(poolTableColumns, poolRows)]
      : []),
    ...(shown.length < pools.length
      ? [note(`These are the largest ${shown.length} of ${pools.length}; --verbose and --json give all.`)]
      : []),
    ...(plainRows.length > 0 ? [heading('Plain allocations (cuMemAlloc)'), table(plainColumns, plainRows)] : []),
    ...(cutShort.length > 0
      ? [
          note(
            `No exit was seen for process ${cutShort.join(', ')}, so its reserved memory is that of the last sample.`,
          ),
        ]
      : []),
    ...(pools.length === 0 && wentWell(observation) ? howToUsePools : []),
    ...titledList(heading('Advice'), verbose ? advice : advice.slice(0, mostPools)),
  ];
}

export function observedPoolsView(observation: Observation, verbose = false): View<ObservedPoolsData> {
  const { processes } = observation;
  const observed = isKnown(processes) ? processes : [];
  const pools = observed.flatMap(({ pid, pools: own }) => own.map((pool) => ({ pid, ...pool })));
  const plain = observed.flatMap(({ pid, plain: own }) => own.map((memory) => ({ pid, ...memory })));
  const advice = poolAdvice(observed).map((each) => ({ ...each, text: adviceText(each) }));
  const adviceTexts = advice.map(({ text }) => text);
  return {
    data: {
      ownProcess: false,
      pools: mapReading(processes, () => pools),
      plainMemory: mapReading(processes, () => plain),
      advice,
    },
    blocks: processBlocks(observation, adviceTexts, verbose),
    rows: [...pools, ...plain.map((memory) => ({ kind: 'plain', ...memory }))],
    columns: observedPoolColumns,
  };
}
