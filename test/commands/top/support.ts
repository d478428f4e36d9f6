import { expect, vi } from 'vitest';

export const waitFor = (check) => vi.waitFor(check, { timeout: 15_000, interval: 25 });

/** Starts `top --json` on an installed machine, and gives ways to follow its frames. */
export function follow(machine, options = '') {
  const started = machine.start(`top --json --interval 0.1 ${options}`.trim());
  const frames = () =>
    started.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  let next = 0;
  /** The first frame that fits, after the one that the last call gave. */
  const until = (fits) =>
    waitFor(() => {
      const all = frames();
      const place = all.findIndex((frame, at) => at >= next && fits(frame));
      expect(place, JSON.stringify(all.at(-1)) + started.output.stderr).toBeGreaterThanOrEqual(0);
      next = place + 1;
      return all[place];
    });
  return { ...started, frames, until };
}

/** The values of one metric, by the text of their labels. */
export function seriesIn(text, name) {
  const lines = text.matchAll(new RegExp(`^cuda_inspect_${name}\\{(.*)\\} (\\S+)$`, 'gm'));
  return Object.fromEntries([...lines].map(([, labels, value]) => [labels, Number(value)]));
}

export const valuesOf = (text, name) => Object.values(seriesIn(text, name));
