import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { catalogue } from '../../src/host/libraries/catalogue';
import { bundlingFolders, knownPlaces, toolkitLibraryFolders } from '../../src/host/libraries/places';
import { parseSnapshot } from '../../src/snapshot/parse';
import { unavailable } from '../../src/snapshot/reading';
import { redact } from '../../src/snapshot/redact';
import { standInFor as anon } from '../../src/snapshot/redact/words';
import { bareSnapshot, recordedSnapshot } from '../support/snapshots';

function redactedPath(path, users = [], hostname = 'node17.example.org') {
  const snapshot = bareSnapshot({ hostname, environment: { CUDA_HOME: path } });
  return redact(snapshot, users);
}

it.each([
  ['/home/alice/cuda:/home/bob/cuda:/work/alice', [], '/home/user1/cuda:/home/user2/cuda:/work/user1'],
  ['/scratch/a.b/envs/a.b-test:/scratch/aXb', ['a.b'], '/scratch/user1/envs/user1-test:/scratch/user2'],
  ['C:\\Users\\Given Family\\cuda', [], 'C:\\Users\\user1\\cuda'],
  ['c:\\users\\ada\\cuda;D:\\envs\\ADA', [], 'c:\\users\\user1\\cuda;D:\\envs\\user1'],
  ['C:\\\\Users\\\\ADAKIN~1\\\\cuda', [], 'C:\\\\Users\\\\user1\\\\cuda'],
  ['/mnt/c/users/ada/cuda:/data/users/cuda', [], '/mnt/c/users/user1/cuda:/data/users/cuda'],
  ['/mnt/node17/cuda:/net/node17.example.org/x', [], '/mnt/host/cuda:/net/host/x'],
  ['/home/nvidia/lib:/usr/local/nvidia/lib', ['nvidia'], '/home/user1/lib:/usr/local/nvidia/lib'],
  ['/home/DOMAIN/kbrown/cuda', [], '/home/user1/user2/cuda'],
  ['/mnt/c/Users/Given Family', [], '/mnt/c/Users/user1'],
  ['/scratch/jdoe2024', ['jdoe'], '/scratch/user12024'],
  ['mps-jdoe', ['jdoe'], 'mps-user1'],
  ['/data/ml/libnvidia-ml.so.1', ['ml'], '/data/user1/libnvidia-ml.so.1'],
  ['/scratch/ana/lib:/data/ana@corp.example.com', ['ana@corp.example.com'], '/scratch/user1/lib:/data/user2'],
  ['/scratch/ana/lib:/home/CORP\\ana/lib', ['CORP\\ana'], '/scratch/user2/lib:/home/user1/lib'],
  ['/home/corp.example.com/ben/lib', [], '/home/user1/user2/lib'],
  [
    '/home2/ben/lib:/users/ben:/nfs/homes/eve:/u/eve:/work/BEN',
    [],
    '/home2/user1/lib:/users/user1:/nfs/homes/user2:/u/user2:/work/user1',
  ],
  ['/gpfs/b/ben/cuda-12.4', [], '/gpfs/b/user1/cuda-12.4'],
  ['/scratch/ana/acme:/opt/ana:/opt/libana', [], `/scratch/user1/${anon('acme')}:/opt/user1:/opt/user2`],
  ['/work/ana:/data/ben-cuda12:/tmp/eve', [], '/work/user1:/data/user2-cuda12:/tmp/user3'],
  [
    '/lustre/fs1/ana:/mnt/x/users/ben:/pscratch/sd/e/eve',
    [],
    '/lustre/fs1/user2:/mnt/x/users/user1:/pscratch/user3/e/user4',
  ],
  ['/u/acme-2.18/lib:/scratch/acme-2.21', [], `/u/${anon('acme')}-2.18/lib:/scratch/${anon('acme')}-2.21`],
  ['/opt/lopez', ['ana.lopez'], '/opt/user1'],
  ['/data/4711/lib:/opt/4711', ['4711'], '/data/user1/lib:/opt/user1'],
  [
    '/mnt/10.1.2.3/lib:/mnt/nfs/10.20.30.40/lib',
    [],
    `/mnt/${anon('10.1.2.3')}/lib:/mnt/nfs/${anon('10.20.30.40')}/lib`,
  ],
  ['/opt/nfs-10.1.2.3:/opt/10-1-2-3', [], `/opt/nfs-${anon('10.1.2.3')}:/opt/${anon('10-1-2-3')}`],
  ['/data/Jos%C3%A9%20Luis/jose-luis/JoseLuis', ['José Luis'], '/data/user1/user1/user1'],
  ['/scratch/a/lib:/mnt/a/a.so', ['a'], '/scratch/user1/lib:/mnt/a/a.so'],
  ['/scratch/1234567/cuda-12', ['1234567', '12', 'cuda12'], '/scratch/user1/cuda-12'],
  ['/home/user4711/lib:/scratch/user4711', ['user4711'], '/home/user1/lib:/scratch/user1'],
  ['/home/user1/lib:/home/ben/lib', [], '/home/user1/lib:/home/user2/lib'],
  ['https://ana:p@ss/w@repo/x?id=s3:/usr/lib', [], `https://redacted@repo/x?id=redacted:/usr/lib`],
  ['/net/10.1.2.3/cudnn/9.1.0.70', [], `/net/${anon('10.1.2.3')}/cudnn/9.1.0.70`],
  ['/pods/12345678-1234-1234-1234-123456789abc/lib', [], `/pods/${anon('12345678-1234-1234-1234-123456789abc')}/lib`],
])('turns %s into a path without names', (path, users, expected) => {
  expect(redactedPath(path, users).system.environment.CUDA_HOME).toBe(expected);
});

