import { withVariable } from '../../fixes';
import { rule } from '../../rule';
import { compilersOf, fittingNvcc, usesGpuThroughPython } from './builders';

export const cudaHomeWrong = rule({
  id: 'cuda-home-wrong',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  dependsOn: ['build-tool-missing'],
  about: {
    meaning:
      'CUDA_HOME names no folder, so whatever is compiled with it finds no nvcc. A folder that is merely gone is a note where the GPU is used through packages that are already built.',
    causes: ['It was extended like PATH, though it holds one folder.', 'The toolkit was removed or upgraded.'],
    actions: ["Set it to the toolkit's folder, or unset it."],
  },
  detect(machine, explained) {
    if (!compilersOf(machine)?.isHomeMissing || explained.has('build-tool-missing')) return undefined;
    const [value = '', toolkit] = [machine.env.CUDA_HOME, fittingNvcc(machine, true)?.path];
    const isList = value.includes(':');
    return {
      title: isList ? 'CUDA_HOME is a list, and must be one folder' : 'CUDA_HOME names a folder that does not exist',
      severity: isList || !usesGpuThroughPython(machine) ? 'warning' : 'info',
      evidence: [`CUDA_HOME=${value}`, 'A build would look for nvcc there'],
      fix: [
        { text: toolkit ? "Name the toolkit's folder" : 'Unset it', ...withVariable(machine, 'CUDA_HOME', toolkit) },
      ],
    };
  },
});
