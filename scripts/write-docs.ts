import { writeFileSync } from 'node:fs';
import { doctorPicture } from './doctor-picture';
import { findingsDoc } from './findings-doc';

writeFileSync('docs/findings.md', findingsDoc());
writeFileSync('docs/doctor.svg', doctorPicture());
