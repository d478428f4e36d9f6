import { readFileSync, writeFileSync } from 'node:fs';
import { doctorPicture } from './doctor-picture';
import { findingsDoc } from './findings-doc';
import { pages, withFreshSamples } from './samples';

const named = process.argv.slice(2);
if (named.length === 0) {
  writeFileSync('docs/findings.md', findingsDoc());
  writeFileSync('docs/doctor.svg', doctorPicture());
}
for (const page of named.length > 0 ? named : pages) writeFileSync(page, withFreshSamples(readFileSync(page, 'utf8')));
