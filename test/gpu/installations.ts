import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { nvidiaFiles } from '../real/nvidia-files';
import { assertFields, inspectHealthy, oracle, python, run, smi } from './support';

const mappedFiles = "sorted({line.split()[-1] for line in open('/proc/self/maps') if '.so' in line})";

test('versions agrees with nvidia-smi, the Python bindings, the kernel and nvcc', async () => {
  const versions = await inspectHealthy('versions');
  const expected = await oracle();
  const banner = readFileSync('/proc/driver/nvidia/version', 'utf8');
  assertFields(versions, {
    driver: expected.driver,
    driverCuda: expected.driverCuda,
    kernelModule: readFileSync('/sys/module/nvidia/version', 'utf8').trim(),
    kernelModuleFlavor: banner.includes('Open') ? 'open' : 'proprietary',
    'driverLibrary.version': expected.driver,
    'driverLibrary.kind': 'driver',
    'python.prefix': python('import sys, json; print(json.dumps(sys.prefix))'),
  });
  assert.equal(versions.driver, smi(['driver_version'])[0].driver_version);
  assert.equal(versions.driverCuda, /CUDA Version: ([\d.]+)/.exec(run('nvidia-smi', []))[1]);

  const nvcc = realpathSync(run('sh', ['-c', 'command -v nvcc']).trim());
  const toolkit = versions.toolkits.find(({ path }) => realpathSync(path) === dirname(dirname(nvcc)));
  assert.ok(toolkit.version.startsWith(/release ([\d.]+),/.exec(run(nvcc, ['--version']))[1]));

  assert.ok(versions.runtimes.length > 0);
  for (const { path, version, verdict, deviceUuids } of versions.runtimes) {
    const asked = python(
      `import ctypes as c; n = c.c_int(); c.CDLL(${JSON.stringify(path)}).cudaRuntimeGetVersion(c.byref(n)); print(n.value)`,
    );
    assert.ok(`${version}.`.startsWith(`${Math.floor(asked / 1000)}.${(asked % 1000) / 10}.`), `${path} is ${asked}`);
    assert.equal(verdict, 'works');
    // A wheel's private copy is not run beside a usual one of its release.
    const isPrivate = /libcudart[-.][\da-f]{8}\./.test(path);
    assert.deepEqual(deviceUuids, isPrivate ? null : expected.cuda.map(({ uuid }) => uuid), path);
  }
});

for (const { release, libcudart } of Object.values(nvidiaFiles)) {
  test(`the runtime of CUDA ${release} names the GPUs`, {
    skip: !existsSync(libcudart) && 'run .ci/install-nvidia',
  }, async () => {
    const { runtimes, driverCuda } = await inspectHealthy(`versions --libcudart ${libcudart}`);
    const runtime = runtimes.find(({ path }) => path === libcudart);
    assert.ok(runtime.version.startsWith(release));
    assert.equal(runtime.verdict, Number(release) > Number(driverCuda) ? 'minor-version-compatibility' : 'works');
    assert.deepEqual(
      runtime.deviceUuids,
      smi(['uuid']).map(({ uuid }) => uuid),
    );
  });
}

test('libs selects for the system what the loader takes', async (t) => {
  const { libraries } = await inspectHealthy('libs');
  const selected = libraries.filter(({ selectedBy }) => selectedBy.includes('system'));
  const sonames = selected.map(({ soname }) => soname);
  for (const needed of ['libcuda.so.1', 'libnvidia-ml.so.1']) assert.ok(sonames.includes(needed));
  const mapped = python(
    `import ctypes, json; [ctypes.CDLL(name) for name in ${JSON.stringify(sonames)}]; print(json.dumps(${mappedFiles}))`,
  );
  for (const { realPath } of selected) assert.ok(mapped.includes(realPath), `${realPath} was not loaded`);
  t.diagnostic(`${selected.length} of ${libraries.length} copies are selected by the system`);
});

test('libs selects for Python what PyTorch loads, with the versions that pip gives', async (t) => {
  const { libraries } = await inspectHealthy('libs');
  const { mapped, packages, cudnn, nccl } = python(`
import importlib.metadata as metadata, json, torch
torch.ones(8, 8, device='cuda').matmul(torch.ones(8, 8, device='cuda'))
print(json.dumps({'mapped': ${mappedFiles}, 'cudnn': torch.backends.cudnn.version(), 'nccl': torch.cuda.nccl.version(),
  'packages': {d.name.lower().replace('_', '-'): d.version for d in metadata.distributions()}}))`);
  const loaded = libraries.filter(({ realPath }) => mapped.includes(realPath));
  assert.ok(loaded.length >= 8, `${loaded.length} known libraries were loaded`);
  for (const { path, selectedBy } of loaded) assert.ok(selectedBy.includes('python'), `${path} is not selected`);
  for (const copy of libraries.filter((found) => found.package?.startsWith('nvidia-'))) {
    assert.equal(copy.version, packages[copy.package], copy.path);
  }
  const versionOf = (name) =>
    loaded
      .find((copy) => copy.name === name)
      .version.split('.')
      .slice(0, 3)
      .map(Number);
  assert.deepEqual(versionOf('libnccl'), nccl);
  assert.deepEqual(versionOf('libcudnn'), [Math.floor(cudnn / 10_000), Math.floor(cudnn / 100) % 100, cudnn % 100]);
  t.diagnostic(`${loaded.length} libraries that PyTorch loads were compared`);
});

test("libs tells the driver from the toolkit's stub and compat copies", async () => {
  const { libraries } = await inspectHealthy('libs');
  const kindOf = (path) => libraries.find(({ realPath }) => realPath === realpathSync(path))?.kind;
  assert.equal(kindOf('/usr/local/cuda/lib64/stubs/libcuda.so'), 'stub');
  assert.equal(kindOf('/usr/local/cuda/compat/libcuda.so.1'), 'compat');
  const [{ driver_version }] = smi(['driver_version']);
  for (const name of ['libcuda', 'libnvidia-ml']) {
    const selected = libraries.filter((copy) => copy.name === name && copy.selected);
    assert.deepEqual(
      selected.map(({ kind, version }) => ({ kind, version })),
      [{ kind: 'driver', version: driver_version }],
    );
  }
  const misjudged = libraries.filter(
    ({ kind, path }) => kind === 'broken' || (kind === 'stub') !== path.includes('/stubs/'),
  );
  assert.deepEqual(misjudged, []);
});
