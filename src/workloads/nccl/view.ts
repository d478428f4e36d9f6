import { type Block, type Check, cell, fields, paragraph, right, table } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import { asSentence } from '../../render/text';
import type { Subject, View } from '../../render/view';
import { formatBytes } from '../../snapshot/bytes';
import { field, isKnown, known, mapReading, type Reading } from '../../snapshot/reading';
import type { NcclRank, NcclSection } from '../../snapshot/schema';
import { failuresOf } from './failures';
import { busBandwidthOf, layoutOf, routesOf } from './figures';
import type { NcclData } from './schema';
import { ncclVerdict } from './verdict';

export const ncclColumns = columnNames('collective bytes busGigabytesPerSecond verified microseconds');

type Records = Omit<NcclData, 'ok' | 'summary'>;

function rankRecord(record: NcclRank, rank: number): Records['ranks'][number] {
  const { place, setup, log } = record;
  return {
    rank,
    hostname: field(place, 'hostname'),
    cudaIndex: field(place, 'cudaIndex'),
    deviceUuid: field(place, 'uuid'),
    library: field(setup, 'path'),
    version: field(setup, 'version'),
    network: field(log, 'network'),
    interface: field(log, 'interface'),
    routes: mapReading(log, () => routesOf([record])),
  };
}

function recordsOf(section: Reading<NcclSection>): Records {
  if (!isKnown(section)) return { provesLinks: false, launcher: null, ranks: [], results: [], failures: [] };
  const { ranks, runs, stop, launcher } = section;
  const results = runs.map((run) => ({
    collective: run.collective,
    bytes: run.bytes,
    busGigabytesPerSecond: busBandwidthOf(section, run),
    verified: run.wrong.length === 0,
    microseconds: Number((run.seconds * 1e6).toFixed(1)),
  }));
  return {
    provesLinks: layoutOf(ranks).provesLinks && !stop && results.length > 0 && results.every((each) => each.verified),
    launcher: launcher?.name ?? null,
    ranks: ranks.map(rankRecord),
    results,
    failures: failuresOf(section).flatMap(({ rank, reason }) =>
      stop ? { rank, stage: stop.stage, reason: reason.unavailable, detail: reason.detail } : [],
    ),
  };
}

function blocksOf({ launcher, ranks, results }: Records): Block[] {
  const libraries = ranks.flatMap(({ library, version }) =>
    isKnown(library) && isKnown(version) ? `${version}, ${library}` : [],
  );
  if (libraries.length === 0) return [];
  const rankTable = table(
    [
      right('Rank'),
      ...(launcher ? [{ title: 'Host', whenTight: 'cut' as const }] : []),
      right('CUDA'),
      { title: 'Interface', whenTight: 'drop' },
      { title: 'Route', whenTight: 'wrap' },
    ],
    ranks.map((each) => [
      String(each.rank),
      ...(launcher ? [cell(each.hostname)] : []),
      cell(each.cudaIndex),
      known(each.interface) ?? '-',
      cell(each.routes, (routes) => routes.join(', ') || '-'),
    ]),
  );
  const resultTable = table(
    [{ title: 'Collective' }, right('Size'), right('Time µs'), right('Bus GB/s'), { title: 'Data' }],
    results.map(({ collective, bytes, microseconds, busGigabytesPerSecond, verified }) => [
      collective,
      formatBytes(bytes),
      microseconds.toFixed(0),
      known(busGigabytesPerSecond)?.toFixed(2) ?? '-',
      verified ? { text: 'right', tone: 'good' } : { text: 'wrong', tone: 'bad' },
    ]),
  );
  return [
    fields([...new Set(libraries)].map((library) => ['NCCL', library])),
    rankTable,
    ...(results.length > 0 ? [resultTable] : []),
  ];
}

export function reportedNccl({ machine: { snapshot } }: Subject): Block[] {
  return [paragraph(asSentence(ncclVerdict(snapshot.nccl).summary)), ...blocksOf(recordsOf(snapshot.nccl))];
}

export function ncclView(section: Reading<NcclSection>, ok: boolean, summary: string): View<NcclData> {
  const records = recordsOf(section);
  const checks = records.results.map(
    ({ collective, bytes, verified, busGigabytesPerSecond: rate }): Check => ({
      name: `${collective} of ${formatBytes(bytes)}`,
      status: verified ? 'pass' : 'fail',
      detail: isKnown(rate) ? `${rate} GB/s` : rate.detail,
    }),
  );
  return {
    data: { ok, summary, ...records },
    blocks: blocksOf(records),
    closing: [{ kind: 'text', text: summary, tone: ok ? 'good' : 'bad' }],
    checks: [...checks, { name: 'nccl', status: ok ? 'pass' : 'fail', detail: summary }],
    rows: records.results,
    columns: ncclColumns,
  };
}
