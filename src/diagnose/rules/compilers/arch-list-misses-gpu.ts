import { withVariable } from '../../fixes';
import { verdictFor } from '../../gpu-code';
import { rule } from '../../rule';
import { distinct, namesOf } from '../frameworks/support/builds';
import { describeTarget, targetsOf } from '../frameworks/support/gpus-and-driver';
import { buildersOf, buildsFor, compilersOf, describeBuilders, nvccsOf, torchCudaOf } from './builders';

const variable = 'TORCH_CUDA_ARCH_LIST';

export const archListMissesGpu = rule({
  id: 'arch-list-misses-gpu',
  severity: 'warning',
  step: 'python',
  topic: 'python',
  about: {
    meaning:
      'TORCH_CUDA_ARCH_LIST makes builds of PyTorch extensions fail, or gives them no code for this GPU. It is a note where no installed package compiles that way.',
    causes: ['The list was written for other GPUs or another toolkit, or with commas or names such as sm_90.'],
    actions: ['Unset it, so that PyTorch builds for the GPUs that it sees.'],
  },
  detect(machine) {
    const list = compilersOf(machine)?.archList;
    if (list === undefined || !torchCudaOf(machine)) return undefined;
    const missed = targetsOf(machine).filter(
      ({ capability }) => list && verdictFor(list, capability, undefined).runs === 'no',
    );
    const hit = buildersOf(machine).filter(({ obeysArchList }) => obeysArchList);
    const nvcc = nvccsOf(machine).find(({ path }) => hit.some(({ toolkit }) => toolkit?.path === path));
    const listed = list?.modules.flatMap(({ targets }) => targets.map(({ arch }) => arch)) ?? [];
    const unknown = listed.find(
      (arch) => nvcc && !buildsFor(nvcc.version, arch.replace(/sm_(\d+)(\d)[af]?$/, '$1.$2')),
    );
    if (list && missed.length === 0 && !unknown) return undefined;
    const ofList =
      missed.length > 0 ? 'leaves out this GPU' : `names ${unknown}, which nvcc ${nvcc?.version} does not know`;
    return {
      title: list ? `${variable} ${ofList}` : `PyTorch's builds would refuse ${variable}`,
      severity: hit.length > 0 ? 'warning' : 'info',
      packages: namesOf(hit),
      evidence: [
        `${variable}=${machine.env[variable] ?? ''}`,
        ...(list ? distinct(missed.map(describeTarget)) : ['It takes a list such as 8.0;9.0+PTX']),
        describeBuilders(hit),
      ],
      fix: [{ text: 'Let PyTorch build for the GPUs that it sees', ...withVariable(machine, variable, undefined) }],
    };
  },
});
