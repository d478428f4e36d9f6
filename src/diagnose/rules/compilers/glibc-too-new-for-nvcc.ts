import { rule } from '../../rule';
import { namesOf } from '../frameworks/support/builds';
import { buildersOf, compilersOf, describeBuilders, isUsedDirectly } from './builders';

export const glibcTooNewForNvcc = rule({
  id: 'glibc-too-new-for-nvcc',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  about: {
    meaning:
      'nvcc would stop at every file with "exception specification is incompatible with that of previous function cospi". It is a note where the GPU is used through Python packages, and none compiles with it.',
    causes: ['glibc 2.41 declares cospi and sinpi, which toolkits before CUDA 13 declare otherwise.'],
    actions: ['Use a newer toolkit, or build in a container with an older glibc.'],
  },
  detect(machine) {
    const [toolkit] = compilersOf(machine)?.clashingToolkits ?? [];
    if (!toolkit) return undefined;
    const hit = buildersOf(machine).filter((builder) => builder.toolkit?.path === toolkit.path);
    return {
      title: "The C library's headers are too new for this nvcc",
      severity: hit.length > 0 || isUsedDirectly(machine, toolkit.path) ? 'warning' : 'info',
      packages: namesOf(hit),
      evidence: [
        `glibc declares cospi and sinpi as noexcept, and crt/math_functions.h in ${toolkit.path} does not`,
        describeBuilders(hit),
      ],
      fix: [
        { text: 'Use a toolkit of CUDA 13, or a container with glibc 2.40 or older' },
        { text: 'Or add "noexcept (true)" to sinpi, sinpif, cospi and cospif in that header' },
      ],
    };
  },
});
