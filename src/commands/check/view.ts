import { type Check, type Column, checkMarks, table, toned } from '../../render/blocks';
import { columnNames } from '../../render/csv';
import type { View } from '../../render/view';
import type { CheckData } from './schema';
import type { Requirement } from './settings';

export const checkColumns = columnNames('name expected actual ok');

const columns: Column[] = [
  { title: '' },
  { title: 'Requirement' },
  { title: 'Expected' },
  { title: 'Actual', whenTight: 'wrap' },
];

export function checkView(requirements: Requirement[], missing: string[], notExamined: string[]): View<CheckData> {
  const unmet = requirements.filter(({ ok }) => !ok).map(({ name }) => name);
  const ok = unmet.length === 0 && missing.length === 0;
  const rows = requirements.map(({ decided: _, isWaived: __, ...requirement }) => requirement);
  const checks = requirements.map(
    ({ name, expected, actual, ok: isMet, isWaived }): Check => ({
      name,
      status: isWaived ? 'skipped' : isMet ? 'pass' : 'fail',
      detail: `expected: ${expected}; actual: ${actual}`,
    }),
  );
  const cells = rows.map((row) => [checkMarks[row.ok ? 'pass' : 'fail'], row.name, row.expected, row.actual]);
  const shortfalls = [
    unmet.length > 0 && `Not met: ${unmet.join(', ')}.`,
    missing.length > 0 && `Missing from the snapshot: ${missing.join(', ')}.`,
  ];
  // Only a yes can be taken for more than it is.
  const limits = ok && notExamined.length > 0 ? [toned(`Not examined: ${notExamined.join('; ')}.`, 'faint')] : [];
  return {
    data: { ok, requirements: rows, notExamined },
    blocks: [table(columns, cells)],
    closing: [
      ...limits,
      toned(shortfalls.filter(Boolean).join(' ') || 'Every requirement is met.', ok ? 'good' : 'bad'),
    ],
    columns: checkColumns,
    rows,
    checks,
  };
}
