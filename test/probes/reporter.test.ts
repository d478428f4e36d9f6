import { expect, it, vi } from 'vitest';
import { Reporter } from '../../src/probes/reporter';

it("announces a Python package's folder once for its files, and any other file by its name", () => {
  const reporter = new Reporter();
  const send = vi.spyOn(reporter, 'send').mockImplementation(() => {});
  const site = '/env/lib/python3.12/site-packages';
  const others = ['/proc/driver/nvidia/version', '/proc/driver/nvidia/params'];
  for (const name of [`${site}/a/x.so`, `${site}/a/b/y.so`, `${site}/c/z.so`, ...others])
    reporter.announce({ kind: 'read', name });
  expect(send.mock.calls.map(([{ activity }]) => activity.name)).toEqual([`${site}/a`, `${site}/c`, ...others]);
});
