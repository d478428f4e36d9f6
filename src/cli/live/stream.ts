import { shapeOf } from '../formats';
import { type CommonOptions, formatOf } from '../options';
import { formatAnswer } from '../output';
import { writeResult } from '../streams';
import type { Display } from './loop';
import { Redrawer } from './redraw';

const shapeFor = (options: CommonOptions) => shapeOf(formatOf(options));

export const canRedraw = (options: CommonOptions): boolean =>
  process.stdout.isTTY && shapeFor(options) === 'blocks' && process.env.TERM !== 'dumb';

/** Frames on standard output: each over the last where a terminal allows, and otherwise one after another. */
export function streamDisplay(options: CommonOptions): Display {
  const redrawer = canRedraw(options) ? new Redrawer(process.stdout) : undefined;
  const gap = ['blocks', 'metrics'].includes(shapeFor(options)) ? '\n' : '';
  return {
    show({ answer }, count) {
      const text = formatAnswer(answer, options, count);
      return writeResult(redrawer?.redraw(text) ?? text + gap);
    },
  };
}
