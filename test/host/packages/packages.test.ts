// From real shared objects on disk to doctor's findings.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { emptySnapshot } from '../../../src/collect/draft';
import { doctorAnswer } from '../../../src/commands/doctor/run';
import { parse } from '../../../src/formats/bytes';
import { hashOfSymbol, readDemand, readOffer } from '../../../src/formats/elf/linkage';
import { parseSnapshot } from '../../../src/snapshot/parse';
import { machine } from '../../diagnose/cases/machines';
import { compile } from '../compile';
import { Environment, padded, site } from '../frameworks/environment';

const oldString = '_ZN3c105ErrorC2ENS_14SourceLocationESs';
const newString = '_ZN3c105ErrorC2ENS_14SourceLocationENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE';

/** `needs` are sonames, or the libraries themselves. */
function shared(soname, { gives = [], calls = [], needs = [], text = '', source = '', flags = [] } = {}) {
  const code = [
    `int puts(const char *);\nint speak(void) { return puts("-") + puts("${text}"); }\n${source}`,
    ...gives.map((name) => `int ${name}(void) { return 0; }`),
    ...calls.map((name) => `int ${name}(void); int use${name}(void) { return ${name}(); }`),
  ];
  const inputs = needs.map((each) => (typeof each === 'string' ? shared(each) : each));
  return compile(code.join('\n'), ['-shared', `-Wl,-soname,${soname}`, ...flags], inputs);
}

const runpath = (path) => `-Wl,--enable-new-dtags,-rpath,${path}`;
const source = 'import ctypes\n';

function withTorch({ gives = [newString], calls = [], needs = [], nccl = [] } = {}) {
  const flags = ['-Wl,--disable-new-dtags,-rpath,$ORIGIN:$ORIGIN/../../nvidia/cu13/lib'];
  const linked = ['libc10.so', 'libcudart.so.13', 'libnccl.so.2', ...needs];
  return new Environment()
    .install('nvidia-cuda-runtime', '13.0.96', { 'nvidia/cu13/lib/libcudart.so.13': shared('libcudart.so.13') })
    .install('nvidia-nccl-cu13', '2.28.9', { 'nvidia/cu13/lib/libnccl.so.2': shared('libnccl.so.2', { gives: nccl }) })
    .install('torch', '2.11.0', {
      'torch/version.py': "__version__ = '2.11.0'\ncuda = '13.0'\n",
      'torch/lib/libc10.so': shared('libc10.so', { gives }),
      'torch/lib/libtorch_cuda.so': shared('libtorch_cuda.so', { calls, needs: linked, flags }),
    });
}

function install(environment, name, libraries, options = {}) {
  const files = Object.entries(libraries).map(([file, linking]) => [`${name}/${file}`, shared(file, linking)]);
  const { version = '1.0', init = source } = options;
  return environment.install(name, version, { [`${name}/__init__.py`]: init, ...Object.fromEntries(files) }, options);
}

function doctorOn(environment, env = {}) {
  const snapshot = machine((each) => Object.assign(each, environment.examine(env), { toolkits: [] }));
  const { findings, data } = doctorAnswer(parseSnapshot(JSON.stringify(snapshot), 'the case'), { timeout: 30 });
  const faults = findings.filter(({ severity }) => severity !== 'info');
  const statuses = Object.fromEntries(data.packages.map(({ name, status }) => [name, status]));
  return {
    ...data,
    statuses,
    faults: faults.map(({ id, severity }) => `${id} ${severity}`),
    text: JSON.stringify(faults),
  };
}

const ofTorch = (more = {}) => ({
  needs: ['libc10.so', 'libtorch_cuda.so', 'libcudart.so.13'],
  calls: [newString],
  ...more,
});

it('lists what has CUDA code or links to a framework, whatever it is called, and nothing else', () => {
  const environment = install(withTorch(), 'unheard', { '_C.abi3.so': ofTorch() });
  install(environment, 'plain', { '_speedups.abi3.so': {} });
  environment.install('nvidia-nvtx', '13.0', {
    'nvidia/cu13/lib/libnvtx3interop.so.1': shared('libnvtx3interop.so.1'),
  });
  const { faults, statuses, ok, notExamined } = doctorOn(environment);
  expect({ faults, ok }).toEqual({ faults: [], ok: true });
  expect(statuses).toEqual({
    torch: 'pass',
    unheard: 'pass',
    'nvidia-cuda-runtime': 'pass',
    'nvidia-nccl-cu13': 'pass',
    'nvidia-nvtx': 'skipped',
  });
  expect(notExamined.join()).toContain('Other programs');
});

