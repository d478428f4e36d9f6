import koffi, { type LibraryHandle } from 'koffi';
import { mapReading, type Reading, type Reason, unavailable } from '../../snapshot/reading';
import type { Activity } from '../../snapshot/schema';
import { loadedPathOf } from '../process';
import type { StatusNaming } from '../tables/status';

export interface Api {
  name: StatusNaming;
  /** A function that every copy exports, through which the loader can say which file it took. */
  anchorSymbol: string;
  /** The statuses that mean something other than a failure. */
  reasons: Readonly<Record<number, Reason>>;
  bufferTooSmall?: number;
}

export interface Library {
  api: Api;
  path: string;
  handle: LibraryHandle;
  /** Told of each call before it is made, since the call may never return. */
  announce(activity: Activity): void;
}

// koffi unloads a library when its handle is collected, though addresses within it may still be in use.
const loaded: LibraryHandle[] = [];

/** Loads a file, or with a bare name, whichever file the system's loader picks. */
export function loadFile(file: string, announce: Library['announce']): Reading<LibraryHandle> {
  announce({ kind: 'load', name: file });
  try {
    const handle = koffi.load(file);
    loaded.push(handle);
    return handle;
  } catch (error) {
    const loaderText = (error as Error).message.replace('Failed to load shared library: ', '');
    // koffi drops the name that was asked for from the start of the loader's text.
    return unavailable('library-missing', loaderText.includes(file) ? loaderText : `${file}: ${loaderText}`);
  }
}

export function openLibrary(api: Api, file: string, announce: Library['announce']): Reading<Library> {
  return mapReading(loadFile(file, announce), (handle) => ({
    api,
    handle,
    announce,
    path: loadedPathOf(handle, api.anchorSymbol) ?? file,
  }));
}
