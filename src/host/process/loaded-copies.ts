import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { known, unavailable } from '../../snapshot/reading';
import type { RunningProcess } from '../../snapshot/running-process';
import type { LoadedCopy } from '../../snapshot/schema/process';
import type { HostContext } from '../context';
import { inspect } from '../files';
import { catalogue } from '../libraries/catalogue';
import { Disk } from '../libraries/disk';
import type { Entry } from '../libraries/entry';
import { kindByPath, kindOf } from '../libraries/kind';
import { Owners } from '../libraries/owners';
import { sonamesOf } from '../libraries/sonames';
import { libraryVersion, versionInName } from '../libraries/version';
import { hasOwnNamespace } from './confinement';
import type { Mapping } from './mappings';

/** NFS gives this name to a deleted file that is still in use. */
const isKeptByNfs = (path: string) => /\/\.nfs[0-9a-f]+$/.test(path);

/** What has become of a mapped file, and a way to read that very file if there is one. */
function locate(host: HostContext, folder: string, root: string, { path, range, inode, isUnlinked }: Mapping) {
  const statusAt = (each: string) => known(inspect(host, each, () => statSync(each, { bigint: true })));
  const [byName, link] = [root + path, `${folder}/map_files/${range}`];
  // Only root may follow the link, which leads to the file even once it is deleted.
  const [named, mapped] = [statusAt(byName), statusAt(link)];
  const isSame = !isUnlinked && named !== undefined && named.ino === (mapped?.ino ?? inode);
  // Without the mark, another inode number proves nothing: an overlay file system may have two for one file.
  const lost = isUnlinked ? (named ? 'replaced' : 'deleted') : 'unknown';
  const state: LoadedCopy['state'] = isSame ? (isKeptByNfs(path) ? 'deleted' : 'present') : lost;
  const status = isSame ? named : mapped;
  const entry: Entry = {
    path: isSame ? byName : link,
    realPath: byName,
    identity: `${inode}:${path}`,
    size: Number(status?.size ?? 0),
    defect: undefined,
    failsToOpen: false,
  };
  return { state, entry };
}

/** The CUDA libraries among the mapped files. It reads files and loads none. */
export function loadedCopies(
  host: HostContext,
  folder: string,
  mappings: Mapping[],
  kernelModuleVersion: string | undefined,
): RunningProcess['libraries'] {
  const root = hasOwnNamespace(host, folder, 'mnt') ? `${folder}/root` : '';
  const disk = new Disk(host, catalogue);
  const owners = new Owners(host);
  const copies = mappings.flatMap((mapping): RunningProcess['libraries'] => {
    const { path } = mapping;
    const namedRow = disk.rowOf(basename(path));
    if (!namedRow && !isKeptByNfs(path)) return [];
    const { state, entry } = locate(host, folder, root, mapping);
    const { dynamic, isStub, forwardCompatibility = null } = disk.contents(entry);
    const row = namedRow ?? disk.rowOf(dynamic?.soname ?? '');
    if (!row) return [];
    // The package and the files that are there now may be those of its successor.
    const owner = state === 'present' ? owners.of(row, entry) : undefined;
    const version = dynamic
      ? libraryVersion(disk, row, [entry], owner)
      : (versionInName(row, basename(path)) ?? unavailable('not-visible', 'the loaded file cannot be read'));
    const kind =
      dynamic && state === 'present' && !root
        ? kindOf(disk, { row, entry, version: known(version) }, kernelModuleVersion)
        : kindByPath(row, path, isStub);
    return [
      {
        name: row.name,
        soname: sonamesOf(disk, row, [entry])[0],
        path,
        realPath: path,
        version,
        kind,
        defect: null,
        foundVia: ['loader'],
        selectedBy: [],
        package: owner?.name ?? null,
        forwardCompatibility,
        state,
      },
    ];
  });
  return catalogue.flatMap((row) => copies.filter(({ name }) => name === row.name));
}