describe('odd installations', () => {
  const requiring = (environment, requires) => install(environment, 'app', { '_C.abi3.so': ofTorch() }, { requires });

  it('holds no requirement against a version that cannot be compared', () => {
    const environment = install(withTorch(), 'ext', { '_C.abi3.so': ofTorch() }, { version: '1.foo.bar' });
    expect(doctorOn(requiring(environment, ['ext>=2'])).faults).toEqual([]);
  });

  it('tells the conflict with the framework before the others', () => {
    const environment = install(withTorch(), 'ext', { '_C.abi3.so': ofTorch() });
    expect(doctorOn(requiring(environment, ['ext>=2', 'torch<2'])).text).toContain('not fit the installed torch');
  });

  it('saves a package with more conflicts than a snapshot lists', () => {
    const names = Array.from({ length: 70 }, (_, place) => `ext${place}`);
    const environment = withTorch();
    for (const name of names) install(environment, name, { '_C.abi3.so': ofTorch() });
    const requires = names.map((name) => `${name}>=2`);
    expect(doctorOn(requiring(environment, requires)).faults).toEqual(['package-version-conflict warning']);
  });

  it('sees that the only library of a package that requires torch was cut short', () => {
    const environment = requiring(withTorch(), ['torch']);
    environment.box.write(`${site}/app/_C.abi3.so`, shared('_C.abi3.so', ofTorch()).subarray(0, 3000));
    expect(doctorOn(environment).faults).toEqual(['package-library-damaged warning']);
  });

  it("takes another platform's larger library for no damage", () => {
    const own = shared('_C.abi3.so', ofTorch());
    const ofArm = Buffer.concat([own, own]);
    ofArm.writeUInt16LE(40, 18);
    const files = { 'ext/_C.abi3.so': own, 'ext/arm/libext.so': ofArm, 'ext/ext.dll': 'MZ'.repeat(own.length * 2) };
    expect(doctorOn(withTorch().install('ext', '1.0', files)).faults).toEqual([]);
  });

  it('takes one module with cpu in its name for no CPU build', () => {
    const environment = install(withTorch(), 'imaging', { '_detect_cpu.abi3.so': {}, '_filters.abi3.so': {} });
    expect(doctorOn(environment).faults).toEqual([]);
  });

  it('leaves out the part for a framework that is not installed', () => {
    const forTensorFlow = { needs: ['libtensorflow_framework.so.2'], source: 'char large[100000] = {1};' };
    const environment = install(withTorch(), 'ext', { '_torch.abi3.so': ofTorch(), '_tf.abi3.so': forTensorFlow });
    expect(doctorOn(environment)).toMatchObject({ faults: [], statuses: { ext: 'pass' } });
  });

  it("leaves out the libraries of others that a project's sources hold", () => {
    const environment = withTorch();
    const faultsWith = (path) => {
      environment.box.write('project/app/__init__.py', source);
      environment.box.write(`project/app/${path}`, shared('libsdk.so', { needs: ['libcudart.so.10.2'] }));
      return doctorOn(environment, { PYTHONPATH: environment.box.path('project') }).faults;
    };
    expect(faultsWith('third_party/sdk/libsdk.so')).toEqual([]);
    expect(faultsWith('ops/libsdk.so')).toHaveLength(1);
  });

  it("advises nothing on behalf of a framework's part that is itself of the wrong release", () => {
    const environment = new Environment()
      .install('jax', '0.10.2', { 'jax/version.py': source }, { requires: ['jax-cuda12-plugin==0.10.2'] })
      .install('jax-cuda12-plugin', '0.6.2', { 'plugin/a.py': source }, { requires: ['jax-cuda12-pjrt==0.6.2'] })
      .install('jax-cuda12-pjrt', '0.10.2', {
        'pjrt/a.py': source,
        'jaxlib/cuda/_solver.so': shared('_solver.so'),
      });
    const { text } = doctorOn(environment);
    expect(text).toContain('jax-cuda12-plugin==0.10.2');
    expect(text).not.toContain('jax-cuda12-pjrt==0.6.2');
  });

  it('claims nothing of the packages on a machine without a GPU', () => {
    const environment = install(withTorch(), 'ext', { '_C.abi3.so': ofTorch({ calls: [oldString] }) });
    const snapshot = { ...emptySnapshot({ overrides: {}, timeoutSeconds: 30 }), ...environment.examine({}) };
    const { steps } = doctorAnswer(parseSnapshot(JSON.stringify(snapshot), 'the case'), { timeout: 30 }).data;
    expect(steps.find(({ id }) => id === 'python').detail).toContain('not all are judged');
  });

  it('does not pass the Python step when the packages could not be examined', () => {
    const packages = { unavailable: 'failed', detail: 'too many' };
    const snapshot = machine((each) => Object.assign(each, withTorch().examine({}), { toolkits: [], packages }));
    const { steps } = doctorAnswer(parseSnapshot(JSON.stringify(snapshot), 'the case'), { timeout: 30 }).data;
    expect(steps.find(({ id }) => id === 'python')).toMatchObject({
      status: 'skipped',
      detail: expect.stringContaining('too many'),
    });
  });
});

