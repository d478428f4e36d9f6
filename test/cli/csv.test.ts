import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandData } from '../../scripts/schemas/command-data';
import { targetColumns, verdictColumns } from '../../src/commands/binary/view';
import { checkColumns } from '../../src/commands/check/view';
import { detailedColumns, devicesColumns } from '../../src/commands/devices/view';
import { diffColumns } from '../../src/commands/diff/view';
import { doctorColumns } from '../../src/commands/doctor/run';
import { explainColumns } from '../../src/commands/explain/view';
import { graphDiffColumns } from '../../src/commands/graph/diff/view';
import { dumpColumns } from '../../src/commands/graph/dump/view';
import { showColumns } from '../../src/commands/graph/view';
import { libsColumns } from '../../src/commands/libs/view';
import { memoryColumns } from '../../src/commands/memory/view';
import { poolColumns } from '../../src/commands/pools/own-view';
import { observedPoolColumns } from '../../src/commands/pools/program-view';
import { recommendColumns } from '../../src/commands/recommend/view';
import { runColumns } from '../../src/commands/run/view';
import { symbolsColumns } from '../../src/commands/symbols/view';
import { topColumns } from '../../src/commands/top/view';
import { versionsColumns } from '../../src/commands/versions/view';
import { csvColumns } from '../../src/render/csv';
import { unavailable } from '../../src/snapshot/reading';
import { bandwidthColumns } from '../../src/workloads/bandwidth/view';
import { burnColumns } from '../../src/workloads/burn/view';
import { ncclColumns } from '../../src/workloads/nccl/view';
import { pairColumns, verifiedPairColumns } from '../../src/workloads/peers/view';
import { resultColumns } from '../../src/workloads/results-view';
import { h100, mig, noGpu } from '../fake/machines';
import { fixture } from '../graph/dumps';
import { runCli } from '../support/cli';
import { hasRealDriver, onMachine, scratchFolder } from '../support/on-machine';

const declaredColumns = {
  devices: devicesColumns,
  'devices --all': detailedColumns,
  memory: memoryColumns,
  top: topColumns,
  versions: versionsColumns,
  libs: libsColumns,
  recommend: recommendColumns,
  explain: explainColumns,
  run: runColumns,
  doctor: doctorColumns,
  check: checkColumns,
  symbols: symbolsColumns,
  diff: diffColumns,
  binary: targetColumns,
  'binary with verdicts': verdictColumns,
  peers: pairColumns,
  'peers --verify': verifiedPairColumns,
  bandwidth: bandwidthColumns,
  burn: burnColumns,
  nccl: ncclColumns,
  selftest: resultColumns,
  interop: resultColumns,
  pools: poolColumns,
  'pools -- PROGRAM': observedPoolColumns,
  'graph dump': dumpColumns,
  'graph show': showColumns,
  'graph diff': graphDiffColumns,
};

const headerOf = ({ stdout }) => stdout.split('\n')[0].split(',');
const fixed = (columns) => columns.filter((column) => !column.startsWith('attributes.') && !column.endsWith('*'));

describe.each([
  ['healthy', mig, {}],
  ['no-GPU', noGpu, {}],
  ['broken', h100, { faults: ['cuInit', 'nvmlInit_v2'].map((call) => ({ call, action: 999 })) }],
])('on a %s machine', (kind, profile, options) => {
  it.skipIf(hasRealDriver && kind === 'no-GPU')('CSV has the declared header', { tags: 'slow' }, async () => {
    const machine = onMachine(profile(), options);
    const forms = ['devices', 'devices --all', 'memory', 'libs', 'peers', 'peers --verify', 'pools -- PROGRAM'];
    const headers = forms.map(async (form) => {
      const { output, ended } = machine.start(`--format csv ${form.replace('PROGRAM', '/bin/true')}`);
      await ended;
      return [form, fixed(headerOf(output))];
    });
    expect(await Promise.all(headers)).toEqual(forms.map((form) => [form, fixed(declaredColumns[form])]));
  });
});

it('counts the usual kinds of node in fixed columns', () => {
  const file = join(scratchFolder(), 'graph.dot');
  writeFileSync(file, fixture('cupy'));
  const result = runCli(['graph', 'show', file, '--format', 'csv'], {});
  expect(headerOf(result)).toEqual(fixed(declaredColumns['graph show']));
  expect(result.stdout).toMatch(/(,\d+){11}\n$/);
});

it('puts open-ended keys last, and makes no column of a value that is missing', () => {
  const rows = [
    { more: unavailable('failed', ''), nested: null },
    { more: { b: 1, a: 2 }, nested: { key: 3 } },
  ];
  expect(csvColumns(rows, ['nested.key', 'more.a', 'more.*'])).toEqual(['nested.key', 'more.a', 'more.b']);
});

describe('the declared columns', () => {
  const bare = (schema) => (schema.wrapped || schema.getter ? bare(schema.wrapped ?? schema.getter()) : schema);

  function keysOf(schema, path = []) {
    const { type, entries, item } = bare(schema);
    if (entries) return Object.entries(entries).flatMap(([key, inner]) => keysOf(inner, [...path, key]));
    if (type === 'array' && bare(item).entries) return [];
    return [[...path, ...(type === 'record' ? ['*'] : [])].join('.')];
  }

  /** The keys of a list in a command's JSON. */
  const list = (command, path, form = 0) =>
    keysOf(path.split('.').reduce((schema, key) => bare(bare(schema).entries[key]).item, commandData[command][form]));
  const without = (keys, ...left) => keys.filter((key) => !left.includes(key));

  const withInstances = (command) => [
    ...list(command, 'devices'),
    ...list(command, 'devices.migInstances'),
    'parentUuid',
  ];
  const keys = {
    'devices --all': withInstances('devices'),
    memory: [...withInstances('memory'), 'time', 'pids', 'processUsedBytes'],
    top: [...withInstances('top'), 'time', 'notes'],
    versions: [...list('versions', 'runtimes'), ...list('versions', 'toolkits'), 'component'],
    libs: list('libs', 'libraries'),
    recommend: list('recommend', 'recommendations'),
    explain: list('explain', 'matches'),
    doctor: list('doctor', 'steps'),
    check: list('check', 'requirements'),
    binary: list('binary', 'targets'),
    'binary with verdicts': list('binary', 'verdicts'),
    'peers --verify': list('peers', 'pairs'),
    bandwidth: list('bandwidth', 'results'),
    burn: list('burn', 'results'),
    selftest: list('selftest', 'results'),
    interop: list('interop', 'results'),
    symbols: [...without(list('symbols', 'symbols'), 'advice'), 'status', 'library'],
    pools: list('pools', 'pools'),
    'pools -- PROGRAM': [...list('pools', 'pools', 1), ...list('pools', 'plainMemory', 1)],
    'graph dump': list('graph dump', 'graphs', 1),
    'graph show': list('graph show', 'graphs'),
    diff: [...list('diff', 'differences'), 'machines'],
    'graph diff': [...list('graph diff', 'graphs.nodes'), 'beforeFile', 'afterFile', 'graph'],
  };

  it.each(Object.keys(keys))('of %s are the keys that its JSON has', (form) => {
    const columns = declaredColumns[form].filter((column) => !/^nodeKinds\.\w/.test(column));
    expect(columns.toSorted()).toEqual([...new Set(keys[form])].sort());
  });

  it('cover every command that lists something', () => {
    const commands = without(Object.keys(commandData), 'report', 'completion');
    expect(Object.keys(declaredColumns)).toEqual(expect.arrayContaining(commands));
  });
});
