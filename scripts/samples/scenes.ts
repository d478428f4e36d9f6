// Where the samples of the docs run: a folder of recordings, and for some a fake machine.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { machineScenes } from './machine-scenes';
import { workScenes } from './work-scenes';

/** The name that a sample uses, and the fixture that it stands for. All were recorded on a real GPU. */
const recordings = {
  'broken.json': 'snapshots/format-1/h100-old-compat.json',
  'h100.json': 'snapshots/format-1/h100.json',
  'train.log': 'logs/failed/assert-then-cublas.txt',
  'fork-join.dot': 'graphs/fork-join-verbose.dot',
  'wild-store.core': 'core-dumps/wild-store.gz',
};

/** What a scene adds to the folder of recordings. An installed fake machine is one. */
interface Setting {
  env?: Record<string, string>;
  /** Replaces what differs from run to run, such as a pid or the time. */
  steady?(output: string): string;
  remove?(): void;
}

export type Scenes = Record<string, (folder: string) => Setting>;

const scenes: Scenes = { recordings: () => ({}), ...machineScenes, ...workScenes };

export interface Scene {
  folder: string;
  env: Record<string, string>;
  steady(output: string): string;
}

function furnish(folder: string): void {
  for (const [name, fixture] of Object.entries(recordings)) {
    const bytes = readFileSync(join('test/fixtures', fixture));
    writeFileSync(join(folder, name), fixture.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  }
  mkdirSync(join(folder, '.bin'));
  symlinkSync(resolve('bin/cuda-inspect.js'), join(folder, '.bin/cuda-inspect'));
}

export function inScene<T>(name = 'recordings', act: (scene: Scene) => T): T {
  const setUp = scenes[name];
  if (!setUp) throw new Error(`There is no scene ${name}`);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cuda-inspect-sample-')));
  let setting: Setting = {};
  try {
    furnish(folder);
    setting = setUp(folder);
    return act({
      folder,
      env: { PATH: `${folder}/.bin:${dirname(process.execPath)}:/usr/bin:/bin`, LANG: 'C.UTF-8', ...setting.env },
      steady: (output) => (setting.steady?.(output) ?? output).replaceAll(folder, '/home/user'),
    });
  } finally {
    setting.remove?.();
    rmSync(folder, { recursive: true, force: true });
  }
}
