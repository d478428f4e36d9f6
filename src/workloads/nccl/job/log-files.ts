import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onInterruption } from '../../../collect/io/interruption';
import { errorCode, fileFailure } from '../../../host/files';
import { isKnown, known, mapReading, type Reading, unavailable } from '../../../snapshot/reading';
import type { RankLog } from '../../../snapshot/schema';
import { summarizeLog } from './log';

function makeFolder(): Reading<string> {
  try {
    return mkdtempSync(join(tmpdir(), 'cuda-inspect-nccl-'));
  } catch (error) {
    return unavailable('failed', `no folder for NCCL's log could be made in ${tmpdir()} (${errorCode(error)})`);
  }
}

/** NCCL's log of each rank of this process. They are files, so that a rank which hangs or is killed leaves its own. */
export class LogFiles {
  private readonly folder = makeFolder();
  private readonly stageStarts = new Map<number, number>();
  private readonly stopListening = onInterruption(() => this.removeFolder());

  /** The value of NCCL_DEBUG_FILE, in which a percent sign starts a placeholder. */
  variableFor(rank: number): string | null {
    return known(this.pathOf(rank))?.replaceAll('%', '%%') ?? null;
  }

  markStage(rank: number): void {
    const path = known(this.pathOf(rank));
    if (path) this.stageStarts.set(rank, statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  }

  async read(rank: number, hasFailed: boolean): Promise<Reading<RankLog>> {
    const path = this.pathOf(rank);
    if (!isKnown(path)) return path;
    let log: Buffer;
    try {
      log = readFileSync(path);
    } catch (error) {
      return errorCode(error) === 'ENOENT' ? unavailable('not-found', 'NCCL wrote no log') : fileFailure(path, error);
    }
    return summarizeLog(log.toString(), hasFailed ? log.toString('utf8', this.stageStarts.get(rank)) : '');
  }

  remove(): void {
    this.removeFolder();
    this.stopListening();
  }

  private pathOf(rank: number): Reading<string> {
    return mapReading(this.folder, (folder) => join(folder, `${rank}.log`));
  }

  private removeFolder(): void {
    if (isKnown(this.folder)) rmSync(this.folder, { recursive: true, force: true });
  }
}
