import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Where .ci/install-nvidia puts NVIDIA's files, one folder a release. */
export const nvidiaDir = process.env.CUDA_INSPECT_NVIDIA_DIR || join(tmpdir(), 'cuda-inspect-nvidia');

function toolkit(release: string, compatDriverVersion: string) {
  const major = Number.parseInt(release, 10);
  const root = join(nvidiaDir, release);
  const target = join(root, 'targets/x86_64-linux');
  return {
    release,
    major,
    root,
    headers: join(target, 'include'),
    libDir: join(target, 'lib'),
    libcudart: join(target, `lib/libcudart.so.${major}`),
    stubs: join(target, 'lib/stubs'),
    stubLibcuda: join(target, 'lib/stubs/libcuda.so'),
    stubNvml: join(target, 'lib/stubs/libnvidia-ml.so'),
    compat: join(root, 'cuda-compat'),
    /** Never run it as root: its cuInit creates /dev/nvidiactl, and the node stays. */
    compatLibcuda: join(root, 'cuda-compat/libcuda.so.1'),
    compatDriverVersion,
  };
}

export type Toolkit = ReturnType<typeof toolkit>;

export const nvidiaFiles = {
  /** Libraries only. */
  '11.8': {
    release: '11.8',
    major: 11,
    root: join(nvidiaDir, '11.8'),
    libDir: join(nvidiaDir, '11.8/lib'),
    libcudart: join(nvidiaDir, '11.8/lib/libcudart.so.11.0'),
  },
  '12.9': toolkit('12.9', '575.57.08'),
  '13.2': toolkit('13.2', '595.45.04'),
};

export const toolkits = [nvidiaFiles['12.9'], nvidiaFiles['13.2']];

function headersOnly(release: string) {
  const root = join(nvidiaDir, release);
  return { release, root, headers: join(root, 'targets/x86_64-linux/include') };
}

/** The headers of cuBLAS, cuDNN and the other libraries that are built on CUDA. */
export const libraryHeaders = {
  '12.9': headersOnly('12.9-headers'),
  '13.2': headersOnly('13.2-headers'),
  nccl: headersOnly('nccl-headers'),
};

/** CUDA 12.9's is the one ptxas that has every target from Volta to 12.1. */
export const assembler = { release: 'ptxas', root: join(nvidiaDir, 'ptxas') };
