import type { Machine } from '../machine';
import type { Gpu } from '../machine/gpu';
import type { Fix, Severity } from '../snapshot/finding';
import type { Change } from '../snapshot/schema';

/** The steps of `doctor`: what a program needs, in order, and then the state of the hardware. */
export const stepIds = [
  'gpu',
  'kernel-module',
  'device-nodes',
  'driver-library',
  'cuda-init',
  'context',
  'kernel',
  'result',
  'runtime',
  'python',
  'hardware',
] as const;

export type StepId = (typeof stepIds)[number];

/**
 * Each command runs the rules of some topics.
 * - `driver`: why CUDA or NVML does not start, or a GPU is missing
 * - `libraries`, `runtime`: the toolkit's libraries as files, and the runtimes as they answered
 * - `launch`: why a context or a kernel fails
 * - `hardware`: the health of a GPU that works
 * - `setup`: what lies in wait for some programs, though CUDA works
 * - `python`: the frameworks
 * - `process`: what the process that --pid names has loaded, and what confines it
 *
 * `doctor` runs all of these. The topic `interop` is for that command alone.
 */
export const topics = ['driver', 'libraries', 'runtime', 'launch', 'hardware', 'setup', 'python', 'process'] as const;

export type Topic = (typeof topics)[number] | 'interop';

export type DriverApi = 'cuda' | 'nvml';

/** A failure that a finding explains, so that no later rule blames something else for it. */
export type Failing = DriverApi | 'launch' | 'runtime';

export interface Remedy extends Omit<Fix, 'verified'> {
  /** What the command does to the environment. `doctor` tries it in a child process. */
  change?: Change | undefined;
}

export interface Detection<Dependency extends string = never> {
  title: string;
  evidence: string[];
  fix: Remedy[];
  deviceUuids?: string[];
  /** The Python packages that it is about. A framework goes by the name that it is imported by. */
  packages?: string[];
  /** Where this case is milder or graver than the rule's usual one. */
  severity?: Severity;
  /** Where this case belongs to another step than the rule's usual one. */
  step?: StepId;
  /** Where this case is for fewer commands than the rule is. */
  topic?: Topic;
  explains?: Failing[];
  /** This finding is folded under the first of these that an earlier finding stands for. */
  follows?: Dependency[];
}

export interface Explained<Dependency extends string> {
  /** Whether an earlier finding stands for this dependency and, if one is given, concerns that GPU or package. */
  has: (dependency: Dependency, subject?: Gpu | string) => boolean;
}

export interface Rule<Id extends string = string, Dependency extends string = string> {
  id: Id;
  severity: Severity;
  step: StepId;
  topic: Topic;
  /**
   * All that `detect` may ask about or follow: ids of earlier rules, failures that earlier rules explain,
   * `gpu-error`, which is any earlier error that names a GPU, and `package`, any earlier fault that names a package.
   */
  dependsOn: readonly Dependency[];
  /** What `explain <id>` and docs/findings.md say. */
  about: { meaning: string; causes: string[]; actions: string[] };
  /** A rule about packages gives a list, with one finding for each. */
  detect: (
    machine: Machine,
    explained: Explained<NoInfer<Dependency>>,
  ) => Detection<NoInfer<Dependency>> | Detection<NoInfer<Dependency>>[] | undefined;
}

type Optional<T, Key extends keyof T> = Omit<T, Key> & Partial<Pick<T, Key>>;

export function rule<Id extends string, Dependency extends string = never>(
  definition: Optional<Rule<Id, Dependency>, 'topic' | 'dependsOn'>,
): Rule<Id, Dependency> {
  return { topic: 'driver', dependsOn: [], ...definition };
}
