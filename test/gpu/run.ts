import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { cliPath } from '../support/cli';
import { assertFields, run, start, temporaryFolder } from './support';

const repeats = Number(process.env.CUDA_INSPECT_TEST_REPEATS ?? 10);
const [native, script, extension] = ['failures.cu', 'failures.py', 'extension.cu'].map((name) =>
  resolve('test/gpu/programs', name),
);
const lineOf = (file, marker) =>
  1 +
  readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith(`@${marker}`));

const wild = { kind: 'kernel-fault', status: 700, kernel: /^wild_store/ };
const inSource = (marker) => ({ 'source.line': lineOf(native, marker) });
const wildInNative = { ...wild, ...inSource('wild-source') };

/** By the program's argument. The line to blame has that argument's marker, unless `at` names another. */
const nativeCases = {
  'wild-store': wildInNative,
  'wild-store-last': { ...wildInNative, at: 'wild-store' },
  'then-copy': { ...wildInNative, call: 'cuMemcpyDtoH' },
  'other-stream': wildInNative,
  'then-event': wildInNative,
  'in-graph': wildInNative,
  'keeps-launching': wildInNative,
  'fills-queue': { ...wildInNative, at: 'keeps-launching' },
  'two-contexts': wildInNative,
  misaligned: {
    kind: 'kernel-fault',
    status: 716,
    kernel: /^misaligned_read/,
    block: [2, 0, 0],
    thread: [5, 0, 0],
    ...inSource('misaligned-source'),
  },
  assertion: {
    kind: 'assertion',
    status: 710,
    kernel: /^asserting/,
    block: [1, 0, 0],
    thread: [9, 0, 0],
    ...inSource('assertion-source'),
  },
  trap: { kind: 'kernel-fault', status: 719, kernel: /^trapping/ },
  'out-of-memory': { kind: 'out-of-memory', 'memory.requestedBytes': 2 ** 40, 'memory.heldBytes': 4096 },
  'large-block': { kind: 'launch-refused', kernel: /^healthy/, reason: /2048.*1024/ },
  'shared-memory': { kind: 'launch-refused', kernel: /^healthy/, reason: /100000.*49152/ },
  'no-image': { kind: 'no-kernel-image', kernel: /^wild_store/, targets: ['sm_80'], program: 'other-gpu' },
  capture: { kind: 'capture-broken', call: 'cuMemAlloc', 'hostThread.isCapturing': true },
  'capture-thread': { kind: 'capture-broken', call: 'cuMemAlloc', 'hostThread.isCapturing': false },
  'no-start': { kind: 'start-failed', finding: 'visible-devices-hides-gpus' },
};

const pythonCases = {
  wild_store: { ...wild, kernel: /FillFunctor/ },
  in_graph: { ...wild, kernel: /cos_kernel/ },
  embedding: { kind: 'assertion', status: 710, kernel: /indexSelect|gather/ },
  backward: { kind: 'assertion', status: 710, kernel: /scatter_gather.*ReduceAdd/, thread: [3, 0, 0] },
  out_of_memory: {
    kind: 'out-of-memory',
    'memory.requestedBytes': 2 ** 40,
    'memory.heldBytes': 2 ** 30,
    comparedLines: /^(buffered|the finally|Traceback)/,
  },
  refused: { kind: 'launch-refused', kernel: /^wild_store/, reason: /2048/ },
  no_image: { kind: 'no-kernel-image', kernel: /^wild_store/, targets: ['sm_80'] },
  capture: { kind: 'capture-broken', call: 'cuCtxSynchronize' },
  no_start: { kind: 'start-failed', finding: 'visible-devices-hides-gpus' },
  cupy_fault: { ...wild, 'source.line': 2 },
  // XLA logs each error with the time, and as far as it got.
  jax_fault: { ...wild, comparedLines: /^(buffered|the finally)/ },
};

/** Where an asynchronous error lands differs from run to run, also alone, and so does what cuBLAS makes of it. */
const linesOf = (output, wanted = /^\S/) =>
  output
    .replace(/CUBLAS_STATUS_\w+/g, 'CUBLAS_STATUS')
    .split('\n')
    .filter((line) => wanted.test(line))
    .sort();

