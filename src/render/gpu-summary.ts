import { isKnown, known, type Reading } from '../snapshot/reading';
import type { GpuProcess } from '../snapshot/schema';
import { type Cell, cell } from './blocks';

export function nameCell(name: Reading<string>): Cell {
  return cell(name, (text) => ({ text, short: text.replace(/^NVIDIA (GeForce )?/, '') }));
}

export function commandCell({ command, name }: Pick<GpuProcess, 'command' | 'name'>): Cell {
  return isKnown(command) ? command : (known(name) ?? { text: `(${command.detail})`, tone: 'faint' });
}

/** NVML names an instance after its parent, which the row above already does. */
export function instanceNameCell(name: Reading<string>): Cell {
  return `└ ${known(name)?.replace(/^.* (?=MIG )/, '') ?? 'MIG instance'}`;
}
