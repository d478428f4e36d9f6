import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { doctorPicture } from '../scripts/doctor-picture';
import { findingsDoc } from '../scripts/findings-doc';
import { pages, withFreshSamples } from '../scripts/samples';

it.each([
  ['docs/findings.md', findingsDoc],
  ['docs/doctor.svg', doctorPicture],
])('%s is what `npm run docs` writes', (file, written) => {
  expect(readFileSync(file, 'utf8')).toBe(written());
});

it.each(pages)('the samples of %s are what the program prints', { tags: ['slow'] }, (page) => {
  const text = readFileSync(page, 'utf8');
  expect(text).toBe(withFreshSamples(text));
});

it.each(pages)('%s links only to files that exist', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
    join(dirname(page), target),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
