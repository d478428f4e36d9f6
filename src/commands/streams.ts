import type { Style } from '../render/style';
import { printable } from '../render/text';
import type { CommonOptions } from './options';

export function styleOf(stream: NodeJS.WriteStream, options: Pick<CommonOptions, 'color' | 'verbose'>): Style {
  const { FORCE_COLOR, NO_COLOR, TERM, COLUMNS } = process.env;
  const byEnvironment =
    FORCE_COLOR === undefined
      ? !NO_COLOR && Boolean(stream.isTTY) && TERM !== 'dumb'
      : !['0', 'false'].includes(FORCE_COLOR);
  const width = stream.columns || Number.parseInt(COLUMNS ?? '', 10) || 80;
  return { width: Math.max(width, 40), color: options.color && byEnvironment, verbose: Boolean(options.verbose) };
}

export function writeToStandardError(text: string): void {
  // With nowhere to report a failure to report, the exit code must still be ours.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(text);
}

export function notice(text: string): void {
  writeToStandardError(`${printable(text)}\n`);
}
