import { type CommonOptions, formatOf, isReplay } from '../cli/options';
import { styleOf } from '../cli/streams';
import { emptySnapshot } from '../collect/draft';
import { loadDiagnosis } from '../diagnose/engine/load';
import type { Topic } from '../diagnose/rule';
import { machineOf } from '../machine';
import { table } from '../render/blocks';
import { renderTerminal } from '../render/terminal';

/** Text in one byte and in two, since a regular expression is compiled for each kind. */
const sampleTable = table([{ title: 'GPU' }], [['0'], ['█░']]);

/**
 * Diagnoses an empty snapshot and draws a table, and drops both. Code is compiled at its first use, which would take
 * 15 ms after the probes have answered, and takes nothing from the user while they work.
 */
export async function warmUp(topics: readonly Topic[], options: CommonOptions): Promise<void> {
  if (isReplay(options)) return;
  const diagnose = await loadDiagnosis(topics);
  diagnose(machineOf(emptySnapshot({ overrides: {} })));
  const style = styleOf(process.stdout, options);
  if (formatOf(options) === 'table') renderTerminal([sampleTable], style);
}
