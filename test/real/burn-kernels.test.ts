import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { numberTypes } from '../../src/snapshot/loads';
import { instructionFor } from '../../src/workloads/burn/probe/instructions';
import { productKernel } from '../../src/workloads/burn/probe/product-kernel';
import { scratchFolder } from '../support/on-machine';
import { describeReal } from './describe-real';
import { assembler } from './nvidia-files';

const ptxas = join(assembler.root, 'bin/ptxas');
// CUDA 13 calls 10.1 by the name 11.0.
const capabilities = [70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 120, 121];

describeReal("burn's kernels", () => {
  it.each(capabilities)('assemble for sm_%d, in registers alone and with no loss of speed', (capability) => {
    const file = join(scratchFolder(), 'kernel.ptx');
    const products = numberTypes.flatMap((type) => instructionFor(type, capability) ?? []).map(productKernel);
    expect(products.length).toBe(capability >= 89 ? 7 : capability >= 80 ? 6 : capability >= 75 ? 4 : 3);
    for (const source of [...products, readFileSync('src/workloads/burn/probe/sweep.ptx', 'utf8')]) {
      writeFileSync(file, source);
      const target = source.includes('sm_90a') ? 'sm_90a' : `sm_${capability}`;
      const { status, stderr } = spawnSync(ptxas, ['-v', `-arch=${target}`, file, '-o', `${file}.cubin`], {
        encoding: 'utf8',
      });
      expect([status, stderr]).toEqual([0, expect.stringContaining(' 0 bytes spill stores')]);
      expect(stderr).not.toMatch(/Performance Loss/);
    }
  });
});
