import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { compiledFiles, importCompiledSource } from './test/support/native-source.mjs';

export default defineConfig({
  plugins: [importCompiledSource],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/wine/**'],
    globalSetup: ['test/support/build-once.ts'],
    setupFiles: ['test/support/set-up.ts'],
    // Many tests wait for a deadline, so even two cores can run three.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Loading the source again for each file would take a third of the time, and no test replaces a module.
    isolate: false,
    // A quarter of a worker's time would go to V8's optimiser, for code that runs too briefly to repay it.
    execArgv: ['--no-turbo-inlining'],
    tags: [
      { name: 'slow', description: 'Waits for a deadline, or runs the CLI many times.' },
      { name: 'fresh', description: 'Is about processes, so none is reused for it.' },
    ],
    server: { deps: { external: [compiledFiles] } },
    testTimeout: 30_000,
  },
});
