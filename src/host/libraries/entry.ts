import { type BigIntStats, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Defect } from '../../formats/bytes';
import { errorCode, fileFailure } from '../files';

/** A name in a folder, and what it leads to. */
export interface Entry {
  path: string;
  /** For a dangling link, the file that is missing. */
  realPath: string;
  /** Equal for all names of one file: symbolic links, hard links and bind mounts. */
  identity: string;
  size: number;
  /** A defect that shows without opening the file. */
  defect: Defect | undefined;
  /** Opening the file gives an error other than "missing" or "forbidden". */
  failsToOpen: boolean;
}

const maxLinks = 40;

/**
 * Undefined where there is no such name. The caller has announced the path or its folder. `realFolders` remembers
 * where folders lead, since resolving a path takes a system call for each of its parts.
 */
export function readEntry(path: string, realFolders: Map<string, string>): Entry | undefined {
  let own: BigIntStats | undefined;
  try {
    own = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (!own) return undefined;
  } catch {
    return undefined;
  }
  try {
    const status = own.isSymbolicLink() ? statSync(path, { bigint: true }) : own;
    const folder = dirname(path);
    if (!realFolders.has(folder)) realFolders.set(folder, realpathSync.native(folder));
    // Windows has other spellings of a file's own name too.
    const hasOwnName = own.isFile() && process.platform !== 'win32';
    const realPath = hasOwnName ? join(realFolders.get(folder) ?? folder, basename(path)) : realpathSync.native(path);
    const what = status.isDirectory() ? 'folder' : status.isFIFO() ? 'FIFO' : status.isSocket() ? 'socket' : 'device';
    return {
      path,
      realPath,
      // Some network and FUSE file systems have no inode numbers.
      identity: status.ino === 0n ? realPath : `${status.dev}:${status.ino}:${status.size}`,
      size: Number(status.size),
      defect: status.isFile() ? undefined : { kind: 'not-a-file', detail: `a ${what}, not a file` },
      failsToOpen: status.isSocket(),
    };
  } catch (error) {
    return brokenLink(path, error);
  }
}

/** Stands for a file that the user named and that is not there. */
export function missingEntry(path: string): Entry {
  const defect: Defect = { kind: 'unreadable', detail: 'missing, or in a folder that may not be entered' };
  return { path, realPath: path, identity: path, size: 0, defect, failsToOpen: false };
}

function brokenLink(path: string, error: unknown): Entry {
  const code = errorCode(error);
  const chain = followLinks(path);
  const end = chain.at(-1) ?? path;
  const entry = { path, realPath: end, identity: end, size: 0, failsToOpen: code !== 'ENOENT' && code !== 'EACCES' };
  if (code === 'ELOOP') {
    const [firstInLoop = path] = chain.slice(chain.indexOf(end)).sort();
    const defect: Defect = { kind: 'link-loop', detail: 'a loop of links' };
    return { ...entry, realPath: firstInLoop, identity: firstInLoop, defect };
  }
  const { unavailable, detail } = fileFailure(end, error);
  if (unavailable !== 'not-found') return { ...entry, defect: { kind: 'unreadable', detail } };
  return { ...entry, defect: { kind: 'dangling-link', detail: `a link to ${end}, which does not exist` } };
}

/** The chain of paths from a link, up to one that is no link or that came before. */
function followLinks(path: string): string[] {
  const chain = [inRealFolder(path)];
  for (let current = inRealFolder(path); chain.length <= maxLinks; ) {
    try {
      current = inRealFolder(resolve(dirname(current), readlinkSync(current)));
    } catch {
      break;
    }
    if (chain.push(current) > chain.indexOf(current) + 1) break;
  }
  return chain;
}

function inRealFolder(path: string): string {
  try {
    return join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    return path;
  }
}
