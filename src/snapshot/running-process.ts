import type { Reading } from './reading';
import type { LibraryCopy, PythonEnvironment } from './schema';
import type { LoadedCopy, ProcessSection } from './schema/process';

export interface UserIds {
  uid: number;
  gid: number;
  groups: number[];
}

/** A process as a probe reads it. Only `section` goes into a snapshot, since `variables` holds its secrets. */
export interface RunningProcess {
  section: ProcessSection;
  /** The copies of `section` in full. */
  libraries: (LibraryCopy & LoadedCopy)[];
  name: string;
  user: UserIds;
  variables: Reading<Record<string, string>>;
  workingFolder: Reading<string>;
  /** `interpreter` is what --python would be given. A guess is one that the process itself does not bear out. */
  python: Reading<{ interpreter: string; isGuess: boolean; environment: PythonEnvironment }>;
  /** Why nothing may be run in its place. */
  obstacle: string | null;
  /** What it has that a probe would not, such as `cgroup`. */
  unlikeOurs: string[];
  /** Whether one of those may keep it from the GPU, and nothing shows that it does not. */
  mayBeKeptOut: boolean;
  ourAddressSpaceLimit: ProcessSection['addressSpaceLimit'];
}

/** A probe that is to become another user gets each variable under this prefix, where no loader looks for it. */
export const heldBackPrefix = 'CUDA_INSPECT_HELD_';
