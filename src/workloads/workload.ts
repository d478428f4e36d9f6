import type { Plan } from '../collect/plan';
import type { StageRunner } from '../collect/stages';
import type { Topic } from '../diagnose/rule';
import type { Machine } from '../machine';
import type { UsableDevice } from '../machine/cuda-devices';
import type { Gpu } from '../machine/gpu';
import type { Section as ReportSection } from '../render/view';
import type { SectionName } from '../snapshot/format';
import type { Reading } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';

/** A selected device, and whether its launch check passed; if not, why nothing more is tried there. */
export interface Candidate extends UsableDevice {
  ready: Reading<true>;
}

/** What a workload is given to run with. */
export interface Run {
  runner: StageRunner;
  /** The machine as it was inspected, up to the launch checks. */
  snapshot: Snapshot;
  candidates: Candidate[];
  showProgress(text: string): void;
}

/** One thing on one GPU, for `diff`. The outcome is undefined if the thing was not tried. */
export type Compared = [id: string, gpu: Gpu | undefined, outcome: string | undefined];

/** Figures of which more is better. They never repeat exactly, so `diff` tells only those that stand out. */
export interface Rates {
  title: string;
  unit: string;
  read(machine: Machine): [item: string, rate: number][];
}

/** Work that is tried on a GPU. Its stages are the exports of probe/index.ts in its folder, and run in a probe. */
export interface Workload<Section extends SectionName = SectionName> {
  /** The section of the snapshot that holds the results. */
  section: Section;
  /** What must be collected first, beyond what every workload needs. */
  plan: Plan;
  /** The topics of its rules, beyond those of the driver and the launch check. */
  topics?: Topic[];
  run(run: Run): Promise<Snapshot[Section]>;
  /** For a workload that may be run in part: what it would have collected of a saved section. */
  askedPart?(snapshot: Snapshot): Snapshot[Section];
  /** What each stage answered. One that was cut short makes the inspection incomplete. */
  stageOutcomes(snapshot: Snapshot): Reading<unknown>[];
  /** Its section of a Markdown report. Every diagnosis loads the definitions, so their views are loaded on demand. */
  report: { title: string; load(): Promise<ReportSection> };
  /** Its fact in `diff`. `read` gives undefined where the workload says nothing about a machine. */
  diff: { id: string; title: string; read(machine: Machine): Reading<string | Compared[]> | undefined; rates?: Rates };
}
