import { join, relative, sep } from 'node:path';
import type { Rivalry } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { sizeOf } from '../files';
import { type Distribution, isNativeFile, recordedFiles, sizesByPath } from './distributions';

const maxRivals = 8;
const maxFilesCompared = 16;

/**
 * Installers let one wheel overwrite another's files and keep both records, so only the sizes show which is there.
 * With `path`, only the wheels that claim that file count.
 */
export function rivalryAmong(host: HostContext, candidates: Distribution[], path?: string): Rivalry | undefined {
  const wheels = [...new Map(candidates.map((wheel) => [wheel.name, wheel])).values()].slice(0, maxRivals);
  if (wheels.length < 2) return undefined;
  const claims = wheels
    .map((wheel) => ({ wheel, files: sizesByPath(recordedFiles(host, wheel)) }))
    .filter(({ wheel, files }) => !path || files.has(relative(wheel.root, path).replaceAll(sep, '/')));
  const rivals = claims.flatMap(({ wheel, files }) => {
    const isContested = (file: string) => claims.some((other) => other.wheel !== wheel && other.files.has(file));
    const contested = [...files.keys()].filter((file) => isNativeFile(file) && isContested(file));
    const isOnDisk = (file: string) => sizeOf(host, join(wheel.root, file)) === files.get(file);
    return contested.length > 0 ? { name: wheel.name, won: contested.slice(0, maxFilesCompared).every(isOnDisk) } : [];
  });
  if (rivals.length === 0) return undefined;
  const [winner, ...tied] = rivals.filter(({ won }) => won);
  return { packages: rivals.map(({ name }) => name), winner: winner && tied.length === 0 ? winner.name : null };
}
