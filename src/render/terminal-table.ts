import { type Column, inTable, type Styled, type Table } from './blocks';
import { paint, type Style } from './style';
import { cut, printable, widest, wrap } from './text';

interface LaidOutColumn extends Column {
  cells: Styled[];
  width: number;
  /** Spaces before the column. */
  gap: number;
}

interface Layout {
  columns: LaidOutColumn[];
  /** Shown on a line of its own under each row. */
  below?: LaidOutColumn | undefined;
}

const narrowestColumn = 12;
const roomyColumn = 40;

const measure = (column: Column, cells: Styled[]) => widest([column.title, ...cells.map(({ text }) => text)]);

function shorten(column: LaidOutColumn): void {
  column.cells = column.cells.map((cell) => ({ ...cell, text: printable(cell.short ?? cell.text) }));
  column.width = measure(column, column.cells);
}

/** Gives up the least that makes a table fit: whole names and paths come before spacing and optional columns. */
function layOut({ columns: definitions, rows }: Table, width: number): Layout {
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
  // Columns that touch are hard to read, so they give up their gaps only where that spares a wrapped line or a name.
  const total = (amounts: number[]) => amounts.reduce((sum, amount) => sum + Math.max(0, amount), 0);
  const inGaps = total(columns.map(({ gap }) => gap - 1));
  const inWrapping = total(withRule('wrap').map((column) => column.width - roomyColumn));
  if (excess() <= inGaps || excess() > inWrapping) whileTight(columns, closeGap);
  whileTight(withRule('wrap'), narrow);
  whileTight(
    columns.toSorted((left, right) => left.width - right.width),
    narrow,
  );
  return { columns, below };
}

const belowIndent = '  ';

const borders = 'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left middle right';
const noBorders = Object.fromEntries(borders.split(' ').map((name) => [name, '']));

/** cli-table3's time is quadratic in the rows of one table. Our widths are fixed, so separate tables line up. */
const linesPerBatch = 16;

/** Has cli-table3 draw one line of text for each list of cells. */
function draw(columns: LaidOutColumn[], lines: string[][]): string[] {
  const CliTable: typeof import('cli-table3') = require('cli-table3');
  return Array.from({ length: Math.ceil(lines.length / linesPerBatch) }).flatMap((_, batch) => {
    const table = new CliTable({
      chars: noBorders,
      style: { head: [], border: [], compact: true, 'padding-right': 0 },
      colWidths: columns.map(({ gap, width }) => gap + width),
      colAligns: columns.map(({ align }) => align ?? 'left'),
    });
    for (const cells of lines.slice(batch * linesPerBatch, (batch + 1) * linesPerBatch))
      table.push(columns.map(({ gap }, place) => ({ content: cells[place], style: { 'padding-left': gap } })));
    return table
      .toString()
      .split('\n')
      .map((line) => line.trimEnd());
  });
}

const mostRemembered = 256;
const drawnLines = new Map<string, string>();

/** A live view draws most of its lines again in each frame, and cli-table3 would take a third of its time. */
function drawRemembering(columns: LaidOutColumn[], lines: string[][]): string[] {
  if (lines.length > mostRemembered) return draw(columns, lines);
  if (drawnLines.size > mostRemembered) drawnLines.clear();
  const shape = columns.map(({ gap, width, align }) => [gap, width, align]).join();
  const keyOf = (cells: string[]) => [shape, ...cells].join('\n');
  const fresh = lines.filter((cells) => !drawnLines.has(keyOf(cells)));
  for (const [place, line] of draw(columns, fresh).entries()) drawnLines.set(keyOf(fresh[place] ?? []), line);
  return lines.map((cells) => drawnLines.get(keyOf(cells)) ?? '');
}

/** The cells of each line of a row. cli-table3's own wrapping would cut off a long path, so the text is wrapped here. */
function wrapRow(style: Style, columns: LaidOutColumn[], cellOf: (column: LaidOutColumn) => Styled): string[][] {
  const cells = columns.map((column) => {
    const { text, tone } = cellOf(column);
    const lines = column.whenTight === 'cut' ? [cut(text, column.width)] : wrap(text, column.width);
    return lines.map((line) => paint(style, line, tone));
  });
  const height = Math.max(...cells.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) => cells.map((lines) => lines[line] ?? ''));
}

export function tableLines(table: Table, style: Style): string[] {
  const { columns: all, below } = layOut(table, style.width);
  // cli-table3 would widen an empty first column to one space.
  const columns = all.filter(({ gap, width }) => gap + width > 0);
  const header = wrapRow(style, columns, ({ title }) => ({ text: title }));
  const rows = table.rows.map((_, row) => wrapRow(style, columns, ({ cells }) => cells[row] ?? { text: '' }));
  const drawn = drawRemembering(columns, [header, ...rows].flat());
  let next = header.length;
  const body = rows.flatMap(({ length }, row) => {
    const beneath = below?.cells[row]?.text;
    next += length;
    return [
      ...drawn.slice(next - length, next),
      ...(beneath ? wrap(beneath, style.width - belowIndent.length) : []).map(
        (line) => belowIndent + paint(style, line, 'faint'),
      ),
    ];
  });
  return [...drawn.slice(0, header.length).map((line) => paint(style, line, 'strong')), ...body];
}
