import { describe, expect, it } from 'vitest';
import { readCompilers } from '../../src/host/compilers';
import { parseArchList } from '../../src/host/compilers/arch-list';
import { readFrameworks } from '../../src/host/frameworks';
import { Examiner } from '../../src/host/packages/examiner';
import { findPythonEnvironment } from '../../src/host/python/environment';
import { library } from './compile';
import { Environment } from './frameworks/environment';

/** A venv made from /usr, with these programs on PATH. */
function withTools(...programs) {
  const environment = new Environment();
  environment.box.write('/venv/pyvenv.cfg', `home = ${environment.box.path('/usr/bin')}\nversion = 3.12.3\n`);
  for (const name of ['python3.12', ...programs]) environment.box.write(`/usr/bin/${name}`, '#!/bin/sh\n');
  return environment;
}

function examinerOf({ box }, env = {}) {
  const host = box.host({ PATH: box.list('/venv/bin', '/usr/bin'), ...env });
  return new Examiner(host, findPythonEnvironment(host, box.path('/venv')));
}

function compilersIn({ box }, env = {}) {
  const examiner = examinerOf({ box }, env);
  const { frameworks, parts } = readFrameworks(examiner);
  return JSON.parse(
    JSON.stringify(readCompilers(examiner.host, { examiner, frameworks, parts })).replaceAll(box.root, ''),
  );
}

const lacksIn = (environment, env) =>
  compilersIn(environment, env).builders.flatMap(({ lacks }) => lacks.map(({ tool }) => tool));

const glue = {
  'glue/backends/nvidia/driver.c': '#include <Python.h>\n',
  'glue/backends/nvidia/driver.py': "libraries = ['cuda']\n",
  'glue/runtime/build.py': 'cc = shutil.which("gcc")\n',
};
const kernels = { 'ops/csrc/add.cu': 'x', 'ops/_backend.py': 'from torch.utils.cpp_extension import load\n' };

describe('a package that compiles C', () => {
  it("needs a compiler and the headers of the venv's base", () => {
    expect(compilersIn(withTools().install('glue', '1', glue)).builders).toMatchObject([
      {
        name: 'glue',
        needsLibcudaLink: true,
        lacks: [{ tool: 'c-compiler' }, { tool: 'python-headers', path: '/usr/include/python3.12/Python.h' }],
      },
    ]);
  });

  it('is also told by a command line that starts with gcc', () => {
    const files = { ...glue, 'glue/runtime/build.py': 'subprocess.check_call(["gcc", source])' };
    expect(lacksIn(withTools().install('glue', '1', files))).toContain('c-compiler');
  });

  it('may keep that C within its Python, and then needs a cuda.h of its own or of a toolkit', () => {
    const files = { 'early/_C.so': 'x', 'early/compiler.py': 'source = "#include <Python.h>"\nflags = ["-lcuda"]\n' };
    expect(lacksIn(withTools('gcc').install('early', '1', files))).toEqual(['cuda-headers', 'python-headers']);
    expect(lacksIn(withTools('gcc').install('early', '1', { ...files, 'early/cuda.h': 'x' }))).toEqual([
      'python-headers',
    ]);
  });

  it('takes all of CC for the program, unless the package splits it', () => {
    const lacksOf = (files) => {
      const environment = withTools('ccache', 'gcc').install('glue', '1', files);
      environment.box.write('/usr/include/python3.12/Python.h');
      return compilersIn(environment, { CC: 'ccache gcc' }).builders[0].lacks;
    };
    expect(lacksOf(glue)).toEqual([{ tool: 'c-compiler', namedBy: 'CC', path: 'ccache gcc' }]);
    expect(lacksOf({ ...glue, 'glue/builder.py': 'words = shlex.split(os.environ.get("CC"))' })).toEqual([]);
  });

  it('takes CC before PATH, and libcuda.so from LIBRARY_PATH', () => {
    const environment = withTools('clang').install('glue', '1', glue);
    environment.box.write('/usr/include/python3.12/Python.h');
    environment.box.write('/links/libcuda.so');
    expect(lacksIn(environment)).toEqual([]);
    expect(
      compilersIn(environment, { CC: 'gcc-9', LIBRARY_PATH: environment.box.path('/links') }).builders,
    ).toMatchObject([{ needsLibcudaLink: false, lacks: [{ tool: 'c-compiler', namedBy: 'CC', path: 'gcc-9' }] }]);
  });
});

