import koffi, { type LibraryHandle } from 'koffi';

export const processConstants = { PR_SET_PDEATHSIG: 1, SIGKILL: 9, RLIMIT_CORE: 4, RLIMIT_AS: 9, F_SETFD: 2 } as const;

const isLinux = process.platform === 'linux';

// Node itself links the C library and libdl, so this finds their functions under glibc and musl alike.
const ownProcess = () => koffi.load(null);

const limitCall = (name: string) => ownProcess().func(name, 'int', ['int', 'void *']);

/** A process blocked in a driver call runs no JavaScript, so only the kernel can end it when its parent dies. */
export function dieWithParent(): void {
  if (!isLinux) return;
  const prctl = ownProcess().func('prctl', 'int', ['int', 'ulong', 'ulong', 'ulong', 'ulong']);
  prctl(processConstants.PR_SET_PDEATHSIG, processConstants.SIGKILL, 0, 0, 0);
}

/** A crash is an answer here; it should not leave a core file in the user's folder. */
export function forgoCoreDumps(): void {
  if (!isLinux) return;
  const softAndHardZero = Buffer.alloc(16);
  limitCall('setrlimit')(processConstants.RLIMIT_CORE, softAndHardZero);
}

/** What `ulimit -Sv hard` does, for this process alone. */
export function liftAddressSpaceLimit(): void {
  if (!isLinux) return;
  const softAndHard = new BigUint64Array(2);
  limitCall('getrlimit')(processConstants.RLIMIT_AS, softAndHard);
  limitCall('setrlimit')(processConstants.RLIMIT_AS, softAndHard.copyWithin(0, 1));
}

/** Starts another program in this process, with the same first four descriptors. Node has marked those to be closed. */
export function replaceProcess(words: string[], variables: string[]): never {
  const fcntl = ownProcess().func('fcntl', 'int', ['int', 'int', 'int']);
  for (const descriptor of [0, 1, 2, 3]) fcntl(descriptor, processConstants.F_SETFD, 0);
  const execve = ownProcess().func('execve', 'int', ['const char *', 'const char **', 'const char **']);
  execve(words[0], [...words, null], [...variables, null]);
  throw new Error(`execve failed with errno ${koffi.errno()}`);
}

/** The path by which the loader reached a library, links unresolved. */
export function loadedPathOf(library: LibraryHandle, symbol: string): string | undefined {
  if (!isLinux) return undefined;
  try {
    // Dl_info is four pointers, and the first is the file's name.
    const info = Buffer.alloc(32);
    const found = ownProcess().func('dladdr', 'int', ['void *', 'void *'])(library.symbol(symbol), info);
    return found ? koffi.decode(info, 'const char *') : undefined;
  } catch {
    return undefined;
  }
}

/**
 * C's `time`, which writes the time to the 8 bytes that it is given. The driver calls back on a thread of its own,
 * where JavaScript cannot run while ours waits for the GPU.
 */
export function timeCallback(): bigint {
  return process.platform === 'win32' ? koffi.load('ucrtbase.dll').symbol('_time64') : ownProcess().symbol('time');
}
