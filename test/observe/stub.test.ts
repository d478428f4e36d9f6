import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { installLibcuda } from '../fake/libraries';
import { h100 } from '../fake/machines';
import { buildOverlay } from '../fake/overlay';
import { scratchFolder } from '../support/on-machine';
import { compiled } from '../support/running-process';
import { observing } from './support';

/** The machine's driver is healthy, and only the program's launch script puts the stub first. */
function onStub(main, ...libraries) {
  const run = observing();
  const stubs = join(run.cwd, 'stubs');
  installLibcuda(stubs, h100(), { libcuda: 'stub' });
  execFileSync('cc', ['-w', '-o', 'app', '-x', 'c', '-', '-x', 'none', '-Wl,--no-as-needed', ...libraries, '-ldl'], {
    input: `#include <dlfcn.h>\nint version, cuDriverGetVersion();\nint main() { ${main}; return 1; }`,
    cwd: run.cwd,
  });
  const script = ['env', `LD_LIBRARY_PATH=${stubs}:${run.env.LD_LIBRARY_PATH}`];
  return (command, before = script) => run.json(command, [...before, './app']).json;
}

const ask = 'void *stub = dlopen("libcuda.so.1", RTLD_NOW); ((int (*)())dlsym(stub, "cuDriverGetVersion"))(&version)';

describe("NVIDIA's stub, which a runtime gives up on before cuInit", () => {
  it.each([
    ['is linked to it', 'cuDriverGetVersion', 'cuDriverGetVersion(&version)', 'stubs/libcuda.so'],
    ['opens and closes it', null, `${ask}; dlclose(stub)`],
    ['opens it, and then another library', null, `${ask}; dlopen("libm.so.6", RTLD_NOW)`],
  ])('is named where the program %s', (_, call, ...program) => {
    const answerOf = onStub(...program);
    const { failure, findings } = answerOf('run');
    expect(failure).toMatchObject({ kind: 'start-failed', status: 34, call });
    expect(failure.stack.length > 0).toBe(call !== null);
    expect(findings[0].id).toBe('stub-libcuda');
    expect(answerOf('pools').processes).toMatchObject([{ initFailure: '34 (CUDA_ERROR_STUB_LIBRARY)' }]);
  });

  it('is named where the program gives up in the constructor of a library', () => {
    const early = buildOverlay(
      join(scratchFolder(), 'early.so'),
      `#include <dlfcn.h>\nint version; __attribute__((constructor)) static void start() { ${ask}; dlclose(stub); }`,
      '-ldl',
    );
    expect(onStub('', early)('run').findings[0].id).toBe('stub-libcuda');
  });

  it('is named where the program finds it by itself, though the variables lead to the driver', () => {
    const stub = installLibcuda(scratchFolder(), h100(), { libcuda: 'stub' });
    const { failure } = onStub(ask.replace('libcuda.so.1', stub))('run', []);
    expect(failure).toMatchObject({ status: 34, limits: [expect.stringContaining('link-time stub')] });
  });

  it('is not blamed where the program is linked to it and never calls it', () => {
    const answerOf = onStub('dlclose(dlopen("libm.so.6", RTLD_NOW))', 'stubs/libcuda.so');
    expect(answerOf('run')).toMatchObject({ failure: null, processes: [] });
  });
});

it("closing another library does not wait for a thread that holds the loader's list", () => {
  const input = `#include <dlfcn.h>
    #include <link.h>
    #include <pthread.h>
    #include <unistd.h>
    volatile int is_inside;
    int stay() { is_inside = 1; for (;;) pause(); }
    void *walk(void *unused) { dl_iterate_phdr(stay, 0); }
    int main() {
      void *library = dlopen("libc.so.6", RTLD_NOW);
      pthread_t thread;
      alarm(5), pthread_create(&thread, 0, walk, 0);
      while (!is_inside) usleep(1000);
      _exit(dlclose(library));
    }`;
  const app = compiled(input, 'app', '-w', '-D_GNU_SOURCE', '-ldl', '-pthread');
  expect(observing().json('pools', [app]).json.exitCode).toBe(0);
});
