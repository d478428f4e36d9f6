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
        ...changes,
      };
    });

const lookAlike = withProcess();

export const cases = [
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