it.each(['compute-0-1', 'gpu-1', 'cuda01', 'h100', 'tesla', '10.0.3.17', 'ip-10-0-3-17'])(
  'replaces the host %s',
  (host) => {
    expect(redactedPath(`/local/${host}/cuda-12`, [], host).system.environment.CUDA_HOME).toBe('/local/host/cuda-12');
  },
);

it.each([
  ['blackwell-01', 'NVIDIA RTX PRO 6000 Blackwell Server Edition'],
  ['ml-pro', 'NVIDIA RTX PRO 6000 Blackwell Server Edition'],
  ['a10g-worker-1', 'NVIDIA A10G'],
  ['rtx-a4500', 'NVIDIA RTX A4500'],
])('on the host %s leaves %s alone, in a message too', (hostname, name) => {
  const snapshot = recordedSnapshot((each) => {
    each.system.hostname = hostname;
    each.nvml.devices[0].name = name;
    each.driver.init = unavailable('failed', `the display is on ${name}/PCIe/SSE2`);
  });
  const { nvml, driver } = redact(snapshot, []);
  expect([nvml.devices[0].name, driver.init.detail]).toEqual([name, snapshot.driver.init.detail]);
});

it.each(['7.5;9.0a;12.0f+PTX', '80;90a-real;100f-virtual'])('keeps the architectures %s', (list) => {
  const { environment } = redact(bareSnapshot({ environment: { TORCH_CUDA_ARCH_LIST: list } }), []).system;
  expect(environment).toEqual({ TORCH_CUDA_ARCH_LIST: list });
});

it('leaves the name of a GPU alone on a host named after it', () => {
  const snapshot = recordedSnapshot(({ system }) => Object.assign(system, { hostname: 'h100' }));
  expect(redact(snapshot, []).nvml.devices[0].name).toBe('NVIDIA H100 80GB HBM3');
});

it('replaces what a site signed a distribution, a version or a package with', () => {
  const snapshot = parseSnapshot(readFileSync('data/demo.json', 'utf8'), 'the demo');
  snapshot.system.environment = {};
  snapshot.host.distribution = { id: 'acme', like: ['rhel'], name: 'AcmeCorp Linux 9.4 (Plow)' };
  const versions = ['2.5.1+acmecorp.ben', '2.5.0a0+872d972e41.nv24.08', '2.6.0.dev20241112+cu124', '10.0.1.6'];
  snapshot.frameworks = versions.map((version) => ({ ...snapshot.frameworks[0], version, package: 'acme-torch' }));
  const { host, frameworks } = redact(snapshot, ['ben']);
  expect(host.distribution).toEqual({ id: anon('acme'), like: ['rhel'], name: `${anon('AcmeCorp')} Linux 9.4 (Plow)` });
  expect(frameworks.map(({ version }) => version)).toEqual([`2.5.1+${anon('acmecorp')}.user1`, ...versions.slice(1)]);
  expect(frameworks[0].package).toBe(`${anon('acme')}-torch`);
});

it.each([
  ['CUDA_MODULE_LOADING', 'LAZY EAGER DEFAULT'],
  ['CUDA_DEVICE_ORDER', 'FASTEST_FIRST PCI_BUS_ID'],
  ['NVIDIA_DRIVER_CAPABILITIES', 'all compute,compat32,graphics,utility,video,display,ngx'],
  [
    'NVIDIA_VISIBLE_DEVICES',
    'none void 0:1 nvidia.com/gpu=all k8s.device-plugin.nvidia.com/gpu=0 /var/run/nvidia-container-devices',
  ],
  ['CUDA_MPS_PIPE_DIRECTORY', '/tmp/nvidia-mps'],
  ['LD_LIBRARY_PATH', '/opt/amazon/efa/lib /opt/rh/gcc-toolset-12/root /opt/cray/pe/mpich /opt/TensorRT-10.0.1.6/lib'],
  ['LD_PRELOAD', '/usr/local/vgpu/libvgpu.so libnvinfer.so.10.0.1.6'],
])('keeps the public values of %s', (name, values) => {
  for (const value of values.split(' ')) {
    const snapshot = recordedSnapshot(({ system }) => Object.assign(system, { environment: { [name]: value } }));
    expect(redact(snapshot, ['lazy']).system.environment).toEqual({ [name]: value });
  }
});

