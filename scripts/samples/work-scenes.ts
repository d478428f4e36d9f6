// Scenes for the pages about work on a GPU: a wrapped program, a load or a live view.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildFakes, buildOnce } from '../../test/fake/build';
import { installMachine } from '../../test/fake/install';
import { type Activity, a40x10, activity, GiB, h100, manyGpus } from '../../test/fake/machines';
import { recordedDump } from '../../test/formats/recorded-dumps';
import type { Scenes } from './scenes';

const cc = (cwd: string, ...args: string[]) => execFileSync('cc', ['-std=gnu11', '-D_GNU_SOURCE', ...args], { cwd });

/** A program with a faulting kernel, on a fake driver that hands over a real GPU's core dump. */
function faultingApp(folder: string) {
  const [app, driver] = [resolve('scripts/samples/faulting-app.c'), resolve('test/commands/run/programs/driver.c')];
  const dump = recordedDump('wild-store');
  const built = buildOnce([process.arch, readFileSync(app, 'utf8'), readFileSync(driver, 'utf8'), dump], (cwd) => {
    const library = (name: string, ...flags: string[]) =>
      cc(cwd, '-shared', '-fPIC', `-Wl,-Bsymbolic,-soname,${name}`, '-o', name, driver, ...flags, '-ldl', '-pthread');
    library('libcuda.so.1');
    library('libcudadebugger.so.1', '-DDEBUGGER');
    writeFileSync(join(cwd, 'wild-store'), dump);
    copyFileSync(app, join(cwd, 'app.c'));
    // The dump has its kernel's source in /home/user/job.
    cc(cwd, '-g', `-fdebug-prefix-map=${cwd}=/home/user/job`, '-o', 'app', join(cwd, 'app.c'), 'libcuda.so.1');
  });
  symlinkSync(join(built, 'app'), join(folder, 'app'));
  return {
    env: { LD_LIBRARY_PATH: built, FAKE_DUMPS: built },
    steady: (output: string) => output.replace(/process \d+/g, 'process 4016'),
  };
}

/** A program that uses a memory pool and a graph, on a fake H100. */
function servingApp(folder: string) {
  const app = resolve('scripts/samples/serving-app.c');
  const built = buildOnce([process.arch, readFileSync(app, 'utf8')], (cwd) => {
    cc(cwd, '-rdynamic', '-o', 'app', app, buildFakes().libcuda);
  });
  symlinkSync(join(built, 'app'), join(folder, 'app'));
  return installMachine(h100(), { logCalls: false });
}

/** Three fake H100s, whose utilisation is the same and whose work is not. */
function busyGpus() {
  const jobs: [uid: number, command: string, gibibytes: number, watts: number, figures: Activity][] = [
    [1000, 'python train.py', 61, 690, { sm: 98, tensor: 88, fp32: 2, dram: 31 }],
    [1000, 'python serve.py', 72, 410, { sm: 91, tensor: 9, fp32: 3, dram: 83 }],
    [1001, './simulate', 3, 130, { sm: 4, fp32: 1, dram: 1 }],
  ];
  const machine = manyGpus(jobs.length);
  for (const [index, [uid, command, gibibytes, watts, figures]] of jobs.entries()) {
    const gpu = machine.gpus[index];
    Object.assign(gpu, {
      activity: activity({ kernel: 100, ...figures }),
      utilization: { gpuPercent: 100, memoryPercent: figures.dram },
      memory: { ...gpu.memory, usedBytes: gibibytes * GiB },
      processes: [{ pid: 4016 + index, uid, command, usedBytes: gibibytes * GiB }],
      powerDrawMilliwatts: watts * 1000,
      temperatureCelsius: 35 + Math.round(watts / 20),
    });
  }
  return {
    ...installMachine(machine, { logCalls: false }),
    steady: (output: string) => output.replace(/^\d{4}-\S+Z/m, '2026-12-31T09:00:00Z'),
  };
}

export const workScenes: Scenes = {
  'fake-a40s': () => installMachine(a40x10()),
  'faulting-app': faultingApp,
  'serving-app': servingApp,
  'busy-gpus': busyGpus,
  'torch-graph': (folder) => {
    copyFileSync('test/fixtures/graphs/torch-inference.dot', join(folder, 'inference.dot'));
    return {};
  },
};
