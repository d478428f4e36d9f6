import type { Answer } from '../../cli/answer';
import { commandDeadline } from '../../cli/deadline';
import type { CommonOptions } from '../../cli/options';
import { readRunningProcess } from '../../collect/running-process';
import { statusOf } from '../../inspection/findings';
import { identityOf, judgeByReading, loadedTable, titleOf } from '../../inspection/process';
import { paragraph } from '../../render/blocks';
import { pythonNote } from '../../render/python-summary';
import type { LibsData } from './schema';
import { libsColumns } from './view';

export async function libsOfProcess(pid: number, options: CommonOptions): Promise<Answer> {
  const running = await readRunningProcess(pid, commandDeadline(options.timeout));
  const { snapshot, findings } = judgeByReading(running, options);
  const libraries = running.libraries.map((copy) => ({ ...copy, selected: true }));
  const data: LibsData = { process: identityOf(running), python: snapshot.python, libraries, unreadableFolders: [] };
  return {
    command: 'libs',
    status: statusOf(findings, true),
    findings,
    data,
    blocks: [paragraph(titleOf(running)), loadedTable(running, snapshot), ...pythonNote(snapshot)],
    columns: libsColumns,
    rows: libraries,
  };
}
