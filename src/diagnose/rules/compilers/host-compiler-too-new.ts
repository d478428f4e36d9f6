import { rule } from '../../rule';
import { setVariable } from '../../shell';
import { namesOf } from '../frameworks/support/builds';
import { buildersOf, compilersOf, describeBuilders, isUsedDirectly } from './builders';

export const hostCompilerTooNew = rule({
  id: 'host-compiler-too-new',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  about: {
    meaning:
      'nvcc would stop with "unsupported GNU version": the gcc that it runs is newer than its toolkit allows. It is a note where the GPU is used through Python packages, and none compiles with it.',
    causes: ['The distribution is newer than the toolkit.'],
    actions: ['Give nvcc an older g++ with -ccbin, or install a newer toolkit.'],
  },
  detect(machine) {
    const [refused] = compilersOf(machine)?.refusedCompilers ?? [];
    if (!refused) return undefined;
    const { toolkit, newestMajor, path, major, older } = refused;
    const hit = buildersOf(machine).filter((builder) => builder.toolkit?.path === toolkit.path);
    return {
      title: `gcc ${major} is too new for this nvcc`,
      severity: hit.length > 0 || isUsedDirectly(machine, toolkit.path) ? 'warning' : 'info',
      packages: namesOf(hit),
      evidence: [
        `nvcc would run ${path}, which is gcc ${major}`,
        `crt/host_config.h in ${toolkit.path} allows gcc up to ${newestMajor}`,
        describeBuilders(hit),
      ],
      fix: [
        older
          ? {
              text: 'Give nvcc the older g++',
              command: setVariable(machine.snapshot.system.platform, 'NVCC_APPEND_FLAGS', `-ccbin ${older.path}`),
            }
          : {
              text: `Install g++ ${newestMajor} and name it with -ccbin in NVCC_APPEND_FLAGS, or install a newer toolkit`,
            },
      ],
    };
  },
});
