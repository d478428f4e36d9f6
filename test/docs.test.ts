import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { doctorPicture } from '../scripts/doctor-picture';
import { findingsDoc } from '../scripts/findings-doc';

it.each([
  ['docs/findings.md', findingsDoc],
  ['docs/doctor.svg', doctorPicture],
])('%s is what `npm run docs` writes', (file, written) => {
  expect(readFileSync(file, 'utf8')).toBe(written());
});

it.each(['README.md', ...readdirSync('docs').map((name) => join('docs', name))])(
  '%s links only to files that exist',
  (page) => {
    const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    );
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  },
);
