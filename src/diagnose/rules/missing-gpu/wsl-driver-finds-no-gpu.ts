import { hostFact, nvmlGpuCount } from '../../../machine';
import { cudaFindsNone, cudaRefusal } from '../../facts/answers';
import { platformFact } from '../../facts/host';
import { windowsLibcuda } from '../../facts/installed-driver';
import { rule } from '../../rule';

export const wslDriverFindsNoGpu = rule({
  id: 'wsl-driver-finds-no-gpu',
  severity: 'error',
  step: 'cuda-init',
  dependsOn: ['cuda'],
  about: {
    meaning: "WSL's own libcuda finds no GPU, though it exists only where Windows has an NVIDIA driver.",
    causes: [
      'The Windows driver is too old, or was updated while WSL was running.',
      'The GPU is disabled or switched off in Windows.',
    ],
    actions: ['Update the NVIDIA driver on Windows, then run "wsl --shutdown". Install no driver inside WSL.'],
  },
  detect(machine, explained) {
    const path = windowsLibcuda(machine);
    const refusal = cudaRefusal(machine);
    if (explained.has('cuda') || !path || !refusal || !cudaFindsNone(machine)) return undefined;
    const lacksNode = hostFact(machine, 'deviceNodes')?.includes('dxg') === false;
    if (!lacksNode && platformFact(machine, 'hasDxcore') === false) {
      return {
        title: "WSL's libdxcore.so is missing",
        evidence: [
          refusal,
          'The driver reaches a GPU only through that library, which Windows puts in /usr/lib/wsl/lib',
        ],
        fix: [{ text: 'Run "wsl --update" and "wsl --shutdown" on Windows' }],
        explains: ['cuda', 'nvml'],
      };
    }
    return {
      title: 'The Windows driver gives WSL no GPU',
      evidence: [
        refusal,
        `${path} comes from an NVIDIA driver on Windows`,
        ...(lacksNode ? ['/dev/dxg, through which WSL 2 reaches a GPU, is missing'] : []),
      ],
      fix: [
        { text: 'Update the NVIDIA driver on Windows, then run "wsl --shutdown" there. Install none inside WSL' },
        { text: "If that does not help, check that the GPU is enabled in Windows' Device Manager" },
      ],
      explains: nvmlGpuCount(machine) ? ['cuda'] : ['cuda', 'nvml'],
    };
  },
});
