import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildFakes } from '../fake/build';
import { compileSource } from './native-source.mjs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const everythingIn = (folder) => [
  folder,
  ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
];

/** `npm ci` ends with a build, so a fresh clone needs no second one. */
function isBuilt() {
  const inputs = ['package.json', 'package-lock.json', ...['src', 'scripts', 'native', 'data'].flatMap(everythingIn)];
  const builtAt = Math.min(changedAt('dist/cli.js'), changedAt('schemas/snapshot.json'));
  return inputs.every((path) => changedAt(path) < builtAt);
}

export async function setup() {
  const builds = [isBuilt() || promisify(execFile)(process.execPath, ['scripts/build.mjs']), compileSource()];
  buildFakes();
  await Promise.all(builds);
}