describe('an extension of torch', () => {
  it.each([
    ['the other string ABI', { calls: [oldString] }, 'extension-framework-mismatch', 'another C++ ABI'],
    ['a function that is gone', { calls: ['_ZN2at4_ops5zeros4callEv'] }, 'extension-framework-mismatch', '5zeros'],
    ['a call of the stable ABI', { calls: ['aoti_torch_new_call'] }, 'extension-framework-mismatch', 'aoti_torch'],
    ['another CUDA', { needs: ['libc10.so', 'libcudart.so.12'] }, 'package-cuda-mismatch', 'libcudart.so.12'],
    ['an absent library', { needs: ['libc10.so', 'libcusolver.so.12'] }, 'package-library-missing', 'libcusolver'],
    ['a symbol of no library', { calls: ['iJIT_NotifyEvent'] }, 'library-lacks-symbol', 'iJIT_NotifyEvent'],
    ['no CUDA', { needs: ['libc10.so'], text: 'Not compiled with GPU support' }, 'package-cpu-build', 'CPU build'],
  ])('with %s is a warning, and torch stays sound', (_, change, id, words) => {
    const result = doctorOn(install(withTorch(), 'ext', { '_C.abi3.so': ofTorch(change) }));
    expect(result).toMatchObject({ ok: true, faults: [`${id} warning`], statuses: { ext: 'warn', torch: 'pass' } });
    expect(result.text).toContain(words);
  });

  it('is an error if it cannot load and another package requires it, though not as an extra', () => {
    const faultsWith = (requirement) =>
      doctorOn(
        install(withTorch(), 'ext', { '_C.abi3.so': ofTorch({ calls: [oldString] }) }).install(
          'app',
          '1',
          {},
          { requires: [requirement] },
        ),
      ).faults;
    expect(faultsWith('ext>=1')).toEqual(['extension-framework-mismatch error']);
    expect(faultsWith('ext; extra == "fast"')).toEqual(['extension-framework-mismatch warning']);
  });

  it.each([
    [['torch==2.10.0'], ['package-version-conflict warning']],
    [['torch (>=2.4,<2.11)'], ['package-version-conflict warning']],
    [['torch==2.11.*'], []],
    [['torch==2.10.0; extra == "old"'], []],
    [['torch==2.10.0; platform_machine == "aarch64"', 'torch==2.11.0; platform_machine == "x86_64"'], []],
    [['torch @ https://example.com/torch.whl', 'numpy<1'], []],
  ])('that requires %j gives %j', (requires, faults) => {
    expect(doctorOn(install(withTorch(), 'ext', { '_C.abi3.so': ofTorch() }, { requires })).faults).toEqual(faults);
  });

  it.each([
    ['2.0.2', ['package-version-conflict warning']],
    ['1.19.5', []],
  ])('that requires NumPy 1.20 to 1.26 gives, with NumPy %s, %j', (version, faults) => {
    const environment = install(withTorch(), 'ext', { '_C.abi3.so': ofTorch() }, { requires: ['numpy<1.27,>=1.20'] });
    expect(doctorOn(environment.install('numpy', version, { 'numpy/__init__.py': source })).faults).toEqual(faults);
  });

  it('may have weak symbols, those of Python and of its own other files, and lesser parts that need more', () => {
    const weak =
      '__attribute__((weak)) int maybe(void); int ask(void) { return maybe ? maybe() : 0; } char large[99999] = {1};';
    const environment = install(withTorch(), 'ext', {
      '_C.abi3.so': ofTorch({ source: weak, calls: ['PyModule_Create2', 'from_sibling'] }),
      'libcommon.so': { gives: ['from_sibling'] },
      'libvideo.so': { needs: ['libc10.so', 'libavcodec.so.999'] },
    });
    expect(doctorOn(environment).faults).toEqual([]);
  });

  it.each([
    ['has the variant for this CUDA', ['124', '130'], source, []],
    ['picks the nearest variant', ['124', '132'], 'folder.glob("*.so")', []],
    ['names a variant that it lacks', ['124', '132'], source, ['package-cuda-mismatch warning']],
    ['has only variants of another major', ['118', '124'], 'folder.glob("*.so")', ['package-cuda-mismatch warning']],
  ])('%s', (_, releases, init, faults) => {
    const variants = releases.map((each) => [
      `libquant_cuda${each}.so`,
      { needs: [`libcudart.so.${each.slice(0, 2)}`] },
    ]);
    const environment = install(withTorch(), 'quant', Object.fromEntries(variants), { init: `import torch\n${init}` });
    expect(doctorOn(environment).faults).toEqual(faults);
  });

  it('is found in its sources when it is installed as editable, and without a record', () => {
    const environment = withTorch();
    const { box } = environment;
    const broken = shared('_C.abi3.so', ofTorch({ calls: [oldString] }));
    box.write('/work/ext/__init__.py', source);
    box.write('/work/ext/ops/_C.abi3.so', broken);
    const origin = JSON.stringify({ dir_info: { editable: true }, url: `file://${box.path('/work')}` });
    environment.install('ext', '1.0', { 'ext-1.0.dist-info/direct_url.json': origin });
    box.write(`${site}/old-0.1-py3.12.egg-info/top_level.txt`, 'old_ops\r\n');
    box.write(`${site}/old_ops.abi3.so`, broken);
    box.write(`${site}/easy-install.pth`, `import sys\n${box.path('/develop')}\n`);
    box.write('/develop/older.egg-info/PKG-INFO', 'Name: Older\nVersion: 0.0.0\n');
    box.write('/develop/older.abi3.so', broken);
    box.write('/project/Loose/__init__.py', source);
    box.write('/project/Loose/_loose.so', broken);
    box.write('/cache/torch_extensions/py312_cu130/cached/cached.so', broken);
    box.write('/cache/torch_extensions/py310_cu121/unused/unused.so', broken);
    const env = { PYTHONPATH: box.path('/project'), XDG_CACHE_HOME: box.path('/cache') };
    const { statuses, faults, text } = doctorOn(environment, env);
    expect(statuses).toMatchObject({ ext: 'warn', old: 'warn', older: 'warn', loose: 'warn', cached: 'warn' });
    expect(faults).toHaveLength(5);
    // A package of the same name on an index is not the user's.
    expect(text.match(/[a-z]+(?===)/g)).toEqual(['old']);
  });
});

