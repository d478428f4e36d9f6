import type { CommonOptions } from '../../cli/options';
import { emptySnapshot } from '../../collect/draft';
import { diagnose } from '../../diagnose/engine';
import { isGone } from '../../diagnose/facts/process';
import { machineOf } from '../../machine';
import { type Block, cell, note, table } from '../../render/blocks';
import { pathCell } from '../../render/python-summary';
import { field } from '../../snapshot/reading';
import type { RunningProcess } from '../../snapshot/running-process';
import type { Snapshot } from '../../snapshot/schema';
import { markIgnored } from '../findings';
import type { ProcessIdentity } from './schema';

export const identityOf = ({ section, name, user }: RunningProcess): ProcessIdentity => ({
  pid: section.pid,
  name,
  uid: user.uid,
});

export const titleOf = ({ section, name, user }: RunningProcess): string =>
  `Process ${section.pid} (${name}, uid ${user.uid})`;

/** What follows from the process alone, with nothing run and none of our libraries looked at. */
export function judgeByReading({ section, python }: RunningProcess, { ignore }: CommonOptions) {
  const snapshot = emptySnapshot({ overrides: {} });
  snapshot.system.process = section;
  snapshot.python = field(python, 'environment');
  return { snapshot, findings: markIgnored(diagnose(machineOf(snapshot), ['process']), ignore) };
}

export function loadedTable({ libraries }: RunningProcess, snapshot: Snapshot): Block {
  if (libraries.length === 0) return note('It has loaded no CUDA library so far.');
  const titles = ['Version', 'Kind', 'File'].map((title) => ({ title }));
  return table(
    [{ title: 'Loaded', whenTight: 'wrap' }, ...titles, { title: 'Path', whenTight: 'below' }],
    libraries.map((copy) => [
      copy.soname,
      cell(copy.version),
      { text: copy.kind, tone: copy.kind === 'stub' ? 'bad' : undefined },
      { text: copy.state, tone: isGone(copy) ? 'warning' : undefined },
      pathCell(copy.path, snapshot),
    ]),
  );
}
