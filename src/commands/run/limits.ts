import type { ProcessTrace } from '../../observe/trace';

const whyNoDump: Record<ProcessTrace['dumps'], string> = {
  'not-asked':
    'give --dump to take one, unless several processes may fault on one GPU at once: dumps can then hang the GPU',
  enabled: 'the driver wrote none for this failure',
  'user-settings':
    'the program has dump settings of its own, which were left alone; "cuda-inspect explain FILE" reads its dump',
  'other-tool': 'a debugger or a profiler is attached',
  'old-driver': 'that needs driver 555 or later',
  'no-debugger-library': 'libcudadebugger.so.1 is not beside libcuda, as in some containers',
  'under-mps': 'under MPS it would end the other clients too',
  'file-limit': 'one that passed ulimit -f would kill the program',
  refused: 'the driver refused to take one, or to compile the kernel that must go with it',
};

export const noDump = (trace: ProcessTrace): string =>
  `Only a dump tells the kernel and its thread for certain, and there is none: ${whyNoDump[trace.dumps]}.`;

export const noLog = 'This driver keeps no log, which came with CUDA 12.9, so it gives no reason.';
export const noBinutils = 'The lines of native code need addr2line, which is part of binutils.';
export const noDebugInformation = 'The program has no debug information, which -g adds, so its line is not known.';
export const traceIsFull = 'The program had more distinct stacks than are kept, so some lines are missing.';
export const crashedByDump =
  "The dump may be what crashed the program: the driver's library that writes it can fail on a launch that is under way.";
