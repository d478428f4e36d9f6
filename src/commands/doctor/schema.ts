import * as v from 'valibot';
import { stepIds } from '../../diagnose/rule';
import { processIdentity } from '../../inspection/process/schema';
import { described } from '../../machine/schema-parts';
import { importsSection } from '../../snapshot/schema/frameworks';
import { pythonSection } from '../../snapshot/schema/libraries';
import { processSection } from '../../snapshot/schema/process';
import { flag, reading, text } from '../../snapshot/schema/reading';

const step = v.object({
  id: v.picklist(stepIds),
  status: v.picklist(['pass', 'warn', 'fail', 'skipped']),
  detail: text,
});

const framework = v.object({
  name: text,
  version: reading(text),
  cuda: described(reading(v.nullable(text)), 'The CUDA that it was built for. Null for a CPU build.'),
  imported: v.optional(described(importsSection.item, 'What it said of itself, if it was imported.')),
});

const examinedPackage = v.object({
  name: text,
  version: text,
  status: described(step.entries.status, '`skipped` is a package that could not be judged, or that no other loads.'),
});

const doctorProcess = v.object({
  ...processIdentity.entries,
  wasTried: described(flag, 'False if it was only read.'),
  notReproduced: described(v.array(text), 'What it has and the probes did not, such as `cgroup`.'),
  differingVariables: reading(v.array(v.object({ name: text, value: v.nullable(text), ours: v.nullable(text) }))),
  libraries: processSection.entries.copies,
});

export const doctorData = v.object({
  ok: described(flag, 'The verdict. No GPU, or a verdict that could not be reached, is not a yes.'),
  steps: v.array(step),
  python: reading(pythonSection),
  frameworks: reading(v.array(framework)),
  packages: described(v.array(examinedPackage), 'Each package that has CUDA code or links to a framework.'),
  notExamined: described(v.array(text), 'What the verdict does not cover.'),
  process: v.optional(described(doctorProcess, 'Only with --pid.')),
});

export const documents = { doctor: [doctorData] };

export type DoctorProcess = v.InferOutput<typeof doctorProcess>;
export type DoctorData = v.InferOutput<typeof doctorData>;
