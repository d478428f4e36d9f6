import { explainXid, xidsNeedingReset, xidsToIgnore } from '../../explain/meanings/xid';
import type { Machine } from '../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../machine/gpu';
import { field, isKnown, known } from '../../snapshot/reading';
import type { KernelMessage, XidEvent } from '../../snapshot/schema';
import { plural } from '../evidence';
import type { Remedy } from '../rule';
import { gpusOnBus } from './bus';
import { nvmlFact } from './health';
import { isTenant } from './host';

/** The kernel log's messages, newest first. Empty too where the log is unreadable, so finding nothing here proves nothing. */
export function messagesOf({ snapshot }: Machine, ...kinds: KernelMessage['kind'][]): KernelMessage[] {
  return (known(field(snapshot.kernelLog, 'messages')) ?? []).filter(({ kind }) => kinds.includes(kind));
}

function xidsOf({ snapshot }: Machine, codes?: number[]): XidEvent[] {
  return (known(field(snapshot.kernelLog, 'xids')) ?? []).filter(({ code }) => codes?.includes(code) ?? true);
}

export function ago({ ageSeconds }: { ageSeconds: number }): string {
  const minutes = Math.floor(ageSeconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return 'just now';
  if (hours === 0) return `${plural(minutes, 'minute')} ago`;
  return `${hours < 48 ? plural(hours, 'hour') : plural(Math.floor(hours / 24), 'day')} ago`;
}

/** A GPU may have been reset since an older event. */
export const recentSeconds = 3600;
/** An older event is history. */
export const currentSeconds = 24 * 3600;

type Logged = Pick<XidEvent, 'pciBusId' | 'ageSeconds'>;

const laterXids = (machine: Machine, event: Logged, marginSeconds = 0) =>
  xidsOf(machine).filter(
    ({ pciBusId, ageSeconds }) => pciBusId === event.pciBusId && ageSeconds < event.ageSeconds + marginSeconds,
  );

const isWithdrawn = (machine: Machine, event: Logged) =>
  laterXids(machine, event).some(({ recoveryAction }) => recoveryAction === 'none');

export const hasRecovered = (machine: Machine, event: XidEvent): boolean =>
  event.isBeforeReload || isWithdrawn(machine, event);

/**
 * A reload does not mend every fault, so what came before one counts for a day. Only Xids tell whether they did, and
 * the messages of the same fault follow them within a second or two.
 */
const isHistory = (machine: Machine, event: Logged) =>
  isWithdrawn(machine, event) ||
  laterXids(machine, event, 3).some(({ isBeforeReload, ageSeconds }) => isBeforeReload && ageSeconds >= currentSeconds);

export interface Clue {
  pciBusId: string;
  ageSeconds: number;
  line: string;
}

/** The newest message of a kind, or Xid that means the same, for each GPU. */
function cluesOf(machine: Machine, kind: KernelMessage['kind'], codes: number[], meaning: string): Clue[] {
  const events = [...xidsOf(machine, codes), ...messagesOf(machine, kind)];
  const clues = new Map<string, Clue>();
  const [only, second] = gpusOnBus(machine);
  for (const event of events.sort((left, right) => left.ageSeconds - right.ageSeconds)) {
    const { ageSeconds } = event;
    // A line without an address can only be about the one GPU that there is.
    const pciBusId = event.pciBusId ?? (only && !second ? only.pciBusId : null);
    if (pciBusId === null || clues.has(pciBusId) || isHistory(machine, { pciBusId, ageSeconds })) continue;
    const line = `Kernel log, ${ago(event)}: ${pciBusId} ${meaning}${'code' in event ? ` (Xid ${event.code})` : ''}`;
    clues.set(pciBusId, { pciBusId, ageSeconds, line });
  }
  return [...clues.values()];
}

export const offBusXids = [79];
export const firmwareXids = [119, 120];

export const offBusClues = (machine: Machine) => cluesOf(machine, 'fallen-off-bus', offBusXids, 'fell off the bus');
export const firmwareClues = (machine: Machine) => cluesOf(machine, 'gsp-failed', firmwareXids, 'had a GSP failure');
export const powerClues = (machine: Machine) => cluesOf(machine, 'power-cable', [54], 'lacks a power cable');
export const addressClues = (machine: Machine) => cluesOf(machine, 'bar-unassigned', [], 'has a BAR of size 0');
export const adapterClues = (machine: Machine) => cluesOf(machine, 'adapter-failed', [], 'failed in RmInitAdapter');
export const unsupportedClues = (machine: Machine) =>
  cluesOf(machine, 'unsupported-gpu', [], 'is not supported by the driver');
export const openModuleClues = (machine: Machine) => cluesOf(machine, 'needs-open-module', [], 'needs the open module');

export const clueAbout = (clues: Clue[], { pciBusId }: { pciBusId: unknown }): Clue | undefined =>
  clues.find((clue) => clue.pciBusId === pciBusId);

const maxLines = 5;

export interface GpuXid extends XidEvent {
  gpu: Gpu | undefined;
}

/** The Xids, newest first. The log is the whole host's, so a container or a job gets those of its own GPUs alone. */
export function ownXids(machine: Machine): GpuXid[] {
  return xidsOf(machine)
    .map((event) => ({ ...event, gpu: machine.gpus.find(({ pciBusId }) => pciBusId === event.pciBusId) }))
    .filter(({ gpu }) => !isTenant(machine) || (gpu && (isKnown(gpu.nvml) || isKnown(gpu.cuda))));
}

/** After these Xids a GPU does no work until it is reset. It may work on after the others that ask for a reset. */
const fatalCodes = [48, 62, 64, 79, 95, 119, 120, 140, 143];

export const isHarmless = ({ code, isFatal }: XidEvent): boolean => isFatal === false || xidsToIgnore.includes(code);

/** The Xids after which NVIDIA's catalogue asks for a reset, unless the log shows that one came. */
const unrecoveredXids = (machine: Machine): GpuXid[] =>
  ownXids(machine).filter(
    (event) => (event.isFatal ?? xidsNeedingReset.includes(event.code)) && !hasRecovered(machine, event),
  );

export const xidsAwaitingReset = (machine: Machine): GpuXid[] =>
  unrecoveredXids(machine).filter(({ ageSeconds }) => ageSeconds < recentSeconds);

/** The Xids that can account for a GPU that fails now. NVML's word that it needs no recovery leaves the strongest only. */
export const recentFatalXids = (machine: Machine): GpuXid[] =>
  unrecoveredXids(machine).filter(({ code, ageSeconds, gpu }) => {
    const [isFatal, isRecent] = [fatalCodes.includes(code), ageSeconds < recentSeconds];
    if (gpu && nvmlFact(gpu, 'recoveryAction') === 'none') return isFatal && isRecent;
    return isRecent || (isFatal && ageSeconds < currentSeconds);
  });

/** A code that is newer than our table counts against the machine, so that it is not passed over. */
export const culpritOf = ({ code }: XidEvent) => explainXid(code)?.culprit ?? 'driver';

/** The Xids that point to the GPU or its driver, rather than to a program. */
export const machineXids = (machine: Machine): GpuXid[] =>
  ownXids(machine).filter((event) => ['hardware', 'driver'].includes(culpritOf(event)));

export const whenOf = (event: XidEvent): string =>
  event.count === 1 ? ago(event) : `${event.count} times, last ${ago(event)}`;

function describe(event: GpuXid): string {
  const { code, gpu, pciBusId, pid, processName } = event;
  // After a fault of the machine, the process that the line names is only a bystander.
  const verb = culpritOf(event) === 'program' ? 'by' : 'during';
  const process = pid === undefined ? '' : `, ${verb} process ${pid}${processName ? ` (${processName})` : ''}`;
  const place = gpu ? labelOf(gpu) : pciBusId;
  return `Xid ${code} on ${place}, ${whenOf(event)}${process}. ${explainXid(code)?.meaning ?? ''}`.trim();
}

export function firstLines(lines: string[]): string[] {
  const more = lines.length - maxLines;
  return [...lines.slice(0, maxLines), ...(more > 0 ? [`And ${more} more`] : [])];
}

export function describeXids(events: GpuXid[]) {
  return {
    evidence: firstLines(events.map(describe)),
    deviceUuids: [...new Set(uuidsOf(events.flatMap(({ gpu }) => gpu ?? [])))],
  };
}

export function lookUp({ code }: Pick<XidEvent, 'code'>): Remedy {
  return explainXid(code)
    ? { text: `See what to do about Xid ${code}`, command: `cuda-inspect explain xid ${code}` }
    : { text: `Look Xid ${code} up in NVIDIA's Xid catalogue` };
}
