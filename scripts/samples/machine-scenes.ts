// Scenes for the pages about what a machine has: its GPUs, libraries and packages.
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cuInitReturns, withEnvironment } from '../../test/diagnose/cases/machines';
import { onWindows } from '../../test/diagnose/cases/platform/windows';
import { installMachine } from '../../test/fake/install';
import { h100 } from '../../test/fake/machines';
import { library } from '../../test/formats/gpu-code/bytes';
import type { Scenes } from './scenes';

/** Saves the recorded H100 under another name, after `alter` has changed it. */
function saveAltered(folder: string, name: string, alter: (snapshot) => void): void {
  const snapshot = JSON.parse(readFileSync(join(folder, 'h100.json'), 'utf8'));
  alter(snapshot);
  writeFileSync(join(folder, name), JSON.stringify(snapshot));
}

/** A process named `server`, whose pid is in `server.pid`. Its libcuda was deleted after it had loaded it. */
function serverAfterUpgrade(folder: string) {
  const machine = installMachine(h100(), { runtimes: [12] });
  symlinkSync('/bin/sh', join(folder, 'server'));
  const server = spawn('./server', ['-c', 'echo $$ > server.pid; read line'], {
    cwd: folder,
    env: { ...machine.env, LD_PRELOAD: 'libcuda.so.1 libcudart.so.12' },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  execFileSync('/bin/sh', ['-c', 'until [ -s server.pid ]; do sleep 0.01; done'], { cwd: folder, timeout: 10_000 });
  rmSync(realpathSync(join(machine.libDir, 'libcuda.so.1')));
  return {
    // Where a line wraps would otherwise depend on the length of the temporary folder's path.
    env: { ...machine.env, COLUMNS: '400' },
    steady: (output: string) =>
      output
        .replaceAll(machine.libDir, '/usr/lib/x86_64-linux-gnu')
        .replace(/(?<=[Pp]rocess )\d+/g, '4242')
        .replace(/(?<=uid )\d+/, '1000'),
    remove() {
      server.kill('SIGKILL');
      machine.remove();
    },
  };
}

export const machineScenes: Scenes = {
  'fake-server': serverAfterUpgrade,

  'made-up-library'(folder) {
    const targets = ['sm_80', 'sm_90', 'compute_90@8.4'];
    writeFileSync(join(folder, 'libkernels.so'), library(targets, targets, targets));
    return {};
  },

  'made-up-fleet'(folder) {
    mkdirSync(join(folder, 'fleet'));
    for (const number of [1, 2, 4, 7, 8]) copyFileSync(join(folder, 'h100.json'), `${folder}/fleet/node${number}.json`);
    saveAltered(folder, 'fleet/node3.json', ({ nvml }) => Object.assign(nvml.devices[0], { powerLimitWatts: 500 }));
    for (const number of [5, 6]) {
      saveAltered(folder, `fleet/node${number}.json`, ({ nvml }) =>
        Object.assign(nvml.devices[0], { persistenceMode: false }),
      );
    }
    return {};
  },

  'made-up-paths'(folder) {
    saveAltered(folder, 'private.json', ({ system }) => {
      system.environment.LD_LIBRARY_PATH = '/scratch/ana/acme/cuda-12.4/lib64:/home2/ben/miniconda3/lib';
    });
    return {};
  },

  'made-up-windows'(folder) {
    saveAltered(folder, 'windows.json', (snapshot) => {
      for (const change of [withEnvironment({ CUDA_VISIBLE_DEVICES: '1' }), cuInitReturns(100), onWindows])
        change(snapshot);
    });
    return {};
  },

  'oom-log'(folder) {
    copyFileSync('test/fixtures/logs/failed/oom-neighbour.txt', join(folder, 'oom.log'));
    return {};
  },
};
