import { notCollected, type Unavailable } from './reading';

export const snapshotFormat = 'cuda-inspect-snapshot';

/** Adding a reading needs no new version. Renaming or reshaping one does, with a migration and a fixture. */
export const snapshotVersion = 1;

export const sectionNames = [
  'host',
  'moduleOnDisk',
  'systemMemory',
  'python',
  'libraries',
  'toolkits',
  'nvml',
  'driver',
  'runtimes',
  'kernel',
  'kernelLog',
  'platform',
  'frameworks',
  'packages',
  'variables',
  'compilers',
  'programs',
  'imports',
  'ladder',
  'peers',
  'topology',
  'peerCopies',
  'bandwidth',
  'selftest',
  'interop',
  'burn',
  'nccl',
  'trials',
  'withoutVisibleDevices',
] as const;

export type SectionName = (typeof sectionNames)[number];

export function uncollected<Name extends SectionName>(names: readonly Name[]): Record<Name, Unavailable> {
  const entries = names.map((name) => [name, notCollected]);
  return Object.fromEntries(entries);
}

/** The most packages that a snapshot describes. */
export const maxPackages = 2048;