describe('torch itself', () => {
  it('lacks a library that only another of its own libraries needs', () => {
    const environment = withTorch({ needs: ['libtorch_nvshmem.so'] });
    environment.box.write(
      `${site}/torch/lib/libtorch_nvshmem.so`,
      shared('libtorch_nvshmem.so', { needs: ['libnvshmem_host.so.3'] }),
    );
    expect(doctorOn(environment)).toMatchObject({
      faults: ['cuda-library-missing error'],
      statuses: { torch: 'fail' },
      text: expect.stringContaining('libnvshmem_host.so.3'),
    });
  });

  it('needs CUPTI through libtorch_cpu.so', () => {
    const environment = withTorch({ needs: ['libtorch_cpu.so'] });
    environment.box.write(
      `${site}/torch/lib/libtorch_cpu.so`,
      shared('libtorch_cpu.so', { needs: ['libcupti.so.13'] }),
    );
    expect(doctorOn(environment).text).toContain('PyTorch cannot find libcupti.so.13');
  });

  it("needs what cuDNN's parts need, which only the first convolution opens", () => {
    const environment = withTorch({ needs: ['libcudnn.so.8'] }).install('nvidia-cudnn-cu13', '8.5.0', {
      'nvidia/cu13/lib/libcudnn.so.8': shared('libcudnn.so.8'),
      'nvidia/cu13/lib/libcudnn_cnn_infer.so.8': shared('libcudnn_cnn_infer.so.8', { needs: ['libcuda.so'] }),
    });
    expect(doctorOn(environment).text).toContain('PyTorch cannot find libcuda.so');
  });

  it('gets an NCCL that is too old, which is not blamed on its extensions', () => {
    const on = (nccl) =>
      doctorOn(install(withTorch({ calls: ['ncclCommResume'], nccl }), 'ext', { '_C.abi3.so': ofTorch() }));
    expect(on(['ncclCommResume']).faults).toEqual([]);
    expect(on([])).toMatchObject({
      faults: ['library-lacks-symbol error'],
      text: expect.stringContaining('libnccl.so.2'),
    });
  });

  it.each([
    ['2.5.1', ['system-toolkit-shadows-wheel error']],
    ['2.14.0', []],
  ])('%s with an old nvJitLink on the path gives %j', (version, faults) => {
    const call = ['__nvJitLinkCreate_13_2'];
    const cusparse = { calls: call, needs: ['libnvJitLink.so.13'], flags: [runpath('$ORIGIN')] };
    const environment = withTorch({ needs: ['libcusparse.so.12'] })
      .install('nvidia-cusparse', '12.6', {
        'nvidia/cu13/lib/libcusparse.so.12': shared('libcusparse.so.12', cusparse),
      })
      .install('nvidia-nvjitlink', '13.2.1', {
        'nvidia/cu13/lib/libnvJitLink.so.13': shared('libnvJitLink.so.13', { gives: call }),
      });
    environment.box.write(`${site}/torch/version.py`, `__version__ = '${version}'\ncuda = '13.0'\n`);
    environment.box.write('/old/libnvJitLink.so.13', shared('libnvJitLink.so.13'));
    expect(doctorOn(environment, { LD_LIBRARY_PATH: environment.box.path('/old') }).faults).toEqual(faults);
  });
});