describe('run', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-gpu-'));
  const built = (name) => join(folder, name);
  const env = {
    ...process.env,
    OTHER_GPU_LIBRARY: built('other-gpu.so'),
    FAULTY_LIBRARY: built('faulty.so'),
    XLA_PYTHON_CLIENT_PREALLOCATE: 'false',
    // Each program locks this file while it uses the GPU. With 14 faulting and dumping at once, an H200's firmware
    // stopped answering (Xid 119), and the GPU needed a reset.
    GPU_TURN_FILE: built('turn'),
  };
  const [timeout, outOfTurn] = [180_000, { GPU_TURN_FILE: undefined }];
  after(() => rmSync(folder, { recursive: true }));
  before(async () => {
    const headers = run('python3', ['-c', 'import jax; print(jax.ffi.include_dir())']).trim();
    const [otherGpu, library] = [['-gencode=arch=compute_80,code=sm_80'], ['-shared', '-Xcompiler=-fPIC', extension]];
    const builds = {
      failures: ['-arch=native', '-g', '-O2', '-lineinfo', native],
      'other-gpu': [...otherGpu, '-g', native],
      'other-gpu.so': [...otherGpu, ...library],
      'faulty.so': ['-arch=native', '-w', '-std=c++17', '-DFOR_XLA', `-I${headers}`, ...library],
    };
    const results = await Promise.all(
      Object.entries(builds).map(([name, flags]) => start('/usr/local/cuda/bin/nvcc', [...flags, '-o', built(name)])),
    );
    for (const { code, stderr } of results) assert.equal(code, 0, stderr);
  });

  async function observed(words, options = [], more = {}) {
    const { code, stdout, stderr } = await start(
      process.execPath,
      [cliPath, 'run', '--json', ...options, '--', ...words],
      { env: { ...env, ...more }, cwd: folder, timeout },
    );
    assert.ok(stdout, `no answer: ${stderr}`);
    return { code, output: stderr, ...JSON.parse(stdout) };
  }

  async function alone([file, ...words], more = {}) {
    const { code, stdout, stderr } = await start(file, words, { env: { ...env, ...more }, cwd: folder, timeout });
    return { code, output: stdout + stderr };
  }

  function assertEndsAlike(ours, theirs, comparedLines = undefined) {
    assert.deepEqual(
      [ours.code, linesOf(ours.output, comparedLines)],
      [theirs.code, linesOf(theirs.output, comparedLines)],
    );
  }

  function assertNames(
    answer,
    source,
    name,
    { at = name, kernel, reason, finding, program, comparedLines, ...fields },
  ) {
    const { failure, findings, gaps } = answer;
    const told = JSON.stringify({ ...answer, processes: undefined }, (_, value) =>
      typeof value === 'string' ? value.slice(0, 200) : value,
    ).slice(0, 5000);
    assert.ok(failure?.stack[0], told);
    assert.deepEqual(
      [basename(failure.stack[0].file), failure.stack[0].line, gaps],
      [basename(source), lineOf(source, at), []],
      told,
    );
    assertFields(failure, fields);
    if (kernel) assert.match(failure.kernel.name, kernel);
    if (reason) assert.match(failure.reasons.join(), reason);
    if (finding) assert.equal(findings[0].id, finding);
  }

  function assertAmongCandidates({ failure }, line) {
    const lines = [failure, ...failure.candidates].map(({ stack }) => stack[0]?.line);
    assert.ok(lines.includes(line), `${line} against ${lines}`);
  }

  function testEach(cases, source, wordsOf) {
    for (const [name, expected] of Object.entries(cases)) {
      test(`${basename(source)} ${name}, ${repeats} times`, async (t) => {
        const words = wordsOf(name, expected);
        const needsDump = ['kernel-fault', 'assertion'].includes(expected.kind);
        // The driver refuses the other cases' calls before they reach the GPU.
        const turn = needsDump ? {} : outOfTurn;
        const [usual, plain] = [await alone(words, turn), await observed(words, [], turn)];
        assertEndsAlike(plain, usual, expected.comparedLines);
        if (needsDump) assertAmongCandidates(plain, lineOf(source, expected.at ?? name));
        for (let left = repeats; left > 0; left--) {
          const answer = await observed(words, needsDump ? ['--dump'] : [], turn);
          assertNames(answer, source, name, expected);
          // This is why a dump is not the default.
          if (needsDump && answer.signal === 'SIGSEGV') t.diagnostic('the dump crashed the program');
          else assertEndsAlike(answer, usual, expected.comparedLines);
        }
      });
    }
  }

  describe('names the cause, and leaves the ending as it was', { concurrency: 14 }, () => {
    testEach(pythonCases, script, (name) => ['python3', script, name]);
    testEach(nativeCases, native, (name, { program = 'failures' }) => [built(program), name]);

    for (const name of ['native retry', 'retry', 'profiled']) {
      test(`${name} is no failure`, async () => {
        const words = name === 'native retry' ? [built('failures'), 'retry'] : ['python3', script, name];
        const [answer, usual] = await Promise.all([observed(words, ['--dump']), alone(words)]);
        assertEndsAlike(answer, usual, /^[a-z\d]/);
        assertFields(answer, { code: 0, failure: null, status: 'ok' });
      });
    }

    test('two launches that could be the one are both listed', async () => {
      const { failure } = await observed([built('failures'), 'two-launches'], ['--dump']);
      assert.deepEqual(
        [failure.stack, failure.candidates.map(({ stack }) => stack[0].line)],
        [[], [lineOf(native, 'first-of-two'), lineOf(native, 'second-of-two')]],
      );
    });

    test('with launches that block', async () => {
      const [words, blocking] = [[built('failures'), 'wild-store-last'], { CUDA_LAUNCH_BLOCKING: '1' }];
      assertEndsAlike(await observed(words, ['--dump'], blocking), await alone(words, blocking));
    });

    // glibc then overwrites what is freed. With the debugger library's exit handlers, one such run in five crashes.
    test(`the driver uses no freed memory at exit, ${repeats} times`, async () => {
      const runs = Array.from({ length: repeats }, () =>
        observed(['python3', script, 'embedding'], ['--dump'], { MALLOC_PERTURB_: '165' }),
      );
      for (const answer of await Promise.all(runs)) assertFields(answer, { code: 1, 'failure.kind': 'assertion' });
    });

    test('under torchrun, the rank that failed', async () => {
      const torchrun = ['python3', '-m', 'torch.distributed.run', '--nproc-per-node=2'];
      const answer = await observed([...torchrun, script, 'second_rank'], ['--dump']);
      assertNames(answer, script, 'embedding', { rank: 1, kind: 'assertion' });
    });

    test('a kept dump holds no memory, and explain and cuda-gdb agree on it', async (t) => {
      const kept = temporaryFolder(t);
      const { failure } = await observed([built('failures'), 'misaligned'], ['-o', kept]);
      assert.deepEqual(readdirSync(kept), [basename(failure.dumpFile)]);
      assert.doesNotMatch(readFileSync(failure.dumpFile, 'latin1'), /\.cudbg\.(global|shared|local)/);
      const { source, block, thread } = JSON.parse(
        run(process.execPath, [cliPath, 'explain', '--json', failure.dumpFile]),
      ).failure;
      const { stdout } = await start('cuda-gdb', ['-q', '-batch', '-ex', `target cudacore ${failure.dumpFile}`]);
      for (const part of [`block (${block}), thread (${thread})`, `failures.cu:${source.line})`])
        assert.ok(stdout.includes(part), stdout);
    });
  });

  // One at a time, since dumps of several processes that hang on one GPU are not known to work.
  describe('names a hang', () => {
    for (const [source, kernel] of [
      [native, /^slow/],
      [script, /spin_kernel/],
    ]) {
      test(`${basename(source)}, ${repeats} times`, async () => {
        const words = source === native ? [built('failures'), 'stuck'] : ['python3', script, 'stuck'];
        for (let left = repeats; left > 0; left--) {
          const answer = await observed(words, ['--stop-if-stuck', '1.5']);
          assertNames(answer, source, 'stuck', { kind: 'stuck', kernel, 'noticedAt.0.line': lineOf(source, 'wait') });
          assert.equal(answer.code, source === native ? 3 : 1);
        }
      });
    }
  });
});
