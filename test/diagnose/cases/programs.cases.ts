import { unavailable } from '../../../src/snapshot/reading';
import {
  code,
  jax,
  modules,
  onSearchPath,
  torch,
  withCapability,
  withDriverFor,
  withFrameworks,
  withToolkits,
} from './frameworks/environments';
import { moduleNotLoaded, server, withKernel } from './kernel/changes';
import { bareMetal, launchStopsAt, machine } from './machines';
import { platform, secondGpu } from './platform/changes';

const withoutPython = (snapshot) =>
  Object.assign(snapshot, { frameworks: [], packages: unavailable('not-found', 'no Python is on PATH'), programs: [] });

const variant = (fields = {}) => ({ file: '/opt/bin/tool', cuda: '12', libraries: [], ...fields });
const program =
  (variants, ...changes) =>
  () =>
    machine(
      withoutPython,
      (snapshot) => Object.assign(snapshot, { programs: [{ path: '/opt/bin/tool', variants }] }),
      ...changes,
    );
const lacking = (soname) => variant({ libraries: [{ soname, taken: null }] });

const toolkitCudnn = (selectedBy) => () =>
  machine(withoutPython, withToolkits('13.0'), ({ libraries }) => {
    const [path, model] = [
      '/opt/cuda-13.0/lib64/libcudnn.so.9',
      libraries.copies.find(({ name }) => name === 'libcudnn'),
    ];
    libraries.copies = libraries.copies.filter(({ name }) => name !== 'libcudnn');
    libraries.copies.push({ ...model, path, realPath: path, foundVia: ['PATH'], selectedBy });
  });

const twoGpus =
  (fields, isBehindIommu, ...changes) =>
  () =>
    machine(
      withFrameworks(),
      secondGpu,
      (snapshot) => {
        for (const device of [...snapshot.driver.devices, ...snapshot.nvml.devices]) Object.assign(device, fields);
        snapshot.host.pciGpus = snapshot.nvml.devices.map(({ pciBusId }) => ({
          pciBusId,
          deviceId: '2330',
          boundDriver: 'nvidia',
          responds: true,
          isBehindIommu,
        }));
      },
      ...changes,
    );
const rtx4090 = { name: 'NVIDIA GeForce RTX 4090', computeCapability: '8.9' };
const onDriver = (version) => (snapshot) => {
  snapshot.nvml.driverVersion = version;
  for (const copy of snapshot.libraries.copies) if (copy.kind === 'driver') copy.version = version;
  snapshot.host.loadedModule = unavailable('not-visible', '/proc does not show it');
};

const withoutJitCompiler = ({ libraries }) => {
  libraries.copies = libraries.copies.filter(({ name }) => name !== 'libnvidia-ptxjitcompiler');
};
const gets =
  (build, soname, version, more = {}) =>
  () =>
    machine(
      withFrameworks(
        build({ libraries: [{ soname, taken: onSearchPath(`/opt/cuda/lib64/${soname}`, version), ...more }] }),
      ),
    );
const jaxOf = (version) => (fields) => jax({ version, cuda: '12', ...fields });
const torchOf = (version) => (fields) => torch({ version, cudnn: '7.1', ...fields });

export const cases = [
  {
    id: 'processor-lacks-avx',
    fires: () => machine(withFrameworks(jax({ lacksAvx: true }))),
    lookAlike: () => machine(withFrameworks(jax())),
    says: 'no AVX for JAX',
  },
  {
    id: 'program-cannot-use-gpu',
    fires: program([lacking('libcudnn.so.8')]),
    lookAlike: program([lacking('libcudnn.so.8'), variant()]),
    says: 'tool cannot find libcudnn.so.8',
  },
  {
    id: 'program-cannot-use-gpu',
    fires: program([variant({ cuda: '13' })], withDriverFor('12.4')),
    lookAlike: program([variant()], withDriverFor('12.4')),
    says: "too old for tool's CUDA 13",
  },
  {
    id: 'program-cannot-use-gpu',
    fires: program([variant(code(modules(3, 75, 80)))]),
    lookAlike: program([variant(code(modules(3, 75, 80)))], withCapability('8.6')),
    says: 'no code for this GPU (sm_90)',
  },
  { id: 'program-cannot-use-gpu', fires: program([]), lookAlike: program([variant()]), says: 'no lib/tool folder' },
  {
    id: 'program-cannot-use-gpu',
    fires: program([lacking('libnvidia-encode.so.1')]),
    lookAlike: () => machine(withoutPython),
    says: 'video in NVIDIA_DRIVER_CAPABILITIES',
  },
  {
    id: 'cudnn-off-loader-path',
    fires: toolkitCudnn([]),
    lookAlike: toolkitCudnn(['system']),
    says: ':/opt/cuda-13.0/lib64',
  },
  { id: 'peer-copies-at-risk', fires: twoGpus({}, true), lookAlike: twoGpus({}, undefined), says: 'peers --verify' },
  {
    id: 'peer-copies-at-risk',
    fires: twoGpus({ name: 'GeForce GTX 1080 Ti', computeCapability: '6.1' }, true, withToolkits()),
    lookAlike: twoGpus(rtx4090, true),
    says: 'iommu=pt',
  },
  {
    id: 'peer-copies-at-risk',
    fires: twoGpus(rtx4090, undefined, onDriver('525.85.12')),
    lookAlike: twoGpus(rtx4090, undefined, onDriver('525.105.17')),
    says: 'NCCL_P2P_DISABLE',
  },
  {
    id: 'gpu-powered-off',
    fires: () => server(moduleNotLoaded, withKernel({ isPoweredOff: true })),
    lookAlike: () => server(moduleNotLoaded, withKernel({ isPoweredOff: false })),
    says: 'optirun',
  },
  {
    id: 'driver-jit-library-missing',
    fires: () => machine(withoutJitCompiler, launchStopsAt('kernel', 209)),
    lookAlike: () => machine(withoutJitCompiler, launchStopsAt('kernel', 222)),
    says: 'The loader finds no libnvidia-ptxjitcompiler',
  },
  {
    id: 'library-older-than-required',
    fires: gets(jaxOf('0.4.18'), 'libcusolver.so.11', '11.5.1.129', { oldest: '11.5.2' }),
    lookAlike: gets(jaxOf('0.4.23'), 'libcusolver.so.11', '11.5.1.129', { oldest: '11.5.2' }),
    says: 'asks for 11.5.2',
  },
  {
    id: 'cudnn-version-clash',
    fires: gets(torchOf('0.4.1'), 'libcudnn.so.7', '7.6.5'),
    lookAlike: gets(torchOf('1.0.1'), 'libcudnn.so.7', '7.6.5'),
    says: 'too new',
  },
];

const dockerAlone = [bareMetal, platform({ docker: { isSnap: false, hasNvidiaHook: false } })];
const withFreeBytes = (freeBytes) => (snapshot) => {
  launchStopsAt('context', undefined, 'busy')(snapshot);
  snapshot.nvml.devices[0].memory.freeBytes = freeBytes;
};

/** Each finding is a warning on the first machine, and a note on the second. */
export const severities = [
  [
    'container-toolkit-missing',
    () => machine(...dockerAlone, withoutPython, withToolkits()),
    () => machine(...dockerAlone),
  ],
  ['gpu-busy', () => machine(withFreeBytes(96 * 2 ** 20)), () => machine(withFreeBytes(900 * 2 ** 20))],
];
