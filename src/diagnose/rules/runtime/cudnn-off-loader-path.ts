import { isWindows } from '../../../machine';
import { withFoldersOf } from '../../fixes';
import { rule } from '../../rule';
import { isUsedDirectly, preferredNvcc } from '../compilers/builders';

export const cudnnOffLoaderPath = rule({
  id: 'cudnn-off-loader-path',
  severity: 'warning',
  step: 'runtime',
  topic: 'python',
  dependsOn: ['program-cannot-use-gpu'],
  about: {
    meaning:
      'cuDNN was copied into the toolkit on PATH, where the loader does not look. It is reported only where no Python package uses the GPU.',
    causes: ["The toolkit's bin folder was added to PATH, and its lib64 not to LD_LIBRARY_PATH."],
    actions: ['Add that folder to LD_LIBRARY_PATH, or to /etc/ld.so.conf.d and run ldconfig.'],
  },
  detect(machine, explained) {
    const toolkit = preferredNvcc(machine)?.path;
    if (isWindows(machine) || !toolkit || !isUsedDirectly(machine, toolkit) || explained.has('program-cannot-use-gpu'))
      return undefined;
    const copies = machine.copies.filter(({ name, kind }) => name === 'libcudnn' && kind === 'toolkit');
    const own = copies.find(
      ({ realPath, foundVia }) => realPath.startsWith(`${toolkit}/`) && !foundVia.includes('conda'),
    );
    if (!own || copies.some(({ selectedBy }) => selectedBy.length > 0)) return undefined;
    return {
      title: `Programs cannot find the toolkit's ${own.soname}`,
      evidence: [`${own.path} is not on the loader's path`],
      fix: [{ text: 'Add its folder to LD_LIBRARY_PATH', command: withFoldersOf(machine, [own.path], 'last').command }],
    };
  },
});
