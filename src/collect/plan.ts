import { type SectionName, sectionNames } from '../snapshot/format';
import type { DriverDepth, LaunchExtras, NvmlGroup } from '../snapshot/probe-protocol';
import { field, wasCollected } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';

/** The sections that a command needs. It pays for no others, unless something turns out to be wrong. */
export interface Plan {
  /** The section `host` comes with the sections `kernel` and `platform`. */
  host?: true;
  kernelLog?: true;
  frameworks?: true;
  /** Imports each framework in the Python environment, which takes seconds. */
  imports?: true | undefined;
  moduleOnDisk?: true;
  systemMemory?: true;
  python?: true;
  libraries?: 'driver' | 'all';
  toolkits?: true;
  nvml?: NvmlGroup[];
  /** NVML's indices of the GPUs that it is not asked about. Their readings stay pending. */
  skippedGpus?: number[];
  driver?: DriverDepth;
  /** Asks each libcudart that a program would get. Needs `libraries: 'all'`. */
  runtimes?: true;
  /** What CUDA claims of each pair of GPUs. Needs `driver` beyond `load`. */
  peers?: true;
  /** The links between GPUs, from NVML. */
  topology?: true;
  /** Of the section `topology`, only which NVLinks are up and what kind of thing each leads to. */
  nvlinks?: true;
  /** The only part that creates contexts. Needs `driver` beyond `load`. */
  launchCheck?: true | undefined;
  /** What else the launch check does in its contexts. */
  launchExtras?: LaunchExtras;
}

/** What the rules of the topic `hardware` read. Every command that judges a machine collects it. */
const hardwarePlan = { kernelLog: true, nvml: ['usage', 'details'], nvlinks: true } satisfies Plan;

/** Adds to a plan what the hardware's rules read. */
export const withHardware = (plan: Plan): Plan => ({
  ...hardwarePlan,
  ...plan,
  nvml: [...new Set([...hardwarePlan.nvml, ...(plan.nvml ?? [])])],
});

/** The sections of a plan that a saved snapshot does not have. Launch checks do not count: none is made if CUDA did not start. */
export function missingSections(plan: Plan, snapshot: Snapshot): SectionName[] {
  if (snapshot.system.platform === 'darwin') return [];
  const essence = (name: SectionName) =>
    name === 'nvml' || (name === 'driver' && plan.driver !== 'load')
      ? field(snapshot[name], 'devices')
      : snapshot[name];
  const planned: Partial<Record<SectionName, unknown>> = plan;
  return sectionNames.filter((name) => planned[name] && !wasCollected(essence(name)));
}
