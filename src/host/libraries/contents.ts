import { basename } from 'node:path';
import { type Defect, type OpenFile, parse, readCString } from '../../formats/bytes';
import { type DynamicInfo, readDynamic } from '../../formats/elf/dynamic';
import { elfType, readElf } from '../../formats/elf/header';
import { type Note, readNotes } from '../../formats/elf/notes';
import { findSection } from '../../formats/elf/sections';
import { readDll } from '../../formats/pe/header';
import { isCudaLibrary } from '../../snapshot/cuda-libraries';
import { isUnavailable, type Reading } from '../../snapshot/reading';
import type { LibraryCopy } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { withFile } from '../files';
import type { Entry } from './entry';

/** What a file is, whatever it is called. */
export interface Contents {
  defect?: Defect | undefined;
  dynamic?: DynamicInfo;
  /** What a program tells the loader. As a library it has a defect. */
  program?: DynamicInfo | undefined;
  /** It has a section for GPU code. */
  hasGpuCode?: boolean;
  isStub?: boolean;
  forwardCompatibility?: LibraryCopy['forwardCompatibility'];
}

/** The largest stub in CUDA 13 has 230 kB, and the smallest real library in the catalogue 680 kB. */
const maxStubBytes = 512 * 1024;

export function readContents(host: HostContext, entry: Entry): Contents {
  if (entry.defect) return { defect: entry.defect };
  const contents = contentsAt(host, entry.path);
  return isUnavailable(contents) ? { defect: { kind: 'unreadable', detail: contents.detail } } : contents;
}

export function contentsAt(host: HostContext, path: string): Reading<Contents> {
  return withFile(host, path, (file) => contentsOf(file, host, path));
}

export function contentsOf(
  file: OpenFile,
  { platform, arch }: Pick<HostContext, 'platform' | 'arch'>,
  path = '',
): Contents {
  if (file.size === 0) return { defect: { kind: 'empty', detail: 'an empty file' } };
  if (platform === 'win32') {
    const dll = parse(file, readDll, arch);
    return { defect: 'detail' in dll ? dll : undefined };
  }

  const elf = parse(file, readElf, arch);
  if ('detail' in elf) return { defect: elf };
  const dynamic = parse(file, () => readDynamic(elf));
  const hasGpuCode = parse(file, () => findSection(elf, '.nv_fatbin')) !== undefined;
  if (!dynamic || dynamic.isProgram || elf.type !== elfType.sharedObject) {
    return {
      defect: { kind: 'not-a-library', detail: 'an ELF file, but not a shared library' },
      program: dynamic,
      hasGpuCode,
    };
  }
  if (![basename(path), dynamic.soname ?? ''].some(isCudaLibrary)) return { dynamic, hasGpuCode };
  const notes = parse(file, () => readNotes(elf));
  return {
    dynamic,
    hasGpuCode,
    isStub: isStub(file, dynamic, path),
    forwardCompatibility: forwardCompatibilityIn(notes),
  };
}

function isStub(file: OpenFile, dynamic: DynamicInfo, path: string): boolean {
  if (file.size > maxStubBytes) return false;
  // A real libcuda is many megabytes, and has its version in its name.
  if (path.endsWith('/stubs/libcuda.so')) return true;
  // The stub libcuda only returns a status, so it needs nothing from anyone. The other stubs print a notice.
  if (dynamic.standsAlone) return true;
  const bytes = file.read(0, file.size);
  if (bytes.includes('You are running using the stub version of')) return true;
  // Every real driver and runtime has these words too, as the text of status 34.
  return dynamic.soname?.startsWith('libnvidia-ml.') === true && bytes.includes('is a stub library');
}

/** The host's own libcuda has this note as well, so it alone does not mark a compat copy. */
function forwardCompatibilityIn(notes: Note[]): LibraryCopy['forwardCompatibility'] {
  for (const { owner, data } of notes) {
    if (owner !== 'NVIDIA Corporation') continue;
    try {
      const { 'CUDA version': cudaVersion, driver } = JSON.parse(readCString(data));
      if (typeof cudaVersion !== 'string' || !Array.isArray(driver)) continue;
      return { cudaVersion, driverBranches: driver.filter((branch) => Number.isSafeInteger(branch) && branch > 0) };
    } catch {
      // NVIDIA has notes that are not JSON.
    }
  }
  return null;
}