describe('a package that runs nvcc', () => {
  function withToolkit(...programs) {
    const environment = withTools('g++', ...programs).install('ops', '1', kernels);
    environment.box.write('/usr/include/python3.12/Python.h');
    environment.box.write('/usr/local/cuda/bin/nvcc');
    environment.box.write('/usr/local/cuda/include/crt/host_config.h', '#if __GNUC__ > 12\n\n#error too new\n');
    return environment;
  }

  it('takes CUDA_HOME whatever is there, then PATH, then /usr/local/cuda', () => {
    const environment = withToolkit();
    const { box } = environment;
    const builderWith = (env) => compilersIn(environment, env).builders[0];
    box.write('/other/bin/nvcc');
    expect(builderWith({})).toMatchObject({ toolkit: { path: '/usr/local/cuda' }, lacks: [], obeysArchList: true });
    expect(builderWith({ PATH: box.list('/usr/bin', '/other/bin') }).toolkit).toEqual({ path: '/other' });
    expect(builderWith({ CUDA_HOME: box.path('/gone') }).lacks).toEqual([
      { tool: 'nvcc', namedBy: 'CUDA_HOME', path: '/gone' },
    ]);
  });

  it("needs ninja where PyTorch's builder does", () => {
    const builder = { 'torch/utils/cpp_extension.py': 'verify_ninja_availability()' };
    expect(lacksIn(withToolkit().install('torch', '2.11.0', builder))).toEqual(['ninja']);
    expect(lacksIn(withToolkit('ninja').install('torch', '2.11.0', builder))).toEqual([]);
  });

  it("takes ninja for a sign of a program's own extensions, unless a package brought it", () => {
    const environment = withTools('gcc', 'g++').installTorch('13.0', {}).install('ninja', '1.13', {});
    environment.box.write('/usr/local/cuda/bin/nvcc', '#!/bin/sh\n');
    environment.box.write('/usr/local/cuda/include/cuda.h');
    environment.box.write('/usr/local/cuda/include/cuda_runtime.h');
    expect(compilersIn(environment).builders).toMatchObject([{ name: 'torch', extendsTorch: true }]);
    environment.install('reader', '1', {}, { requires: ['ninja'] });
    expect(compilersIn(environment).builders).not.toContainEqual(expect.objectContaining({ name: 'torch' }));
  });

  it("holds gcc to the toolkit's limit, unless nvcc is given another", () => {
    const environment = withToolkit('g++-11');
    environment.box.write('/usr/bin/gcc', '#!/bin/sh\necho 14.2.1\n');
    const refusedWith = (env) => compilersIn(environment, env).refusedCompilers;
    expect(refusedWith({})).toMatchObject([{ newestMajor: 12, major: 14, older: { path: '/usr/bin/g++-11' } }]);
    for (const env of [
      { NVCC_APPEND_FLAGS: '-ccbin g++-11' },
      { CC: 'g++-11' },
      { NVCC_PREPEND_FLAGS: '-allow-unsupported-compiler' },
    ])
      expect(refusedWith(env)).toEqual([]);
  });
});

it.each([
  ['sources that its Python never compiles', { 'ops/csrc/add.cu': 'x', 'ops/__init__.py': 'import torch' }],
  ['sources that only setup.py compiles', { 'ops/add.cu': 'x', 'ops/setup.py': kernels['ops/_backend.py'] }],
  ['C that has nothing to do with CUDA', { 'ops/fast.c': 'x', 'ops/build.py': 'shutil.which("gcc")' }],
  [
    'one optional kernel among many modules',
    { ...kernels, ...Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`ops/model${at}.py`, 'x'])) },
  ],
])('passes over a package with %s', (_, files) => {
  expect(compilersIn(withTools().install('ops', '1', files)).builders).toEqual([]);
});

it('finds the libnvvm of a package that loads it', () => {
  const environment = withTools().install('jitter', '1', { 'jitter/cuda/cudadrv/nvvm.py': 'open_libdevice()' });
  expect(lacksIn(environment)).toEqual(['nvvm']);
  environment.box.write('/usr/local/cuda/nvvm/lib64/libnvvm.so.4');
  expect(lacksIn(environment)).toEqual([]);
});

it("asks for CUDA's headers from CuPy 14 on", () => {
  const withCupy = (version) =>
    withTools().install('cupy-cuda12x', version, { 'cupy/_version.py': `__version__ = '${version}'` });
  expect(lacksIn(withCupy('14.1.0'))).toEqual(['cuda-headers']);
  expect(lacksIn(withCupy('13.6.0'))).toEqual([]);
  expect(lacksIn(withCupy('14.1.0').install('nvidia-cuda-runtime-cu12', '12.9.79'))).toEqual([]);
});

it("follows XLA's search for JAX's libdevice and ptxas", () => {
  const files = { 'jax/version.py': '', 'jax_plugins/xla_cuda12/__init__.py': '' };
  const environment = withTools().install('jax', '0.4.28', files, {
    requires: ['nvidia-cuda-nvcc-cu12; extra == "cuda12"'],
  });
  expect(readFrameworks(examinerOf(environment)).frameworks[0].libdevice).toEqual({ found: null, elsewhere: null });
  environment.install('nvidia-cuda-nvcc-cu12', '12.4', { 'nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc': 'BC' });
  expect(lacksIn(environment)).toEqual(['ptxas']);
  environment.box.write('/usr/bin/ptxas');
  expect(lacksIn(environment)).toEqual([]);
});

