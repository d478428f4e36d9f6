import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { installLibcuda } from '../fake/libraries';
import { h100 } from '../fake/machines';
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
  return (command) => run.json(command, ['env', `LD_LIBRARY_PATH=${stubs}:${run.env.LD_LIBRARY_PATH}`, './app']).json;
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

  it('is not blamed where the program is linked to it and never calls it', () => {
    const answerOf = onStub('dlclose(dlopen("libm.so.6", RTLD_NOW))', 'stubs/libcuda.so');
    expect(answerOf('run')).toMatchObject({ failure: null, processes: [] });
  });
});
