import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { fill } from '../../src/collect/collector';
import { emptySnapshot } from '../../src/collect/draft';
import { Runner } from '../../src/collect/runner';

/** Collects the host's files and the driver's answers, with `readFiles` in place of the probes that read files. */
function collecting(readFiles) {
  const events = [];
  const settings = { overrides: {}, timeoutSeconds: 10, meanwhile: () => events.push('own work') };
  const runner = new Runner(emptySnapshot(settings), settings, new AbortController().signal);
  vi.spyOn(runner, 'run').mockImplementation(async ({ probe, after }) => {
    await (probe === 'files' ? readFiles() : after);
    events.push(probe);
  });
  return { events, done: fill(runner, { host: true, driver: 'devices' }) };
}

it("the CLI's own work waits until the driver has been asked", async () => {
  const { events, done } = collecting(() => sleep(10));
  await done;
  await vi.waitFor(() => expect(events.slice(0, 4)).toEqual(['files', 'nvml', 'driver', 'own work']));
});

// Vitest fails on an unhandled rejection, which the CLI would report as a second bug.
it("a bug in the host's probe is raised once", async () => {
  const { events, done } = collecting(() => Promise.reject(new Error('a bug')));
  await expect(done).rejects.toThrow('a bug');
  await sleep(10);
  expect(events).toEqual([]);
});
