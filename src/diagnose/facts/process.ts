import { type Machine, selectedCopy } from '../../machine';
import { wasCollected } from '../../snapshot/reading';
import type { LoadedCopy } from '../../snapshot/schema/process';

export const isGone = ({ state }: LoadedCopy): boolean => state === 'deleted' || state === 'replaced';

export const loadedCopiesOf = ({ snapshot }: Machine, library: string): LoadedCopy[] =>
  snapshot.system.process?.copies.filter(({ name, kind }) => name === library && kind !== 'stub') ?? [];

/** The libcuda of the process that --pid names, where the probes tried another file or none. */
export function untriedLibcuda(machine: Machine): LoadedCopy | undefined {
  if (!wasCollected(machine.snapshot.libraries)) return undefined;
  const tried = selectedCopy(machine, 'libcuda')?.realPath;
  return loadedCopiesOf(machine, 'libcuda').find((copy) => isGone(copy) || copy.path !== tried);
}
