import { interleavedMedians } from './measure';

const reporter =
  (bound, holds) =>
  (name, figure, limit, unit, detail = '') => {
    const isMet = holds(figure, limit);
    if (!isMet) process.exitCode = 1;
    const shown = (number) => `${Number(number?.toPrecision(4))}${unit}`;
    console.log(`${isMet ? 'ok  ' : 'MISS'} ${name}: ${shown(figure)} (${bound} ${shown(limit)}) ${detail}`);
  };

export const report = reporter('at most', (figure, limit) => figure <= limit);
export const reportAtLeast = reporter('at least', (figure, limit) => figure >= limit);

export function reportRatio(name, oursMs, theirsMs, limit) {
  report(name, oursMs / theirsMs, limit, ' ×', `${oursMs.toFixed(0)} ms against ${theirsMs.toFixed(0)} ms`);
}

export function ratio(name, ours, theirs, limit, options) {
  reportRatio(name, ...interleavedMedians([ours, theirs], options), limit);
}
