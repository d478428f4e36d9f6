import { type Column, inTable, type Styled, type Table } from './blocks';
import { printable, widest } from './text';

export interface LaidOutColumn extends Column {
  cells: Styled[];
  width: number;
  /** Spaces before the column. */
  gap: number;
}

export interface Layout {
  columns: LaidOutColumn[];
  /** Shown on a line of its own under each row. */
  below?: LaidOutColumn | undefined;
}

const narrowestColumn = 12;

const measure = (column: Column, cells: Styled[]) => widest([column.title, ...cells.map(({ text }) => text)]);

function shorten(column: LaidOutColumn): void {
  column.cells = column.cells.map((cell) => ({ ...cell, text: printable(cell.short ?? cell.text) }));
  column.width = measure(column, column.cells);
}

/** Gives up the least that makes a table fit: whole names and paths come before spacing and optional columns. */
export function layOut({ columns: definitions, rows }: Table, width: number): Layout {
  let columns = definitions.map((column, place): LaidOutColumn => {
    const cells = rows.map((row) => inTable(row[place] ?? '')).map((cell) => ({ ...cell, text: printable(cell.text) }));
    const titled = { ...column, title: printable(column.title) };
    return { ...titled, cells, width: measure(titled, cells), gap: place === 0 ? 0 : 2 };
  });
  const excess = () => columns.reduce((sum, column) => sum + column.gap + column.width, 0) - width;
  const whileTight = (candidates: LaidOutColumn[], change: (column: LaidOutColumn) => void) => {
    for (const column of candidates.toReversed()) if (excess() > 0) change(column);
  };
  const withRule = (rule: Column['whenTight']) => columns.filter(({ whenTight }) => whenTight === rule);
  const remove = (column: LaidOutColumn) => {
    columns = columns.filter((other) => other !== column);
  };
  const narrow = (column: LaidOutColumn) => {
    column.width = Math.max(Math.min(column.width, narrowestColumn), column.width - excess());
  };
  const closeGap = (column: LaidOutColumn) => {
    column.gap = Math.min(column.gap, 1);
  };

  let below: LaidOutColumn | undefined;
  whileTight(withRule('below'), shorten);
  whileTight(withRule('below'), (column) => {
    below = column;
    remove(column);
  });
  whileTight(withRule('drop'), remove);
  whileTight(withRule('cut'), narrow);
  whileTight(withRule(undefined), shorten);
  whileTight(
    columns.filter(({ align }) => align === 'right'),
    closeGap,
  );
  whileTight(withRule('wrap'), shorten);
  const sharing = withRule('share');
  for (let most = width; excess() > 0 && most >= narrowestColumn && sharing.length > 0; most--) {
    for (const column of sharing) column.width = Math.min(column.width, Math.max(most, column.leastWidth ?? 0));
  }
  whileTight(columns, closeGap);
  whileTight(withRule('wrap'), narrow);
  whileTight(
    columns.toSorted((left, right) => left.width - right.width),
    narrow,
  );
  return { columns, below };
}
