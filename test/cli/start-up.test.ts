import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runCli } from '../support/cli';

const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-start-'));
afterAll(() => rmSync(folder, { recursive: true }));

const watcher = join(folder, 'watcher.cjs');
writeFileSync(
  watcher,
  `require('node:child_process').spawn = () => {
    require('node:fs').writeSync(1, JSON.stringify(Object.keys(require.cache).filter((file) => file !== __filename)));
    process.exit();
  };`,
);

function loadedBeforeFirstProbe(command) {
  const files = JSON.parse(runCli([command], { NODE_OPTIONS: `--require ${JSON.stringify(watcher)}` }).stdout);
  return {
    names: files.map((file) => basename(file)),
    kilobytes: files.reduce((sum, file) => sum + statSync(file).size, 0) / 1000,
  };
}

// Parsing takes a millisecond for each 25 kB. The rules alone, or the libraries for tables, would pass these limits.
test.each(['devices', 'memory', 'versions', 'libs'])(
  '%s starts its first probe with only the parser loaded',
  (command) => {
    const { names, kilobytes } = loadedBeforeFirstProbe(command);
    expect(names).toEqual(['cuda-inspect.js', 'cli.js', expect.stringMatching(/^c-/)]);
    expect(kilobytes).toBeLessThan(120);
  },
);

test.each(['check', 'doctor'])('%s starts its first probe with only the common parts loaded', (command) => {
  const { names, kilobytes } = loadedBeforeFirstProbe(command);
  expect(names.length).toBeLessThan(8);
  expect(kilobytes).toBeLessThan(160);
});

test.each(['selftest', 'bandwidth', 'interop'])('%s starts its first probe before it loads the rules', (command) => {
  expect(loadedBeforeFirstProbe(command).kilobytes).toBeLessThan(400);
});
