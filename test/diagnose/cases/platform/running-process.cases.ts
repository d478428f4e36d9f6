import { machine } from '../machines';

/** A process that has loaded the machine's own libcuda, but for the changes. */
const withProcess =
  (copyChanges = {}, changes = {}) =>
  () =>
    machine(({ system, libraries }) => {
      const libcuda = libraries.copies.find(
        ({ name, selectedBy }) => name === 'libcuda' && selectedBy.includes('system'),
      );
      system.process = {
        pid: 4242,
        uid: 1000,
        starter: 'system-service',
        unit: 'train.service',
        copies: [{ ...libcuda, path: libcuda.realPath, state: 'present', ...copyChanges }],
        kernelModuleVersion: libcuda.version,
        lacksDeviceNodes: false,
        nodes: [],
        addressSpaceLimit: { softBytes: null, hardBytes: null },
        ...changes,
      };
    });

const lookAlike = withProcess();

const withNode = (modeAllows, access) =>
  withProcess({}, { nodes: [{ name: 'nvidiactl', mode: 0o660, uid: 0, gid: 44, major: 195, modeAllows, access }] });
const withLimit = (softBytes) => withProcess({}, { addressSpaceLimit: { softBytes, hardBytes: null } });
const withRuntime = (version) => withProcess({ name: 'libcudart', kind: 'toolkit', version });

export const cases = [
  {
    id: 'process-lacks-group',
    fires: withNode(false, 'denied'),
    lookAlike: withNode(false, 'allowed'),
    says: 'SupplementaryGroups=44',
  },
  { id: 'process-address-space-limit', fires: withLimit(2 ** 33), lookAlike: withLimit(2 ** 34), says: 'LimitAS' },
  { id: 'process-runtime-too-new', fires: withRuntime('14.0.1'), lookAlike: withRuntime('13.9.1'), says: 'CUDA 14.0' },
  {
    id: 'process-loaded-stub',
    fires: withProcess({ kind: 'stub' }),
    lookAlike,
    says: 'systemctl restart train.service',
  },
  { id: 'process-library-replaced', fires: withProcess({ state: 'replaced' }), lookAlike, says: 'reboot' },
  {
    id: 'process-library-replaced',
    fires: withProcess({ state: 'deleted', version: '535.54.03' }),
    lookAlike: withProcess({ state: 'unknown' }),
    says: 'The kernel module is now',
  },
  {
    id: 'process-loaded-other-driver',
    fires: withProcess({ path: '/opt/my app/libcuda.so.1' }),
    lookAlike,
    says: "--libcuda '/opt/my app/libcuda.so.1'",
  },
  {
    id: 'process-lacks-device-nodes',
    fires: withProcess({}, { lacksDeviceNodes: true }),
    lookAlike,
    says: 'PrivateDevices',
  },
];
