import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

/** The bytes of V8's young generation, after some samples and then much garbage that lives for a moment. */
async function youngBytesAfter(samples) {
  const contents = `
    import { getHeapSpaceStatistics } from 'node:v8';
    import { keepHeapSmall } from './src/host/own-heap';
    for (let sample = 0; sample < ${samples}; sample++) keepHeapSmall();
    const recent = [];
    for (let count = 0; count < 3e6; count++) recent[count % 50_000] = { count };
    console.log(getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space').space_size);`;
  const bundling = { stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', write: false };
  const { outputFiles } = await build(bundling);
  return Number(execFileSync(process.execPath, ['-e', outputFiles[0].text], { timeout: 20_000 }));
}

it('stops the heap of a long view from growing, and leaves that of a single answer alone', async () => {
  expect((await youngBytesAfter(100)) * 4).toBeLessThanOrEqual(await youngBytesAfter(2));
});
