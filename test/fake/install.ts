import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildFakes } from './build';
import { type FileTree, replaceFile, updateTree } from './file-tree';
import { hostFiles } from './host-files';
import { installLibcuda, installNvml, installRuntime } from './libraries';
import type { Machine } from './machines/profile';
import type { Fault, InstallOptions } from './options';
import { profileText } from './profile-text';

export type { Fault, InstallOptions };

export interface LoggedCall {
  pid: number;
  call: string;
  /** The index in the profile's `gpus`, for a call about one. */
  device: number | undefined;
}

export interface InstalledMachine {
  root: string;
  libDir: string;
  /** To be laid over a child's environment. */
  env: Record<string, string>;
  /** Every call so far from any process, constructors included. Stubs log nothing. */
  calls(): LoggedCall[];
  /** Rewrites the answers and the host files, but not the libraries. `changes` go over the options in force. */
  update(profile: Machine, changes?: InstallOptions): void;
  remove(): void;
}

const platformFolders = {
  wsl: 'usr/lib/wsl/lib',
  jetson: `usr/lib/${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu/nvidia`,
};

/** A fault on a misspelt call would never fire, and its test could pass for the wrong reason. */
function checkCallsExist(faults: Fault[] = []): void {
  for (const { call } of faults) {
    const exists = Object.values(buildFakes()).some((path) => readFileSync(path).includes(`${call}\0`));
    if (!exists) throw new Error(`no fake library has the call ${call}`);
  }
}

export function readCalls(log: string): LoggedCall[] {
  const wholeLines = readFileSync(log, 'utf8').split('\n').slice(0, -1);
  return wholeLines.map((line) => {
    const [pid, call, device] = line.split(' ');
    return { pid: Number(pid), call, device: device === '-1' ? undefined : Number(device) };
  });
}

const freshFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'cuda-inspect-fake-')));

/** Lays out a machine's driver libraries and host files in an empty folder. */
export function installMachine(
  profile: Machine,
  given: InstallOptions = {},
  makeFolder = freshFolder,
): InstalledMachine {
  checkCallsExist(given.faults);
  const hasGpu = profile.gpus.length > 0;
  let options = { ...given, kernelModule: given.kernelModule ?? hasGpu };

  const folder = makeFolder();
  const [root, profilePath, log] = ['root', 'profile', 'calls'].map((name) => join(folder, name));
  const libDir = profile.platform ? join(root, platformFolders[profile.platform]) : join(folder, 'lib');
  mkdirSync(libDir, { recursive: true });
  writeFileSync(log, '');
  // Some tests run the program as another user.
  chmodSync(folder, 0o755);
  chmodSync(log, 0o666);

  if (options.libcuda ?? hasGpu) installLibcuda(libDir, profile, options);
  if (options.nvml ?? hasGpu) installNvml(libDir, profile, options);
  for (const major of options.runtimes ?? []) installRuntime(libDir, major);

  let tree: FileTree = {};
  const write = (machine: Machine) => {
    // Host files first, so that a process is in /proc by the time NVML lists it.
    const next = hostFiles(machine, options);
    updateTree(root, tree, next);
    tree = next;
    replaceFile(profilePath, profileText(machine, options));
  };
  write(profile);

  return {
    root,
    libDir,
    env: {
      LD_LIBRARY_PATH: libDir,
      CUDA_INSPECT_ROOT: root,
      FAKE_CUDA_PROFILE: profilePath,
      ...(options.logCalls !== false && { FAKE_CUDA_CALL_LOG: log }),
    },
    calls: () => readCalls(log),
    update(machine, changes = {}) {
      checkCallsExist(changes.faults);
      options = { ...options, ...changes };
      write(machine);
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