it.each([
  ['13.6.0', ['cuda-library-missing error']],
  ['14.0.0', []],
])('CuPy %s with NVRTC only in a wheel gives %j', (version, faults) => {
  const environment = new Environment()
    .install('cupy-cuda13x', version, { 'cupy/_version.py': `__version__ = '${version}'\n` })
    .install('nvidia-cuda-nvrtc', '13.0.88', { 'nvidia/cu13/lib/libnvrtc.so.13': shared('libnvrtc.so.13') });
  expect(doctorOn(environment).faults).toEqual(faults);
});

it.each([
  ['2.1.0', 'tensorflow_core', "is_cuda_build = True\ncuda_version_number = '10.1'\n", [], 'libcudart.so.10.1'],
  ['2.4.0', 'tensorflow', "[('cuda_version', '11.0')]", [], 'libcusolver.so.10'],
  ['2.22.1', 'tensorflow', "[('is_cuda_build', True)]", ['nvidia-cuda-runtime-cu12<13,>=12.5.82'], 'libcusolver.so.11'],
])('TensorFlow %s needs the libraries of its own CUDA', (version, home, buildInfo, requires, soname) => {
  const files = {
    [`${home}/python/platform/build_info.py`]: buildInfo,
    [`${home}/libtensorflow_framework.so.2`]: shared('libtensorflow_framework.so.2'),
  };
  const [{ libraries }] = new Environment().install('tensorflow', version, files, { requires }).read();
  expect(libraries).toContainEqual({ soname, taken: null });
});

it('a CPU ONNX Runtime is a finding only if no package requires it', () => {
  const environment = new Environment().install('onnxruntime', '1.23.0', { 'onnxruntime/__init__.py': source });
  const ids = () => {
    const snapshot = machine((each) => Object.assign(each, environment.examine()));
    return doctorAnswer(snapshot, { timeout: 30 }).findings.map(({ id }) => id);
  };
  expect(ids()).toContain('framework-cpu-build');
  environment.install('magika', '1.0', {}, { requires: ['onnxruntime>=1.17'] });
  expect(ids()).not.toContain('framework-cpu-build');
});

