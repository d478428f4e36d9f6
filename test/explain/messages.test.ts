import { expect, test } from 'vitest';
import { rules } from '../../src/diagnose/engine/rules';
import { explain } from '../../src/explain';
import { platforms } from '../../src/explain/log/platform-notes';
import { rowClues } from '../../src/explain/log/row-clues';
import { rows } from '../../src/explain/messages';
import { toPlainText } from '../../src/explain/plain-text';
import { allFindings, inLog } from './support';

const examples = rows.flatMap((row) => [row.example].flat().map((example) => [example, row] as const));
const clueOf = (example, row) => [...rowClues(toPlainText(inLog(example)))].find((clue) => clue.row === row);

const firstMatches = new Map();
function firstMatchOf(example) {
  if (!firstMatches.has(example)) firstMatches.set(example, explain(inLog(example), allFindings)[0]);
  return firstMatches.get(example);
}

test.each(examples)('%j is explained by its row', (example, row) => {
  const subject = clueOf(example, row)?.subject;
  if (!subject) throw new Error('The row does not apply to its example, or another row takes the example first.');
  const identity = 'code' in subject ? { code: subject.code } : { name: 'id' in subject ? subject.id : subject.name };
  const first = firstMatchOf(example);
  expect(first).toMatchObject({ ...identity, ...(row.role && { role: row.role }) });
  expect(first?.notes.join(' ')).not.toMatch(/\bundefined\b(?! symbol| reference)|NaN/);
});

test('anchors are ASCII, and patterns keep no state between lines', () => {
  for (const { anchor, before, after, line } of rows) {
    for (const words of [anchor].flat()) expect(words).toMatch(/^[!-~][ -~]{3,}$/);
    for (const pattern of [before, after, line]) expect(pattern?.flags ?? '').not.toMatch(/[gy]/);
  }
});

test("an explanation of a row's own is complete, and has a name that nothing else has", () => {
  const named = new Map<string, unknown>(rules.map(({ id, about }) => [id, about]));
  for (const [example, row] of examples) {
    const clue = clueOf(example, row);
    for (const subject of [clue?.subject, ...(clue?.alternatives ?? [])]) {
      if (subject?.api !== 'message') continue;
      const { name, explanation } = subject;
      expect(name).toMatch(/^[a-z0-9]+(?:-[a-z0-9]+)+$/);
      expect(named.get(name) ?? explanation, name).toEqual(explanation);
      named.set(name, explanation);
      expect(explanation.meaning, name).not.toBe('');
      if (row.role !== 'noise') expect(explanation.actions, name).not.toEqual([]);
    }
  }
});

test('a platform names only subjects that exist', () => {
  const names = examples.map(([example]) => firstMatchOf(example)?.name);
  const named = platforms.flatMap(({ subjects }) => subjects).filter((key) => /^[a-z]+-/.test(String(key)));
  expect(named.filter((name) => !names.includes(name))).toEqual([]);
});
