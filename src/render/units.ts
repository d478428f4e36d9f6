export const mebibytes = (bytes: number): string => String(Math.round(bytes / 2 ** 20));

export const gibibytes = (bytes: number): string => (bytes / 2 ** 30).toFixed(1);

export const yesOrNo = (value: unknown): string => (value ? 'yes' : 'no');

export function bar(fraction: number, width: number): string {
  const filled = Math.round(Math.min(Math.max(fraction || 0, 0), 1) * width);
  return '█'.repeat(filled) + '░'.repeat(width - filled);
}

const levels = '▁▂▃▄▅▆▇█';

/** One column of a chart. Only nothing at all is at the lowest level. */
export const level = (fraction: number): string =>
  levels.charAt(Math.ceil(Math.min(Math.max(fraction, 0), 1) * (levels.length - 1)));

/** A value that holds from each moment to the next. A column shows its highest, so that a short peak is not lost. */
export function sparkline(points: [time: number, value: number][], width: number): string {
  const top = points.reduce((most, [, value]) => Math.max(most, value), 0);
  const [start = 0, end = 0] = [points[0]?.[0], points.at(-1)?.[0]];
  if (top === 0 || end <= start) return '';
  const columns: (number | undefined)[] = [];
  let [filledTo, held] = [0, 0];
  for (const [time, value] of points) {
    const column = Math.min(Math.floor(((time - start) / (end - start)) * width), width - 1);
    for (; filledTo < column; filledTo++) columns[filledTo] ??= held;
    columns[column] = Math.max(columns[column] ?? 0, value);
    held = value;
  }
  return columns.map((value = 0) => level(value / top)).join('');
}
