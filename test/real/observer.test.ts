import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { configured } from '../../src/observe/configure';
import { Run } from '../../src/observe/layout';
import { ownCalls, roles, watchedCalls } from '../observe/driver-calls';
import { observing } from '../observe/support';
import { scratchFolder } from '../support/on-machine';
import { Headers } from './abi-compiler';
import { describeReal } from './describe-real';
import { nvidiaFiles, toolkits } from './nvidia-files';

const watched = watchedCalls();
const called = ownCalls();

const constants = {
  DEINITIALIZED: 'CUDA_ERROR_DEINITIALIZED',
  ILLEGAL_STATE: 'CUDA_ERROR_ILLEGAL_STATE',
  NOT_SUPPORTED: 'CUDA_ERROR_NOT_SUPPORTED',
  CAPTURE_INVALIDATED: 'CUDA_ERROR_STREAM_CAPTURE_INVALIDATED',
  CAPTURE_UNSUPPORTED: 'CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED',
  CAPTURE_WRONG_THREAD: 'CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD',
  NO_MEMORY: 'CUDA_ERROR_OUT_OF_MEMORY',
  NOT_INITIALIZED: 'CUDA_ERROR_NOT_INITIALIZED',
  STUB_LIBRARY: 'CUDA_ERROR_STUB_LIBRARY',
  NO_BINARY: 'CUDA_ERROR_NO_BINARY_FOR_GPU',
  UNSUPPORTED_PTX_VERSION: 'CUDA_ERROR_UNSUPPORTED_PTX_VERSION',
  INVALID_HANDLE: 'CUDA_ERROR_INVALID_HANDLE',
  NOT_READY: 'CUDA_ERROR_NOT_READY',
  LAUNCH_FAILED: 'CUDA_ERROR_LAUNCH_FAILED',
  DUMP_ON_EXCEPTION: 'CU_COREDUMP_ENABLE_ON_EXCEPTION',
  DUMP_ON_REQUEST: 'CU_COREDUMP_ENABLE_USER_TRIGGER',
  DUMP_FILE: 'CU_COREDUMP_FILE',
  DUMP_PIPE: 'CU_COREDUMP_PIPE',
  DUMP_FLAGS: 'CU_COREDUMP_GENERATION_FLAGS',
  DUMP_WITHOUT_ABORT: 'CU_COREDUMP_SKIP_ABORT',
  DUMP_WITHOUT_MEMORY: 'CU_COREDUMP_LIGHTWEIGHT_FLAGS',
  NON_BLOCKING: 'CU_STREAM_NON_BLOCKING',
  MAP_ON_DEVICE: 'CU_MEMHOSTREGISTER_DEVICEMAP',
  LOCATION_DEVICE: 'CU_MEM_LOCATION_TYPE_DEVICE',
  CAPTURE_RELAXED: 'CU_STREAM_CAPTURE_MODE_RELAXED',
  DOT_VERBOSE: 'CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE',
  LEGACY: 'CU_GET_PROC_ADDRESS_LEGACY_STREAM',
  PER_THREAD: 'CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM',
  POOL_THRESHOLD: 'CU_MEMPOOL_ATTR_RELEASE_THRESHOLD',
  POOL_RESERVED: 'CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT',
  POOL_RESERVED_HIGH: 'CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH',
  POOL_USED: 'CU_MEMPOOL_ATTR_USED_MEM_CURRENT',
  POOL_USED_HIGH: 'CU_MEMPOOL_ATTR_USED_MEM_HIGH',
  GRAPH_USED: 'CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT',
  GRAPH_USED_HIGH: 'CU_GRAPH_MEM_ATTR_USED_MEM_HIGH',
  GRAPH_RESERVED: 'CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT',
  GRAPH_RESERVED_HIGH: 'CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH',
};

const subjectTypes = {
  ...{
    LAUNCH: 'CUfunction',
    LAUNCH_CONFIGURED: 'CUfunction',
    LAUNCH_GRAPH: 'CUgraphExec',
    ALLOCATE: 'size_t',
    ALLOCATE_ROWS: 'size_t',
  },
  ...{ RECORD_EVENT: 'CUevent', FINISH_EVENT: 'CUevent', POLL_EVENT: 'CUevent', END_EVENT: 'CUevent' },
  ...{
    END_CAPTURE: 'CUgraph *',
    INSTANTIATE: 'CUgraph',
    END_GRAPH: 'CUgraphExec',
    cuGraphDestroy: 'CUgraph',
    LOAD: 'const void *',
  },
  ...{
    cuModuleGetFunction: 'CUmodule',
    cuLibraryGetKernel: 'CUlibrary',
    GET_MODULE: 'CUlibrary',
    GET_FUNCTION: 'CUkernel',
  },
};

const withLargeSizes = (name) => name.replace(/^cuMemAlloc(Host|Pitch)?$/, '$&_v2');

