import { rowNamed } from '../../../../src/host/libraries/catalogue';
import { unavailable } from '../../../../src/snapshot/reading';

const onlyLinux = unavailable('not-supported', 'only Linux has these files');

const allOnlyLinux = (section) => Object.fromEntries(Object.keys(section).map((key) => [key, onlyLinux]));

export const adapter = (fields = {}) => ({
  deviceId: '2330',
  name: 'NVIDIA H100 80GB HBM3',
  service: 'nvlddmkm',
  problemCode: null,
  ...fields,
});

export const withAdapters =
  (...windowsAdapters) =>
  ({ host }) =>
    Object.assign(host, { windowsAdapters });

function copyOnWindows(copy) {
  const isDriver = ['libcuda', 'libnvidia-ml'].includes(copy.name);
  const existsThere = rowNamed(copy.name)?.dll && !['stub', 'compat'].includes(copy.kind);
  if (!existsThere || (isDriver && !copy.selectedBy.includes('system'))) return [];
  const foundVia = copy.foundVia.map((source) => (/^(LD_|loader)/.test(source) ? 'PATH' : source));
  return { ...copy, foundVia: isDriver ? ['system-folder'] : foundVia };
}

/** Takes out of a snapshot whatever a probe cannot report on Windows. The libraries' answers stay. */
export function onWindows(snapshot) {
  const { system, host, libraries, frameworks, python } = snapshot;
  system.platform = 'win32';
  delete system.environment.LD_LIBRARY_PATH;
  delete system.environment.LD_PRELOAD;
  // --pid is refused there.
  delete system.process;
  Object.assign(snapshot, {
    host: { ...allOnlyLinux(host), windowsAdapters: Array.isArray(host.windowsAdapters) ? host.windowsAdapters : [] },
    platform: onlyLinux,
    kernel: onlyLinux,
    kernelLog: onlyLinux,
    moduleOnDisk: onlyLinux,
  });
  // No rank gets further than its library there.
  if (snapshot.nccl?.stop?.stage !== 'library') snapshot.nccl = onlyLinux;
  if (libraries.copies) {
    Object.assign(libraries, { copies: libraries.copies.flatMap(copyOnWindows), unversionedLibcuda: onlyLinux });
  }
  if (python.prefix) python.prefix = "C:\\Users\\Ada O'Neil\\$env";
  for (const framework of Array.isArray(frameworks) ? frameworks : []) {
    Object.assign(framework, { libraries: onlyLinux, libdevice: onlyLinux });
  }
}