describe('a package without a framework', () => {
  const withCublas = (environment) =>
    environment.install('nvidia-cublas-cu12', '12.8', {
      'nvidia/cublas/lib/libcublas.so.12': shared('libcublas.so.12'),
    });

  it('does not find a wheel that nothing leads to, unless its own source loads it', () => {
    const on = (init) =>
      doctorOn(
        withCublas(install(new Environment(), 'ext', { 'libext.so': { needs: ['libcublas.so.12'] } }, { init })),
      );
    expect(on(source)).toMatchObject({
      faults: ['package-library-missing warning'],
      text: expect.stringContaining('export LD_LIBRARY_PATH='),
    });
    expect(on('import nvidia.cublas\nctypes.CDLL(path)').faults).toEqual([]);
  });

  it('needs the cuBLAS that it opens by name', () => {
    const opener = { text: 'libcublas.so.12', source: '__asm__(".section .nv_fatbin,\\"a\\"\\n.zero 16\\n.text");' };
    const environment = withCublas(install(new Environment(), 'ext', { 'libext.so': opener }));
    expect(doctorOn(environment).text).toContain('at its first use of the GPU');
    expect(
      doctorOn(environment, { LD_LIBRARY_PATH: environment.box.path(`${site}/nvidia/cublas/lib`) }).faults,
    ).toEqual([]);
  });

  it('is a CPU build if it has a library for the CPU and none for any accelerator', () => {
    const on = (libraries) => doctorOn(install(new Environment(), 'llm', libraries)).faults;
    expect(on({ 'libml-cpu.so': {} })).toEqual(['package-cpu-build warning']);
    expect(on({ 'libml-cpu.so': {}, 'libml-vulkan.so': {} })).toEqual([]);
  });

  it('is a CPU build if pip compiled it here, and it has a call that tells whether it has CUDA', () => {
    const environment = install(new Environment(), 'llm', { 'libllm.so': { gives: ['llm_supports_gpu_offload'] } });
    expect(doctorOn(environment).faults).toEqual(['package-cpu-build warning']);
    environment.box.write(`${site}/llm-1.0.dist-info/WHEEL`, 'Tag: py3-none-manylinux_2_28_x86_64\n');
    expect(doctorOn(environment).faults).toEqual([]);
  });

  it('is a CPU build if its version file says so', () => {
    const environment = install(new Environment(), 'learn', { 'core.so': {} });
    environment.install('learn', '1.0', {
      'learn/version.py': "cuda_version = 'False'\n",
      'learn/core.so': shared('core.so'),
    });
    expect(doctorOn(environment).faults).toEqual(['package-cpu-build warning']);
  });

  it('is overwritten by its CPU twin, and damaged once that is uninstalled', () => {
    const file = 'index/_index.abi3.so';
    const environment = new Environment()
      .install('index-gpu', '1.0', { [file]: padded(shared('_index.abi3.so')) })
      .install('index-cpu', '1.0', { [file]: shared('_index.abi3.so') });
    expect(doctorOn(environment).faults).toEqual(['package-files-overwritten warning']);
    for (const path of [file, 'index_cpu-1.0.dist-info'])
      rmSync(environment.box.path(`${site}/${path}`), { recursive: true });
    expect(doctorOn(environment).faults).toEqual(['package-library-damaged warning']);
  });
});

describe.each(['gnu', 'sysv'])('with %s hash tables', (style) => {
  /** Each function has a symbol version of its own. */
  const provider = (names) =>
    compile(
      names.map((name) => `int ${name}(void) { return 0; }`).join('\n'),
      ['-shared', '-Wl,-soname,libcuextra.so.1', `-Wl,--hash-style=${style}`, '-Wl,--version-script=versions'],
      [],
      { versions: names.map((name, place) => `V${place} { global: ${name}; };`).join('\n') },
    );

  it.each([[['first', 'second']], [['first']], [['first', 'other']]])(
    'it agrees with the real loader on %j',
    (offered) => {
      const user = {
        calls: ['second'],
        needs: [provider(['first', 'second'])],
        flags: [runpath('$ORIGIN/../dep'), `-Wl,--hash-style=${style}`],
      };
      const environment = install(new Environment(), 'ext', { 'libext.so': user });
      const { box } = environment;
      box.write(`${site}/dep/libcuextra.so.1`, provider(offered));
      const loader = spawnSync('/bin/sh', ['-c', ':'], {
        env: { LD_BIND_NOW: '1', LD_PRELOAD: box.path(`${site}/ext/libext.so`) },
      });
      expect(loader.status === 0).toBe(offered.includes('second'));
      expect(doctorOn(environment).faults).toEqual(loader.status === 0 ? [] : ['library-lacks-symbol warning']);
    },
  );

  it.each([1, 2, 40])('tells names apart that differ in their last digit, among %d', (count) => {
    const nameOf = (place) => `__nvJitLinkCreate_${place >> 3}_${place % 8}`;
    const gives = Array.from({ length: count }, (_, place) => nameOf(2 * place));
    const bytes = shared('libext.so', { gives, flags: [`-Wl,--hash-style=${style}`] });
    const offer = parse(
      { size: bytes.length, read: (start, length) => bytes.subarray(start, start + length) },
      readOffer,
    );
    const all = Array.from({ length: 2 * count }, (_, place) => nameOf(place));
    expect(all.filter((name) => offer.hasSymbol(hashOfSymbol(Buffer.from(name))))).toEqual(gives);
  });

  it('no damage to a library makes its tables throw', () => {
    const whole = shared('libext.so', { gives: ['first'], calls: ['second'], flags: [`-Wl,--hash-style=${style}`] });
    const changes = fc.array(fc.tuple(fc.nat(0x700), fc.nat(255)), { maxLength: 12 });
    const isRead = (list) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of list) bytes[at] = value;
      const file = { size: bytes.length, read: (start, length) => bytes.subarray(start, start + length) };
      for (const { name } of parse(file, readDemand)?.symbols ?? []) expect(name()).toBeTypeOf('string');
      expect(parse(file, readOffer)?.hasSymbol(hashOfSymbol(Buffer.from('first'))) ?? false).toBeTypeOf('boolean');
    };
    fc.assert(fc.property(changes, isRead), { numRuns: 500 });
  });
});

