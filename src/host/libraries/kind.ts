import { basename, dirname } from 'node:path';
import { known } from '../../snapshot/reading';
import type { LibraryCopy } from '../../snapshot/schema';
import { compareVersions } from '../../snapshot/version';
import type { LibraryRow } from './catalogue';
import type { Disk, LibraryEntry } from './disk';
import type { Entry } from './entry';
import { knownPlaces } from './places';
import { libraryVersion, versionInName } from './version';

interface Subject extends LibraryEntry {
  version: string | undefined;
}

const compatFolder = /compat(_\w+|\/lib(\.real)?)?$/;

/** For a file that is gone, or in another mount namespace: the files that we see beside it tell nothing of it. */
export function kindByPath(row: LibraryRow, path: string, isStub = path.includes('/stubs/')): LibraryCopy['kind'] {
  if (isStub) return 'stub';
  if (!row.driverSoname) return 'toolkit';
  return compatFolder.test(dirname(path)) ? 'compat' : 'driver';
}

export function kindOf(disk: Disk, subject: Subject, kernelModuleVersion: string | undefined): LibraryCopy['kind'] {
  const { row, entry, version } = subject;
  const { defect, isStub } = disk.contents(entry);
  if (defect) return 'broken';
  if (isStub) return 'stub';
  if (!row.driverSoname) return 'toolkit';
  if (row.name === 'libnvidia-ml') return 'driver';

  // A JIT compiler has the same kind as the libcuda that it came with.
  const libcuda =
    row.name === 'libcuda'
      ? subject
      : neighbours(disk, entry, 'libcuda')
          .map((other) => ({ ...other, version: known(libraryVersion(disk, other.row, [other.entry])) }))
          .find((other) => !differ(other.version, version));
  return libcuda && isCompat(disk, libcuda, kernelModuleVersion) ? 'compat' : 'driver';
}

/** A compat libcuda looks like the real one. We tell it by its version and by the files beside it. */
function isCompat(disk: Disk, { entry, version }: Subject, kernelModuleVersion: string | undefined): boolean {
  if (version && kernelModuleVersion && !differ(version, kernelModuleVersion)) return false;
  // The compat package has no NVML.
  if (neighbours(disk, entry, 'libnvidia-ml').some((nvml) => !differ(namedVersion(nvml), version))) return false;

  const folder = dirname(entry.realPath);
  const role = roleOf(disk, folder);
  if (role === 'platform' || disk.host.platform === 'win32') return false;
  // A lone libcuda here is a driver upgraded since boot. Container runtimes mount a compat copy beside the host's.
  const isAlone = neighbours(disk, entry, 'libcuda').every((other) => other.entry.identity === entry.identity);
  if (role === 'system' && isAlone) return false;

  const hasNote = Boolean(disk.contents(entry).forwardCompatibility);
  return hasNote || differ(version, kernelModuleVersion) || compatFolder.test(folder);
}

function differ(left: string | undefined, right: string | undefined): boolean {
  return left !== undefined && right !== undefined && compareVersions(left, right) !== 0;
}

function namedVersion({ row, entry }: { row: LibraryRow; entry: Entry }): string | undefined {
  return versionInName(row, basename(entry.realPath));
}

/** The working copies of a library in the folder where the file really is. */
function neighbours(disk: Disk, entry: Entry, name: string): LibraryEntry[] {
  return disk
    .librariesIn(dirname(entry.realPath))
    .filter((other) => other.row.name === name)
    .filter((other) => !disk.contents(other.entry).defect && !disk.contents(other.entry).isStub);
}

function roleOf(disk: Disk, realFolder: string) {
  const isHere = (path: string) =>
    basename(path) === '*' ? dirname(path) === dirname(realFolder) : disk.realFolder(path) === realFolder;
  return knownPlaces(disk.host).find(({ path, role }) => role && isHere(path))?.role;
}
