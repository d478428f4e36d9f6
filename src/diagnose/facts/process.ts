import { type Machine, selectedCopy } from '../../machine';
import { wasCollected } from '../../snapshot/reading';
import type { LoadedCopy } from '../../snapshot/schema/process';

export const isGone = ({ state }: LoadedCopy): boolean => state === 'deleted' || state === 'replaced';

/** The libcuda of the process that --pid names, where the probes tried another file or none. */
export function untriedLibcuda(machine: Machine): LoadedCopy | undefined {
  const { system, libraries } = machine.snapshot;
  if (!wasCollected(libraries)) return undefined;
  const tried = selectedCopy(machine, 'libcuda')?.realPath;
  const loaded = system.process?.copies.filter(({ name, kind }) => name === 'libcuda' && kind !== 'stub');
  return loaded?.find((copy) => isGone(copy) || copy.path !== tried);
}
