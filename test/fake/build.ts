import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const fakeRuntimes = {
  11: { version: '11.8.89', encoded: 11080, soname: 'libcudart.so.11.0' },
  12: { version: '12.9.79', encoded: 12090, soname: 'libcudart.so.12' },
  13: { version: '13.0.96', encoded: 13000, soname: 'libcudart.so.13' },
};

export type RuntimeMajor = keyof typeof fakeRuntimes;

// From the working directory, because a bundle that holds this file may lie anywhere.
export const sourcePath = (name = '') => resolve('test/fake/c', name);

const compileFlags = ['-Wall', '-Wextra', '-fPIC', '-fvisibility=hidden', '-D_GNU_SOURCE', `-I${sourcePath()}`];
const sharedSources = ['profile.c', 'calls.c', 'visible-devices.c'];
const common = ['profile.o', 'calls.o'];

export const inFolder = (folder: string) =>
  readdirSync(sourcePath(folder))
    .filter((name) => name.endsWith('.c'))
    .map((name) => join(folder, name));

const driver = { soname: 'libcuda.so.1', sources: inFolder('driver') };
// Like the real driver, it never calls its own exports through the loader.
const driverParts = [...common, 'visible-devices.o', '-Wl,-Bsymbolic', '-ldl', '-pthread'];
const nvml = { soname: 'libnvidia-ml.so.1', sources: inFolder('nvml') };

function runtime(major: RuntimeMajor) {
  const { soname, encoded } = fakeRuntimes[major];
  return { soname, sources: ['libcudart.c'], flags: [`-DRUNTIME_VERSION=${encoded}`, ...common, '-ldl'] };
}

// The optimiser doubles the time of a build. It is for the kernels of `burn`, and to strip the stubs.
const recipes = {
  libcuda: { ...driver, flags: ['-O1', ...driverParts] },
  oldLibcuda: { ...driver, flags: ['-DOLD_DRIVER', ...driverParts] },
  stubLibcuda: {
    ...driver,
    flags: [
      '-DSTUB_STATUS=34',
      '-O1',
      '-nostdlib',
      '-fno-stack-protector',
      '-ffunction-sections',
      '-fdata-sections',
      '-Wl,--gc-sections',
    ],
  },
  nvml: { ...nvml, flags: common },
  oldNvml: { ...nvml, flags: ['-DOLD_DRIVER', ...common] },
  // Its nvmlInit_v2 fails with 9, so every other call finds it uninitialised.
  stubNvml: { ...nvml, flags: ['-DSTUB_STATUS=1', '-O1'] },
  libcudart11: runtime(11),
  libcudart12: runtime(12),
  libcudart13: runtime(13),
  libnccl: { soname: 'libnccl.so.2', sources: ['libnccl.c'], flags: [] },
};

export type FakePaths = Record<keyof typeof recipes, string>;

function hashOfInputs(settings: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  const sources = readdirSync(sourcePath(), { recursive: true }).filter((name) => /\.[ch]$/.test(name));
  for (const name of sources.sort()) hash.update(name).update(readFileSync(sourcePath(name)));
  return hash.digest('hex').slice(0, 16);
}

function compileInto(folder: string): void {
  const cc = (...args: string[]) => execFileSync('cc', [...compileFlags, ...args], { cwd: folder });
  cc('-c', ...sharedSources.map((name) => sourcePath(name)));
  for (const [name, { soname, sources, flags }] of Object.entries(recipes)) {
    cc(
      '-shared',
      `-Wl,-soname,${soname},-z,defs`,
      '-o',
      `${name}.so`,
      ...sources.map((name) => sourcePath(name)),
      ...flags,
    );
  }
}

/** Workers may race: each builds in a folder of its own, and the first rename wins. */
export function buildOnce(settings: unknown, compile: (folder: string) => void): string {
  const folder = resolve('build/fake', hashOfInputs(settings));
  if (existsSync(folder)) return folder;
  mkdirSync(resolve(folder, '..'), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    compile(draft);
    chmodSync(draft, 0o755);
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

let built: FakePaths | undefined;

/** The fake libraries, compiled if their sources are new. All tests share these files: copy one to alter it. */
export function buildFakes(): FakePaths {
  if (built) return built;
  const folder = buildOnce([process.arch, compileFlags, recipes], compileInto);
  built = Object.fromEntries(Object.keys(recipes).map((name) => [name, join(folder, `${name}.so`)])) as FakePaths;
  return built;
}