describe("what only a package's Python code tells", () => {
  it('holds bindings of NVML to the version of a call that the driver has', () => {
    const bindings = 'def nvmlDeviceGetCount():\n    return nvmlDeviceGetCount_v2()\n';
    const environment = new Environment()
      .install('pynvml', '11.0', { 'pynvml.py': bindings })
      .install('other', '1', { 'other/nvml.py': bindings });
    const faultsWith = (...gives) => {
      environment.box.write('/driver/libnvidia-ml.so.1', shared('libnvidia-ml.so.1', { gives }));
      return doctorOn(environment, { LD_LIBRARY_PATH: environment.box.path('/driver') }).faults;
    };
    expect(faultsWith('nvmlDeviceGetCount')).toEqual(['library-lacks-symbol warning', 'library-lacks-symbol warning']);
    expect(faultsWith('nvmlDeviceGetCount', 'nvmlDeviceGetCount_v2')).toEqual([]);
  });

  const withVariants = (setup, ...releases) =>
    withTorch().install('bits', '0.35', {
      'bits/cuda_setup/main.py': setup,
      ...Object.fromEntries(
        releases.map((each) => [
          `bits/libbits_cuda${each}.so`,
          shared(`libbits_cuda${each}.so`, { needs: ['libcudart.so.13'] }),
        ]),
      ),
    });

  it('looks for libcudart.so where a package that picks its library by it does', () => {
    const environment = withVariants(
      'import torch\nname = "libcudart.so"\nlib.cudaRuntimeGetVersion(version)\n',
      130,
      131,
    );
    expect(doctorOn(environment).text).toContain('bits cannot find libcudart.so"');
    environment.box.write('/any/libcudart.so', shared('libcudart.so.13'));
    expect(doctorOn(environment, { ANY: environment.box.path('/any') }).faults).toEqual([]);
  });

  it('sees that it picks by PyTorch, which it does not declare', () => {
    expect(doctorOn(withVariants('import torch\n', 131, 132)).faults).toEqual(['package-cuda-mismatch warning']);
    expect(doctorOn(withVariants('import torch\n', 130, 132)).faults).toEqual([]);
  });
});

it('sees a lesser module that is empty', () => {
  const environment = install(withTorch(), 'ext', {
    '_C.abi3.so': ofTorch({ source: 'char large[99999] = {1};' }),
    '_util.abi3.so': {},
  });
  expect(doctorOn(environment).faults).toEqual([]);
  environment.box.write(`${site}/ext/_util.abi3.so`, '');
  expect(doctorOn(environment).faults).toEqual(['package-library-damaged warning']);
});

it('tells of a package that is named for the CPU only where no other uses the GPU', () => {
  const faultsIn = (environment) => doctorOn(install(environment, 'index-cpu', { '_index.abi3.so': {} })).faults;
  expect([new Environment(), withTorch()].map(faultsIn)).toEqual([['package-cpu-build warning'], []]);
});

it('blames MKL for the symbol that it dropped', () => {
  expect(doctorOn(withTorch({ calls: ['iJIT_NotifyEvent'] })).text).toContain('mkl<2024.1');
});

