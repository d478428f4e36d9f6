import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { buildFakes } from '../fake/build';
import { compileSource } from './native-source.mjs';

export async function setup() {
  const builds = [promisify(execFile)(process.execPath, ['scripts/build.mjs']), compileSource()];
  buildFakes();
  await Promise.all(builds);
}
