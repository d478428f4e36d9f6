import { rules } from '../src/diagnose/engine/rules';
import type { Rule, StepId } from '../src/diagnose/rule';
import { stepIds } from '../src/diagnose/rule';

const stepTitles: Record<StepId, string> = {
  gpu: 'The GPU',
  'kernel-module': 'The kernel module',
  'device-nodes': 'The device nodes',
  'driver-library': 'The driver library',
  'cuda-init': 'Starting CUDA',
  context: 'The context',
  kernel: 'Compiling a kernel',
  result: 'Running a kernel',
  runtime: 'The runtime and its libraries',
  python: 'Python',
  hardware: 'The hardware',
};

const notCovered = [
  [
    'A container without the `graphics` or `video` driver capability',
    'CUDA itself works there, so `doctor` reports nothing. `interop` finds it',
  ],
  [
    'An image that demands a newer CUDA than the host has',
    "Such a container does not start. The cause is found only where the container toolkit's own check was switched off",
  ],
  [
    'A sandbox that refuses `memfd_create`',
    'cuda-inspect does not try that call. If `cuInit` returns 304 under a seccomp filter, the sandbox is named as the likely cause',
  ],
  [
    "Triton's need for libcuda in the loader's cache",
    'A missing `libcuda.so` link is found, but a missing entry in the cache is not',
  ],
  [
    'A program that asks for a GPU index that does not exist',
    "cuda-inspect does not see the program's code. It finds only that CUDA and nvidia-smi number the GPUs differently",
  ],
];

const introduction = `A finding is one diagnosed cause, as [\`doctor\`](doctor.md) and the other commands report it. This page lists each by its
id, under the step of \`doctor\` that it belongs to. \`cuda-inspect explain ID\` prints the same text. On a machine, a
finding also has its evidence and a fix for that platform, and says "likely" where the evidence is indirect.

A finding of severity \`error\` makes the exit code 1, unless \`--ignore\` names it. A \`warning\` does so under
\`check --strict\`, and in \`top\` where it leaves the status unknown. [Platforms](platforms.md) says which findings have been seen on real hardware.

\`npm run docs\` writes this page from the source, so do not edit it.`;

const inert = (text: string) => text.replace(/[<*]/g, '\\$&');
const list = (items: string[]) => items.map((item) => `- ${inert(item)}`).join('\n');

function entry({ id, severity, about }: Rule): string {
  return `### \`${id}\`\n\n${inert(about.meaning)} Usual severity: ${severity}.\n\nCauses:\n\n${list(about.causes)}\n\nWhat to do:\n\n${list(about.actions)}`;
}

export function findingsDoc(): string {
  const sections = stepIds.flatMap((step) => {
    const ofStep = rules.filter((rule) => rule.step === step);
    return ofStep.length > 0 ? [`## ${stepTitles[step]}`, ...ofStep.map(entry)] : [];
  });
  return `${[
    '# Findings',
    introduction,
    '## Causes that are not covered, or only in part',
    ['| Cause | Why |', '|---|---|', ...notCovered.map((row) => `| ${row.join(' | ')} |`)].join('\n'),
    ...sections,
  ].join('\n\n')}\n`;
}
