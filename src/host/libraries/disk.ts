import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LibrariesSection } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { fileFailure } from '../files';
import { followedPath } from '../variables';
import { type LibraryRow, rowOfFile } from './catalogue';
import { type Contents, readContents } from './contents';
import { type Entry, readEntry } from './entry';
import { askProcessorPaths, type ProcessorPaths, processorFolderName } from './processor-paths';

export interface LibraryEntry {
  row: LibraryRow;
  entry: Entry;
}

interface Folder {
  realPath: string;
  /** False where the folder exists and cannot be listed. A name in it may open all the same. */
  listed: boolean;
  mayHaveProcessorFolders: boolean;
  libraries: LibraryEntry[];
}

/** One inventory's view of the file system. It lists each real folder once, and opens each file once. */
export class Disk {
  readonly unreadableFolders: LibrariesSection['unreadableFolders'] = [];
  private readonly folders = new Map<string, Folder | undefined>();
  private readonly realFolders = new Map<string, Folder>();
  private readonly resolvedFolders = new Map<string, string>();
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly contentsByFile = new Map<string, Contents>();
  private readonly followedPaths = new Map<string, string | undefined>();
  private askedPaths: ProcessorPaths | undefined;

  constructor(
    readonly host: HostContext,
    readonly rows: readonly LibraryRow[],
  ) {}

  /** The row of a file name, if it is one that this inventory is about. */
  rowOf(fileName: string): LibraryRow | undefined {
    const row = rowOfFile(fileName, this.host.platform);
    return row && this.rows.includes(row) ? row : undefined;
  }

  /** The loader is asked on first use, since that takes a process and few machines need the answer. */
  get processorPaths(): ProcessorPaths {
    this.askedPaths ??= askProcessorPaths(this.host);
    return this.askedPaths;
  }

  /** The folders that glibc tries for one entry of a search path, in its order. */
  withProcessorFolders(path: string): string[] {
    const subfolders = this.folder(path)?.mayHaveProcessorFolders ? this.processorPaths.subfolders : [];
    return [...subfolders.map((subfolder) => join(path, subfolder)), path];
  }

  /** Fills in `$LIB` and `$PLATFORM`. */
  withTokens(path: string): string {
    return path.replace(/\$(?:(LIB|PLATFORM)\b|\{(LIB|PLATFORM)\})/g, (token, bare, braced) => {
      return this.processorPaths.tokens[(bare ?? braced) as keyof ProcessorPaths['tokens']] ?? token;
    });
  }

  /** Each library of a package names the same folders in its search path. */
  followed(path: string): string | undefined {
    if (!this.followedPaths.has(path)) this.followedPaths.set(path, followedPath(this.host, path));
    return this.followedPaths.get(path);
  }

  librariesIn(folder: string): LibraryEntry[] {
    return this.folder(folder)?.libraries ?? [];
  }

  realFolder(folder: string): string | undefined {
    return this.folder(folder)?.realPath;
  }

  /** What opening a library's name in a folder would reach. */
  lookUp(path: string, fileName: string): Entry | undefined {
    const folder = this.folder(path);
    // Only the catalogue's libraries are listed.
    if (folder && !(folder.listed && this.rowOf(fileName))) return this.entry(join(path, fileName));
    const fold = (name: string) => (this.host.platform === 'win32' ? name.toLowerCase() : name);
    return folder?.libraries.find(({ entry }) => fold(basename(entry.path)) === fold(fileName))?.entry;
  }

  entry(path: string): Entry | undefined {
    if (!this.entries.has(path)) {
      this.host.reading(path);
      this.entries.set(path, readEntry(path, this.resolvedFolders));
    }
    return this.entries.get(path);
  }

  contents(entry: Entry): Contents {
    const contents = this.contentsByFile.get(entry.identity) ?? readContents(this.host, entry);
    this.contentsByFile.set(entry.identity, contents);
    return contents;
  }

  hasGpuCode(entry: Entry | undefined): boolean {
    return entry !== undefined && this.contents(entry).hasGpuCode === true;
  }

  /** From here on the file counts as something that loads. False for what is no dynamically linked program. */
  takeAsProgram(entry: Entry): boolean {
    const { program, dynamic = program, hasGpuCode = false } = this.contents(entry);
    if (dynamic) this.contentsByFile.set(entry.identity, { dynamic, hasGpuCode });
    return dynamic !== undefined;
  }

  private folder(path: string): Folder | undefined {
    if (!this.folders.has(path)) this.folders.set(path, this.readFolder(path));
    return this.folders.get(path);
  }

  private readFolder(path: string): Folder | undefined {
    this.host.reading(path);
    let realPath = path;
    try {
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return undefined;
      realPath = realpathSync.native(path);
      const folder = this.realFolders.get(realPath) ?? this.list(realPath);
      this.realFolders.set(realPath, folder);
      const libraries = folder.libraries.map(({ row, entry }) => ({
        row,
        entry: { ...entry, path: join(path, basename(entry.path)) },
      }));
      for (const { entry } of libraries) this.entries.set(entry.path, entry);
      return { ...folder, libraries };
    } catch (error) {
      const { unavailable, detail } = fileFailure(path, error);
      if (unavailable === 'not-found') return undefined;
      // One closed folder is reported once, not again for each place that could be inside it.
      if (!this.unreadableFolders.some((other) => path.startsWith(join(other.path, '/')))) {
        this.unreadableFolders.push({ path, detail });
      }
      const folder = { realPath, listed: false, mayHaveProcessorFolders: true, libraries: [] };
      this.realFolders.set(realPath, folder);
      return folder;
    }
  }

  private list(realPath: string): Folder {
    const allNames = readdirSync(realPath);
    const mayHaveProcessorFolders = allNames.some((name) => processorFolderName.test(name));
    const names = allNames.filter((name) => this.rowOf(name));
    const libraries = names.sort().flatMap((name) => {
      const [row, entry] = [this.rowOf(name), readEntry(join(realPath, name), this.resolvedFolders)];
      return row && entry ? [{ row, entry }] : [];
    });
    return { realPath, listed: true, mayHaveProcessorFolders, libraries };
  }
}
