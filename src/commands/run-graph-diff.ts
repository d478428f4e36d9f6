import { readGraphs } from '../collect/graph-files';
import { pairGraphs } from '../graph/pairs';
import { InputError } from '../snapshot/input-error';
import { known } from '../snapshot/reading';
import { diffView } from '../views/graph/diff';
import { ExitCode } from './answer';
import { commandDeadline } from './deadline';
import type { CommonOptions } from './options';
import { print } from './output';

type Options = CommonOptions & { exitCode?: true };

export async function runGraphDiff(beforePath: string, afterPath: string, options: Options): Promise<number> {
  if (beforePath === '-' && afterPath === '-') throw new InputError('only one of the two can be standard input');
  const deadline = commandDeadline(options.timeout);
  const before = await readGraphs([beforePath], { deadline });
  const after = await readGraphs([afterPath], { deadline });
  // Each side's graphs share one table of names.
  const demangled = new Map([before, after].flatMap(([first]) => [...(known(first?.analysis)?.demangled ?? [])]));
  const { isSame, ...view } = diffView(pairGraphs(before, after), demangled, Boolean(options.verbose));
  const fails = options.exitCode && !isSame;
  await print({ ...view, command: 'graph diff', status: fails ? 'unmet' : 'ok', findings: [] }, options);
  return fails ? ExitCode.No : ExitCode.Ok;
}