describe('requirements that the metadata leaves out', () => {
  const conflictsIn = (environment) =>
    environment.examine().packages.flatMap(({ conflicts }) => conflicts.map(({ name }) => name));

  it.each([
    ['2.2.2', '2.0.2', ['numpy']],
    ['2.2.2', '1.26.4', []],
    ['2.3.0', '2.0.2', []],
  ])('PyTorch %s beside NumPy %s conflicts with %j', (torch, numpy, conflicts) => {
    const files = { 'torch/version.py': "cuda = '12.1'\n", 'torch/lib/libtorch_cuda.so': shared('libtorch_cuda.so') };
    expect(
      conflictsIn(install(new Environment().install('torch', torch, files), 'numpy', {}, { version: numpy })),
    ).toEqual(conflicts);
  });

  it.each([
    ['0.9.2', ['jax-cuda12-plugin']],
    ['0.9.0.1', []],
  ])('jaxlib 0.9.0.1 beside plugin %s conflicts with %j', (version, conflicts) => {
    const environment = new Environment().install('jax', '0.9.0.1', { 'jax/version.py': 'x' });
    install(environment, 'jaxlib', {}, { version: '0.9.0.1' });
    expect(conflictsIn(install(environment, 'jax-cuda12-plugin', {}, { version }))).toEqual(conflicts);
  });
});

describe("a framework's libraries", () => {
  const missingIn = (environment) =>
    environment.read()[0].libraries.flatMap(({ soname, taken }) => (taken ? [] : soname));

  it('include the second library of NVRTC', () => {
    const environment = withTorch({ needs: ['libnvrtc.so.13'] });
    const [folder, builtins] = [`${site}/nvidia/cu13/lib`, 'libnvrtc-builtins.so.13.0'];
    environment.box.write(`${folder}/libnvrtc.so.13`, shared('libnvrtc.so.13', { text: builtins }));
    expect(missingIn(environment)).toEqual([builtins]);
    environment.box.write(`${folder}/${builtins}`, shared(builtins));
    expect(missingIn(environment)).toEqual([]);
  });

  it('are also sought in the DT_RPATH of the module that loads TensorFlow', () => {
    const environment = new Environment().install('tensorflow', '2.4.0', {
      'tensorflow/python/platform/build_info.py': "build_info = {'cuda_version': '11.0'}",
      'tensorflow/libtensorflow_framework.so.2': shared('libtensorflow_framework.so.2'),
      'tensorflow/python/_pywrap_tensorflow_internal.so': shared('_pywrap.so', {
        flags: ['-Wl,--disable-new-dtags,-rpath,$ORIGIN'],
      }),
    });
    expect(missingIn(environment)).toContain('libcusolver.so.10');
    environment.box.write(`${site}/tensorflow/python/libcusolver.so.10`, shared('libcusolver.so.11'));
    expect(missingIn(environment)).not.toContain('libcusolver.so.10');
  });

  it("are held to the cuDNN in the name of conda's build", () => {
    const environment = withTorch();
    environment.box.write('/venv/conda-meta/pytorch-2.11.0-py3.12_cuda13.0_cudnn9.1.0_0.json', '{}');
    expect(environment.read()[0].cudnn).toBe('9.1');
  });
});

it("examines ONNX Runtime's TensorRT provider only beside a TensorRT", () => {
  const environment = new Environment().install('onnxruntime-gpu', '1.23.0', {
    'onnxruntime/__init__.py': source,
    'onnxruntime/capi/libonnxruntime_providers_cuda.so': shared('cuda.so', { needs: ['libcudart.so.13'] }),
    'onnxruntime/capi/libonnxruntime_providers_tensorrt.so': shared('tensorrt.so', {
      needs: ['libnvinfer.so.10'],
      calls: ['nvinferNewCall'],
    }),
  });
  const install = (soname, gives = []) => environment.box.write(`/libs/${soname}`, shared(soname, { gives }));
  const faults = () => doctorOn(environment, { LD_LIBRARY_PATH: environment.box.path('/libs') }).faults;
  install('libcudart.so.13');
  expect(faults()).toEqual([]);
  install('libnvinfer.so.8');
  expect(faults()).toEqual(['cuda-library-missing warning']);
  install('libnvinfer.so.10');
  expect(faults()).toEqual(['library-lacks-symbol warning']);
  install('libnvinfer.so.10', ['nvinferNewCall']);
  expect(faults()).toEqual([]);
});
