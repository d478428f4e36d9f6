import type { Change } from './schema';

/** Set by a batch scheduler for its jobs. Their values identify the job, so only their presence is kept. */
export const schedulerVariables: Readonly<Record<string, string>> = {
  SLURM_JOB_ID: 'Slurm',
  PBS_JOBID: 'PBS',
  LSB_JOBID: 'LSF',
  SGE_TASK_ID: 'Grid Engine',
  FLUX_JOB_ID: 'Flux',
  _CONDOR_JOB_AD: 'HTCondor',
};

/** A snapshot from before 0.2.0 lacks these whether they were set or not. */
export const variablesAddedIn020 = [
  'CUDA_FORCE_JIT',
  'CUDA_DISABLE_JIT',
  'PYTORCH_CUDA_ALLOC_CONF',
  'PYTORCH_ALLOC_CONF',
  'TORCH_CUDA_ARCH_LIST',
  'GLOO_SOCKET_IFNAME',
  'NCCL_SOCKET_IFNAME',
  'JAX_PLATFORMS',
  'JAX_PLATFORM_NAME',
  'XLA_FLAGS',
  'XLA_CLIENT_MEM_FRACTION',
  'XLA_PYTHON_CLIENT_ALLOCATOR',
  'XLA_PYTHON_CLIENT_MEM_FRACTION',
  'XLA_PYTHON_CLIENT_PREALLOCATE',
  'TF_XLA_FLAGS',
  'TF_FORCE_GPU_ALLOW_GROWTH',
  'BNB_CUDA_VERSION',
  'NUMBA_DISABLE_CUDA',
  'NUMBA_ENABLE_CUDASIM',
  'TRITON_INTERPRET',
  'NUMBA_CUDA_DRIVER',
  'NUMBAPRO_CUDA_DRIVER',
  'NUMBAPRO_NVVM',
  'NUMBAPRO_LIBDEVICE',
  'VLLM_NCCL_SO_PATH',
  'TRITON_LIBCUDA_PATH',
  'CUDACXX',
  'CUDAHOSTCXX',
  'NVCC_CCBIN',
] as const;

/** Names, never prefixes: NVIDIA_API_KEY and its like must not reach a snapshot. */
const allowedVariables = [
  'CUDA_VISIBLE_DEVICES',
  'CUDA_DEVICE_ORDER',
  'CUDA_HOME',
  'CUDA_PATH',
  'CUDA_MODULE_LOADING',
  'CUDA_LAUNCH_BLOCKING',
  'CUDA_MPS_PIPE_DIRECTORY',
  'CUDA_FORCE_PTX_JIT',
  'CUDA_DISABLE_PTX_JIT',
  'NVIDIA_VISIBLE_DEVICES',
  'NVIDIA_DRIVER_CAPABILITIES',
  'LD_LIBRARY_PATH',
  'LD_PRELOAD',
  'VIRTUAL_ENV',
  'CONDA_PREFIX',
  ...variablesAddedIn020,
] as const;

export type AllowedVariable = (typeof allowedVariables)[number];

export function allowedEnvironment(env: Readonly<Record<string, string | undefined>>): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of allowedVariables) {
    const value = env[name];
    if (value !== undefined) kept[name] = value;
  }
  for (const name of Object.keys(schedulerVariables)) {
    if (env[name]) kept[name] = 'set';
  }
  return kept;
}

export function changedEnvironment(env: NodeJS.ProcessEnv, change: Change | undefined): NodeJS.ProcessEnv {
  const entries = Object.entries({ ...env, ...change?.environment });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}