it('reads TORCH_CUDA_ARCH_LIST as PyTorch does', () => {
  const targets = parseArchList('7.5 9.0a;Ada').modules[0].targets.map(({ arch, kind }) => `${arch} ${kind}`);
  expect(targets).toEqual(['sm_75 sass', 'sm_90a sass', 'sm_89 sass', 'sm_89 ptx']);
  expect(['8.0,8.6', 'sm_90', '8.0; 8.6', '', 'native'].map(parseArchList)).toEqual([
    null,
    null,
    null,
    undefined,
    undefined,
  ]);
});

describe('a toolkit that is there', () => {
  function withNvcc(root) {
    const environment = withTools('g++', 'gcc-11').install('ops', '1', kernels);
    environment.box.link('/usr/bin/gcc', 'gcc-11');
    for (const path of ['/usr/include/python3.12/Python.h', `${root}/bin/nvcc`, `${root}/include/cuda.h`])
      environment.box.write(path);
    return environment;
  }

  it("needs the cc1plus of nvcc's gcc", () => {
    const environment = withNvcc('/usr/local/cuda');
    environment.box.write('/usr/lib/gcc/x86_64-linux-gnu/11/cc1');
    environment.box.write('/usr/lib/gcc/x86_64-linux-gnu/12/cc1plus');
    expect(lacksIn(environment)).toEqual(['cc1plus']);
    environment.box.write('/usr/lib/gcc/x86_64-linux-gnu/11/cc1plus');
    expect(compilersIn(environment).builders).toMatchObject([{ lacks: [], gcc: { major: 11 } }]);
  });

  it("needs conda's libcudart.so to lead somewhere", () => {
    const environment = withNvcc('/conda');
    const env = { CUDA_HOME: environment.box.path('/conda') };
    environment.box.folder('/conda/conda-meta');
    environment.box.link('/conda/lib/libcudart.so', 'libcudart.so.12.1.55');
    expect(lacksIn(environment, env)).toEqual(['library-link']);
    environment.box.write('/conda/lib/libcudart.so.12.1.55');
    expect(lacksIn(environment, env)).toEqual([]);
    environment.install('ops', '1', { ...kernels, 'ops/builder.py': "flags = ['-lcurand']" });
    expect(compilersIn(environment, env).builders[0].lacks).toEqual([
      { tool: 'library-link', path: '/conda/lib/libcurand.so' },
    ]);
  });

  it("clashes with glibc's cospi until its header is changed", () => {
    const environment = withNvcc('/usr/local/cuda');
    const declare = (ending) =>
      environment.box.write('/usr/local/cuda/include/crt/math_functions.h', `double cospi(double x)${ending}`);
    declare(';');
    expect(compilersIn(environment).clashingToolkits).toBeUndefined();
    environment.box.write('/usr/include/bits/mathcalls.h', '__MATHCALL_VEC (cospi,, (double x));');
    expect(compilersIn(environment).clashingToolkits).toEqual([{ path: '/usr/local/cuda' }]);
    declare(' noexcept (true);');
    expect(compilersIn(environment).clashingToolkits).toBeUndefined();
  });
});

it("reads the release of a package's ptxas from its file, and takes the one that Triton's variable names", () => {
  const ptxas = (release) => library('ptxas', { text: `Cuda compilation tools, release ${release}, V${release}.1` });
  const environment = withTools().install('triton', '3.5.0', {
    'triton/__init__.py': 'x',
    'triton/nvidia/bin/ptxas': ptxas('12.8'),
  });
  const releasesWith = (path) =>
    compilersIn(environment, { TRITON_PTXAS_PATH: path }).builders[0].assemblers.map(({ version }) => version);
  expect(releasesWith(environment.box.path('/gone'))).toEqual(['12.8']);
  expect(releasesWith(environment.box.write('/opt/ptxas', ptxas('13.0')))).toEqual(['13.0']);
});

it('takes PyTorch kernels that come only as sources for something to compile, and a few extras for nothing', () => {
  const files = { 'ops/__init__.py': 'x', 'ops/csrc/add.cu': 'x' };
  const many = Object.fromEntries(Array.from({ length: 50 }, (_, place) => [`ops/model${place}.py`, 'x']));
  expect(lacksIn(withTools().install('ops', '1', files, { requires: ['torch'] }))).toContain('nvcc');
  expect(lacksIn(withTools().install('ops', '1', { ...files, ...many }, { requires: ['torch'] }))).toEqual([]);
});

it.each([
  ['12.4.127', ['cuda-headers']],
  ['12.1.105', []],
])('CuPy 13 with NVRTC %s lacks %j', (version, lacks) => {
  const files = { 'cupy/_version.py': "__version__ = '13.6.0'\n", 'cupy/_core/core.abi3.so': library('core.so') };
  const environment = withTools().install('cupy-cuda12x', '13.6.0', files);
  environment.box.write(`/libs/libnvrtc.so.${version}`, library('libnvrtc.so.12'));
  environment.box.link('/libs/libnvrtc.so.12', `libnvrtc.so.${version}`);
  expect(lacksIn(environment, { LD_LIBRARY_PATH: environment.box.path('/libs') })).toEqual(lacks);
});
