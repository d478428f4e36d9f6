import { type Cell, type Column, cell, heading, note, type Tone, table, titledList } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import { pathCell, pythonNote } from '../../render/python-summary';
import type { Subject, View } from '../../render/view';
import { field, known, mapReading } from '../../snapshot/reading';
import type { LibraryCopy, Snapshot } from '../../snapshot/schema';
import type { LibsData } from './schema';

export const libsColumns = columnNames(`name soname path realPath version kind defect.kind defect.detail foundVia
  selectedBy package forwardCompatibility.cudaVersion forwardCompatibility.driverBranches selected state`);

const columns: Column[] = [
  { title: 'Library', whenTight: 'wrap' },
  { title: 'Version' },
  { title: 'Kind' },
  { title: 'Loaded by' },
  { title: 'Found via' },
  { title: 'Path', whenTight: 'below' },
];

const legend = 'Loaded by: "system" is any ordinary program, "python" a framework in the Python environment.';

function kindCell({ kind, selectedBy }: LibraryCopy): Cell {
  const tones: Partial<Record<LibraryCopy['kind'], Tone>> = { broken: 'bad', stub: 'bad', compat: 'warning' };
  return { text: kind, tone: selectedBy.length > 0 || kind === 'broken' ? tones[kind] : undefined };
}

function row(copy: LibraryCopy, snapshot: Snapshot): Cell[] {
  return [
    { text: copy.soname, short: copy.soname.replace(/^lib/, '') },
    cell(copy.version),
    kindCell(copy),
    {
      text: copy.selectedBy.join(', '),
      short: copy.selectedBy.length > 1 ? 'both' : copy.selectedBy.join(),
      tone: 'good',
    },
    copy.foundVia[0] ?? '',
    pathCell(copy.path, snapshot),
  ];
}

export function libsView({ machine: { snapshot, copies } }: Subject): View<LibsData> {
  const libraries = copies.map((copy) => ({ ...copy, selected: copy.selectedBy.length > 0 }));
  const unreadableFolders = known(field(snapshot.libraries, 'unreadableFolders')) ?? [];
  const inventory = known(snapshot.libraries);
  const rows = copies.map((copy) => row(copy, snapshot));
  const absence = inventory ? 'No CUDA library was found.' : 'The libraries could not be listed.';
  const broken = copies.flatMap(({ path, defect }) => (defect ? `${path}: ${defect.detail}` : []));
  const unreadable = unreadableFolders.map(({ path, detail }) => `${path}: ${detail}`);
  return {
    data: {
      python: snapshot.python,
      libraries: mapReading(snapshot.libraries, () => libraries),
      unreadableFolders: field(snapshot.libraries, 'unreadableFolders'),
    },
    blocks: [
      ...(rows.length > 0 ? [table(columns, rows), note(legend)] : [note(absence)]),
      ...titledList(heading('Broken files', 2), broken),
      ...titledList(heading('Folders that could not be read', 2), unreadable),
      ...pythonNote(snapshot),
    ],
    columns: libsColumns,
    rows: libraries,
  };
}