const askForEach = (rows) => `
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW), *found;
  int (*ask)(const char *, void **, int, long, void *) = dlsym(library, "cuGetProcAddress_v2");
  // The observer's dladdr names the driver, and dladdr1 the file that a function is really in.
  Dl_info info, place;
  ${rows
    .map(
      ({ name, version, flags }) =>
        `if (!ask("${name}", &found, ${version}, ${flags}, 0) && dladdr(found, &info) && dladdr1(found, &place, 0, 0)) printf("%s %s %d\\n", place.dli_fname, info.dli_sname, found == dlsym(library, info.dli_sname));`,
    )
    .join('\n')}
}`;

describeReal("the observer on NVIDIA's own files", () => {
  it('declares each call and constant as the header does', () => {
    const symbols = [...watched.map(({ symbol }) => symbol), ...called];
    const conditions = [
      ...Object.entries(constants).map(([ours, theirs]) => `int(observer::${ours}) == int(${theirs})`),
      ...['CUmemPoolProps', 'CUmemAllocationProp'].map(
        (struct) => `offsetof(${struct}, location.id) == offsetof(observer::Properties, location.id)`,
      ),
      'offsetof(CUlaunchConfig, hStream) == offsetof(observer::LaunchConfig, stream)',
      'offsetof(CUlaunchConfig, sharedMemBytes) == offsetof(observer::LaunchConfig, shared_bytes)',
      ...roles().flatMap(({ name, job, stream, subject }) => [
        ...(stream >= 0 ? [`has_parameter<CUstream, ${stream}>(&${name})`] : []),
        ...(subject >= 0
          ? [`has_parameter<${subjectTypes[name] ?? subjectTypes[job]}, ${subject}>(&${withLargeSizes(name)})`]
          : []),
      ]),
    ];
    const assertions = [
      ...conditions.map((condition) => ({ claim: condition, condition })),
      ...symbols.map((symbol) => ({
        symbol,
        claim: symbol,
        condition: `is_called_alike(&${symbol}, decltype(observer::Driver::${symbol}){})`,
      })),
    ];
    expect(symbols.length).toBeGreaterThan(40);
    expect(new Headers(nvidiaFiles['13.2']).refute(assertions)).toEqual([]);
  });

  it.each(Object.values(nvidiaFiles))('names the stub that the runtime of $release gives up on', (runtime) => {
    const { json, cwd, env } = observing();
    symlinkSync(nvidiaFiles['13.2'].stubLibcuda, join(cwd, 'libcuda.so.1'));
    const input = 'int count, cudaGetDeviceCount(int *); int main() { return cudaGetDeviceCount(&count); }';
    for (const linked of [[], ['-Wl,--no-as-needed', 'libcuda.so.1']]) {
      execFileSync('cc', ['-o', 'app', '-x', 'c', '-', '-x', 'none', runtime.libcudart, ...linked], { input, cwd });
      const folders = [cwd, runtime.libDir, env.LD_LIBRARY_PATH];
      const answer = json('run', ['env', `LD_LIBRARY_PATH=${folders.join(':')}`, './app']).json;
      expect(answer).toMatchObject({ exitCode: 34, failure: { kind: 'start-failed', status: 34 } });
      expect(answer.findings[0].id).toBe('stub-libcuda');
    }
  });

  // cuGetProcAddress needs no cuInit, so this is safe as root.
  it.each(toolkits)('wraps exactly the watched variant of each call in the driver for $release', (toolkit) => {
    const folder = scratchFolder();
    const [library, asker] = [join(folder, 'observer.so'), join(folder, 'ask')];
    const driver = realpathSync(toolkit.compatLibcuda);
    const rows = watched.filter(({ version }) => version < (toolkit.major + 1) * 1000);
    const observer = readFileSync('dist/observer-linux-x64.so');
    const settings = { folder, graphPrefix: '', watchesMemory: true };
    writeFileSync(library, configured(observer, settings));
    chmodSync(library, 0o755);
    mkdirSync(join(folder, 'records'));
    writeFileSync(join(folder, 'records/run'), Buffer.alloc(Run.bytes));

    const withSmallSizes = { name: 'cuMemAlloc', version: 2000, flags: 0 };
    const input = askForEach([...rows, withSmallSizes]);
    execFileSync('cc', ['-D_GNU_SOURCE', '-o', asker, '-x', 'c', '-', '-ldl'], { input });
    const { stdout, stderr } = spawnSync(asker, [driver], { env: { LD_PRELOAD: library }, encoding: 'utf8' });
    expect({ stderr, answers: stdout.trim().split('\n') }).toEqual({
      stderr: '',
      answers: [...rows.map(({ symbol }) => `${library} ${symbol} 1`), `${driver} cuMemAlloc 1`],
    });
  });
});
