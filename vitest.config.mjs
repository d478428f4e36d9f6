import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/wine/**'],
    globalSetup: ['test/support/build-once.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Many tests wait for a deadline, so even two cores can run three.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Loading the source again for each file would take a third of the time, and no test replaces a module.
    isolate: false,
    tags: [{ name: 'slow', description: 'Waits for a deadline, or runs the CLI many times.' }],
    testTimeout: 30_000,
  },
});
