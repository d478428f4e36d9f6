import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { buildFakes } from '../../fake/build';
import { hgxH100 } from '../../fake/machines';
import { isRunning, onMachine, scratchFolder } from '../../support/on-machine';

/** Some GPUs of a server, with the fake libnccl on the loader's path. CUDA's free memory keeps the sizes small. */
export function withNccl(gpuCount, change = (_profile) => {}) {
  const profile = hgxH100();
  profile.gpus = profile.gpus.slice(0, gpuCount).map((gpu) => ({ ...gpu, cudaFreeBytes: 8 * 2 ** 20 }));
  change(profile);
  const machine = onMachine(profile);
  const library = join(machine.libDir, 'libnccl.so.2');
  copyFileSync(buildFakes().libnccl, library);
  Object.assign(machine.env, { FAKE_NCCL_FOLDER: scratchFolder(), TMPDIR: scratchFolder() });
  return {
    ...machine,
    library,
    async expectNothingLeft() {
      await expect.poll(() => machine.probePids().filter(isRunning)).toEqual([]);
      expect(readdirSync(machine.env.TMPDIR)).toEqual([]);
    },
  };
}