it.each([
  ...['nv-hostengine', 'ray::IDLE', 'VLLM::EngineCore', 'sglang::scheduler_TP0'].map((name) => [name, name]),
  ['ray::Acme.train', `ray::${anon('Acme')}.train`],
])('calls the process %s %s', (name, expected) => {
  const snapshot = recordedSnapshot(({ nvml }) => Object.assign(nvml.devices[0].processes[0], { name }));
  expect(redact(snapshot, []).nvml.devices[0].processes[0].name).toBe(expected);
});

it('applies the allow-list to a snapshot that someone else made', () => {
  const snapshot = recordedSnapshot(({ system }) =>
    Object.assign(system, { environment: { TOKEN: 'x', CUDA_DEVICE_ORDER: 'PCI_BUS_ID' } }),
  );
  expect(redact(snapshot, []).system.environment).toEqual({ CUDA_DEVICE_ORDER: 'PCI_BUS_ID' });
});

it('gives a word the stand-in that saved snapshots have for it', () => {
  expect(redactedPath('/opt/acme').system.environment.CUDA_HOME).toBe('/opt/anonTBSZ');
});

it.each([
  ['/data/ben king/lib/x.so: file too short', '/data/user1/lib/x.so: file too short'],
  ["no file 'C:\\\\Users\\\\Ben King'", "no file 'C:\\\\Users\\\\user1'"],
  [
    "version `GLIBC_2.34' not found (required by /home/ben)",
    "version `GLIBC_2.34' not found (required by /home/user1)",
  ],
  ['libana.so: refused for Ana on NODE17', 'user1.so: refused for user2 on host'],
  ['libacme_secretproj.so: cannot open', `${anon('libacme')}_${anon('secretproj')}.so: cannot open`],
  ['asked with --token hunter2, then password=hunter2', 'asked with --token redacted then password=redacted'],
  ['board 1650000000001 (SN1650000000001)', `board redacted (${anon('SN1650000000001')})`],
  ['in 4f9c2b7e01ad', `in ${anon('4f9c2b7e01ad')}`],
  ['libzstd.so.1: cannot open shared object file', 'libzstd.so.1: cannot open shared object file'],
])('turns the message %s into one without names', (detail, expected) => {
  const snapshot = recordedSnapshot((each) => {
    each.system.hostname = 'node17';
    each.nvml.devices[0].serial = '1650000000001';
    each.driver.init = unavailable('failed', detail);
  });
  expect(redact(snapshot, ['ana']).driver.init.detail).toBe(expected);
});

it("keeps of Python's errors only their kind, and of a process's title only the program", () => {
  const failure = unavailable('failed', "KeyError: 'hunter2'");
  const snapshot = recordedSnapshot((each) => {
    each.imports = [{ name: 'torch', version: failure, cuda: failure, deviceCount: failure }];
    each.nvml.devices[0].processes[0].name = 'python -p 4711';
  });
  const { imports, nvml } = redact(snapshot, []);
  expect([imports[0].version.detail, nvml.devices[0].processes[0].name]).toEqual(['KeyError', 'python']);
  expect(failure.detail).toContain('hunter2');
});

it('drops what the schema does not know', () => {
  const snapshot = recordedSnapshot(({ system }) => Object.assign(system, { note: 'ben' }));
  expect(redact(snapshot, []).system).not.toHaveProperty('note');
});

it.each(['data/demo.json', 'test/fixtures/snapshots/format-1/h100-old-compat.json'])(
  'leaves the real %s as it is',
  (file) => {
    const snapshot = parseSnapshot(readFileSync(file, 'utf8'), file);
    expect(redact(snapshot, ['a', 'cuda', 'lib', 'nvidia', 'ubuntu', 'root', 'default', 'max', 'h100', 'da'])).toEqual(
      snapshot,
    );
  },
);

it('keeps the places where libraries are looked for, and their names', () => {
  const hosts = ['x64', 'arm64', 'ppc64'].map((arch) => ({ platform: 'linux', arch, systemPath: String }));
  const paths = [
    ...hosts.flatMap((host) => [...knownPlaces(host).map(({ path }) => path), ...toolkitLibraryFolders(host)]),
    ...bundlingFolders,
    ...catalogue.map(({ name }) => `${name}.so.12`),
    'C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v12.4\\bin\\cublasLt64_12.dll',
    'C:\\Windows\\System32\\nvcuda.dll',
    '/opt/miniconda3/envs/py311/lib/python3.11/site-packages/nvidia/cuda_runtime/lib',
    '/lib/modules/5.14.0-427.13.1.el9_4.x86_64/extra/nvidia.ko.xz',
    '5.15.167.4-microsoft-standard-WSL2',
  ].filter((path) => !path.startsWith('/home/'));
  expect(paths.map((path) => redactedPath(path).system.environment.CUDA_HOME)).toEqual(paths);
});
