import { afterEach, expect, it, vi } from 'vitest';
import { Reporter } from '../../src/probes/reporter';

afterEach(() => vi.restoreAllMocks());

const site = '/env/lib/python3.12/site-packages';

function announced(paths, secondsEach = 0) {
  const reporter = new Reporter();
  const send = vi.spyOn(reporter, 'send').mockImplementation(() => {});
  for (const [place, name] of paths.entries()) {
    vi.spyOn(process, 'uptime').mockReturnValue(place * secondsEach);
    reporter.announce({ kind: 'read', name });
  }
  return send.mock.calls.map(([{ activity }]) => activity.name);
}

it("announces a Python package's folder once for its files, and any other file by its name", () => {
  const others = ['/proc/driver/nvidia/version', '/proc/driver/nvidia/params'];
  const paths = [`${site}/a/x.so`, `${site}/a/b/y.so`, `${site}/c/z.so`, ...others];
  expect(announced(paths)).toEqual([`${site}/a`, `${site}/c`, ...others]);
});

it('announces a site folder once for the metadata of its packages', () => {
  const paths = [`${site}/a-1.dist-info/RECORD`, `${site}/b-2.dist-info/METADATA`, `${site}/b/x.so`];
  expect(announced(paths)).toEqual([site, `${site}/b`]);
});

it('announces a folder again when its files are slow, so that they do not pass for one read that hangs', () => {
  const paths = ['v', 'w', 'x', 'y', 'z'].map((name) => `${site}/a/${name}.so`);
  expect(announced(paths, 0.06)).toEqual([`${site}/a`, `${site}/a`, `${site}/a`]);
});
