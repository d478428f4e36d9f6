import { type Answer, errorsAmong, type Status } from '../../cli/answer';
import { commandDeadline } from '../../cli/deadline';
import { type CommonOptions, formatOf, isReplay } from '../../cli/options';
import { markIgnored, statusOf } from '../../inspection/findings';
import {
  boundedIfReplay,
  boundedView,
  obtainSnapshot,
  probeSettings,
  requireNamedPython,
  sourceOf,
} from '../../inspection/source';
import type { Finding } from '../../snapshot/finding';
import { isKnown, unavailable } from '../../snapshot/reading';
import type { LibraryCopy, Snapshot } from '../../snapshot/schema';
import { type Inquiry, inquire, verdictOn } from './answer';
import { findingsOf, isStubInTheWay } from './findings';
import { chooseCopies, libraryOf } from './libraries';
import { readExportTables, takeInventory } from './read-exports';
import { symbolsView } from './view';

export type SymbolsOptions = CommonOptions & { missing?: true };

const notInSnapshot = unavailable('not-collected', 'a snapshot has no export tables');

async function inventoryOf(options: CommonOptions, deadline: AbortSignal): Promise<Snapshot> {
  if (isReplay(options)) return obtainSnapshot({}, options, deadline);
  const snapshot = await takeInventory(probeSettings(options), deadline);
  requireNamedPython(snapshot, options);
  return snapshot;
}

function statusFor(inquiry: Inquiry, findings: Finding[]): Status {
  const { snapshot, libraries, named, unmatched } = inquiry;
  const verdicts = named.map((facts) => verdictOn(inquiry, facts));
  const wasAllRead =
    isKnown(snapshot.libraries) && libraries.every((library) => isKnown(library.names) && !isStubInTheWay(library));
  const isComplete = unmatched.length === 0 && (named.length > 0 ? !verdicts.includes('unknown') : wasAllRead);
  const status = statusOf(findings, isComplete);
  return status !== 'broken' && verdicts.includes('no') ? 'unmet' : status;
}

export async function runSymbols(options: SymbolsOptions, pattern: string): Promise<Answer> {
  const deadline = commandDeadline(options.timeout);
  const snapshot = await inventoryOf(options, deadline);
  const { taken, others } = chooseCopies(snapshot);
  // The other copies matter only to someone who looks for a name.
  const paths = isReplay(options) ? [] : [...taken, ...(pattern ? others : [])].map(({ path }) => path);
  const tables = await readExportTables(paths, deadline);
  const withTable = (copy: LibraryCopy) => libraryOf(copy, tables.get(copy.path) ?? notInSnapshot, snapshot);

  const sources = { snapshot, libraries: taken.map(withTable), others: others.map(withTable) };
  const inquiry = boundedIfReplay(options, () => inquire(sources, pattern, Boolean(options.missing)));
  const findings = markIgnored(findingsOf(snapshot, inquiry.libraries), options.ignore);
  const [status, source] = [statusFor(inquiry, findings), sourceOf(snapshot, options)];
  const view = boundedView(options, () => symbolsView(inquiry));
  const notices = formatOf(options) === 'csv' ? inquiry.unmatched.map(({ text }) => `Nothing matches "${text}".`) : [];
  const isEachExported =
    inquiry.unmatched.length === 0 && inquiry.named.every((facts) => verdictOn(inquiry, facts) === 'yes');
  const ok = isEachExported && errorsAmong(findings).length === 0;
  return { ...view, command: 'symbols', status, source, findings, ok, notices };
}
