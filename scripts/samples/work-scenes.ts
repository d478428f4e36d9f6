// Scenes for the pages about work on a GPU: a wrapped program, a load or a live view.
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildOnce } from '../../test/fake/build';
import { installMachine } from '../../test/fake/install';
import { a40x10 } from '../../test/fake/machines';
import { recordedDump } from '../../test/formats/recorded-dumps';
import type { Scenes } from './scenes';

/** A program with a faulting kernel, on a fake driver that hands over a real GPU's core dump. */
function faultingApp(folder: string) {
  const [app, driver] = ['scripts/samples/faulting-app.c', 'test/commands/run/programs/driver.c'].map((path) =>
    resolve(path),
  );
  const dump = recordedDump('wild-store');
  const built = buildOnce([process.arch, readFileSync(app, 'utf8'), readFileSync(driver, 'utf8'), dump], (cwd) => {
    const cc = (...args: string[]) => execFileSync('cc', ['-std=gnu11', '-D_GNU_SOURCE', ...args], { cwd });
    const library = (name: string, ...flags: string[]) =>
      cc('-shared', '-fPIC', `-Wl,-Bsymbolic,-soname,${name}`, '-o', name, driver, ...flags, '-ldl', '-pthread');
    library('libcuda.so.1');
    library('libcudadebugger.so.1', '-DDEBUGGER');
    writeFileSync(join(cwd, 'wild-store'), dump);
    // The dump has its kernel's source in /home/user/job.
    writeFileSync(join(cwd, 'app.c'), readFileSync(app));
    cc('-g', `-fdebug-prefix-map=${cwd}=/home/user/job`, '-o', 'app', join(cwd, 'app.c'), 'libcuda.so.1');
  });
  symlinkSync(join(built, 'app'), join(folder, 'app'));
  return {
    env: { LD_LIBRARY_PATH: built, FAKE_DUMPS: built },
    steady: (output: string) => output.replace(/process \d+/g, 'process 4016'),
  };
}

export const workScenes: Scenes = {
  'fake-a40s': () => installMachine(a40x10()),
  'faulting-app': faultingApp,
};
