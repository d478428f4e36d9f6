import { mapReading, type Reading } from '../../snapshot/reading';
import type { HostContext } from '../context';
import { readText } from '../files';

/** A file that a process has mapped as code. */
export interface Mapping {
  path: string;
  /** The name of its link in /proc/PID/map_files. */
  range: string;
  inode: bigint;
  isUnlinked: boolean;
}

const maxMapsBytes = 256 * 2 ** 20;

export const withoutDeletedMark = (path: string): string => path.replace(/ \(deleted\)$/, '');

/** Each file once. One that is mapped only to be read, as by a linker, is not loaded. */
export function readMappings(host: HostContext, folder: string): Reading<Mapping[]> {
  return mapReading(readText(host, `${folder}/maps`, maxMapsBytes), (maps) => {
    const files = new Map<string, Mapping>();
    for (const [, from, to, inode = '', shown = ''] of maps.matchAll(/^0*(\w+)-0*(\w+) ..x. \S+ \S+ (\d+) +(\/.*)/gm)) {
      const path = withoutDeletedMark(shown);
      files.set(inode + shown, { path, range: `${from}-${to}`, inode: BigInt(inode), isUnlinked: path !== shown });
    }
    return [...files.values()];
  });
}
