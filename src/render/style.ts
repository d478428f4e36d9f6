import type { ChalkInstance } from 'chalk';
import type { Tone } from './blocks';

export interface Style {
  width: number;
  color: boolean;
  verbose: boolean;
}

const styles = { good: 'green', warning: 'yellow', bad: 'red', faint: 'dim', strong: 'bold' } as const;

let chalk: ChalkInstance | undefined;

export function paint(style: Style, text: string, tone: Tone | 'strong' | undefined): string {
  if (!style.color || !tone || !text) return text;
  chalk ??= new (require('chalk') as typeof import('chalk')).Chalk({ level: 1 });
  return chalk[styles[tone]](text);
}
