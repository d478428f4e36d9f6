import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Redrawer } from '../../src/cli/live/redraw';
import { fields, heading, paragraph, table } from '../../src/render/blocks';
import { csvColumns, csvHeader, csvRows } from '../../src/render/csv';
import { renderJson, withPlainValues } from '../../src/render/json';
import { renderMarkdown } from '../../src/render/markdown';
import { renderTerminal } from '../../src/render/terminal';
import { widthOf, wrap } from '../../src/render/text';
import { unavailable } from '../../src/snapshot/reading';
import { unsafeCharacters } from '../../src/snapshot/text';

const style = { width: 80, color: false, verbose: false };
const outsideText = fc.string({
  unit: fc.constantFrom(...'ab /|`*<>[]\\"=,\n\r\t\x1b\x07\x9b\u202e\u0301漢😀'),
  maxLength: 120,
});

const everyShape = (text) => [
  heading(text),
  paragraph(text),
  fields([[text, text]]),
  table([{ title: 'A' }, { title: 'B', whenTight: 'wrap' }], [[text, unavailable('failed', text)]]),
  {
    kind: 'findings',
    findings: [
      { id: 'x', severity: 'error', title: text, deviceUuids: [], evidence: [text], fix: [{ text, command: text }] },
    ],
  },
];

describe('text from outside', () => {
  it('reaches no terminal, Markdown or JSON with a control character in it', () => {
    fc.assert(
      fc.property(outsideText, (text) => {
        for (const output of [
          renderTerminal(everyShape(text), style),
          renderMarkdown(everyShape(text)),
          renderJson({ text }),
        ]) {
          expect(output.replaceAll('\n', '').match(unsafeCharacters)).toBeNull();
        }
        expect(JSON.parse(renderJson({ text }))).toEqual({ text });
      }),
    );
  });

  it('makes no markup, link or mention in Markdown', () => {
    const markdown = renderMarkdown([table([{ title: 'Name' }], [['a|b <img> [x](y) @me *z* _u_ a_b http://h\n# H']])]);
    expect(markdown.split('\n')[2]).toBe(
      '| a\\|b \\<img\\> \\[x\\](y) \\@me \\*z\\* \\_u\\_ a_b http\\://h\\\\n\\# H |',
    );
  });

  it('cannot close the code block of a fix', () => {
    expect(renderMarkdown(everyShape('```').slice(-1))).toContain('  ````sh\n  ```\n  ````');
  });

  it('makes no formula or new row in CSV', () => {
    const rows = [
      { name: '=cmd()', note: 'a,"b"\nc', memory: { bytes: -1, free: unavailable('failed', '') }, tags: ['x', 'y'] },
    ];
    const columns = csvColumns(rows, ['*']);
    expect(csvHeader(columns) + csvRows(rows, columns)).toBe(
      `name,note,memory.bytes,memory.free,tags\n'=cmd(),"a,""b""\\nc",-1,,"x;y"\n`,
    );
  });
});

describe('a table', () => {
  it('fits its width whatever it holds', () => {
    const columns = [
      { title: 'N', align: 'right' },
      { title: 'W', whenTight: 'wrap' },
      { title: 'C', whenTight: 'cut' },
      { title: 'B', whenTight: 'below' },
    ];
    const rows = fc.array(fc.array(outsideText, { minLength: 4, maxLength: 4 }), { maxLength: 4 });
    fc.assert(
      fc.property(rows, fc.integer({ min: 40, max: 140 }), (cells, width) => {
        for (const line of renderTerminal([table(columns, cells)], { ...style, width }).split('\n'))
          expect(widthOf(line)).toBeLessThanOrEqual(width);
      }),
    );
  });

  it('lines up wide characters', () => {
    expect(
      renderTerminal(
        [
          table(
            [{ title: 'A' }, { title: 'B' }],
            [
              ['漢字', '1'],
              ['abc', '2'],
            ],
          ),
        ],
        style,
      ),
    ).toBe('A     B\n漢字  1\nabc   2\n');
  });

  it('keeps its columns in line, and each row over what is below it, through many rows', () => {
    const columns = [{ title: 'N', align: 'right' }, { title: 'W' }, { title: 'B', whenTight: 'below' }];
    const numbers = Array.from({ length: 101 }, (_, number) => String(number));
    const rows = numbers.map((number) => [number, 'w', number.padEnd(78, '.')]);
    expect(renderTerminal([table(columns, rows)], style)).toBe(
      `  N  W\n${rows.map(([number, , below]) => `${number.padStart(3)}  w\n  ${below}\n`).join('')}`,
    );
  });

  it('colours only the text of a cell, and only when asked', () => {
    const blocks = [
      table(
        [{ title: 'A', align: 'right' }, { title: 'B' }],
        [
          [{ text: 'x', tone: 'bad' }, 'y'],
          ['abc', ''],
        ],
      ),
    ];
    expect(renderTerminal(blocks, style)).toBe('  A  B\n  x  y\nabc\n');
    expect(renderTerminal(blocks, { ...style, color: true })).toBe(
      '\x1b[1m  A  B\x1b[22m\n  \x1b[31mx\x1b[39m  y\nabc\n',
    );
  });

  it('loses none of a text that is mostly combining marks', () => {
    const text = `${'a'.repeat(20)}${'\u0301'.repeat(2000)}`;
    expect(renderTerminal([table([{ title: 'A' }], [[text]])], style).replaceAll('\n', '')).toBe(`A${text}`);
  });

  it('breaks a long path after a slash', () => {
    expect(wrap('/usr/local/cuda/lib64', 12)).toEqual(['/usr/local/', 'cuda/lib64']);
  });
});

it('a value that could not be read is null, with its pointer and reason', () => {
  expect(withPlainValues({ list: [{ 'a/b': unavailable('failed', 'why', 7), zero: 0 }] })).toEqual({
    list: [{ 'a/b': null, zero: 0 }],
    unavailable: { '/list/0/a~1b': { reason: 'failed', detail: 'why', status: 7 } },
  });
});

it('a frame is drawn over the last, and never grows past the screen', () => {
  const redrawer = new Redrawer({ rows: 4, columns: 80 });
  expect(redrawer.redraw('1\n2\n3\n4\n5\n')).toContain('… 3 more lines');
  expect(redrawer.redraw('1\n')).toBe('\x1b[H\x1b[?7l\x1b[K1\n\x1b[?7h\x1b[J');
});

it('columns keep their gaps where a cell is wrapped in any case', () => {
  const columns = [{ title: 'Arch' }, { title: 'Runs' }, { title: 'Why', whenTight: 'wrap' }];
  const rows = [['sm_120', 'native', 'word '.repeat(20)]];
  expect(renderTerminal([{ kind: 'table', columns, rows }], { width: 80, color: false })).toContain(
    'sm_120  native  word',
  );
});
