import type { Answer } from '../cli/answer';
import { commandDeadline } from '../cli/deadline';
import { type CommonOptions, isReplay } from '../cli/options';
import { collect } from '../collect/collector';
import { withinDeadline, withTimeToAnswer } from '../collect/io/within-deadline';
import { packageFile } from '../collect/package-files';
import type { Plan } from '../collect/plan';
import type { ProbeSettings } from '../collect/runner';
import { requireShowable, type View } from '../render/view';
import { InputError } from '../snapshot/input-error';
import { isKnown } from '../snapshot/reading';
import type { Snapshot } from '../snapshot/schema';

export function probeSettings({
  libcuda,
  libnvml,
  libcudart,
  python,
  timeout,
  passive,
  device,
}: CommonOptions): ProbeSettings {
  return { overrides: { libcuda, libnvml, libcudart }, python, timeoutSeconds: timeout, passive, selectors: device };
}

/** A CUDA index means nothing without cuInit. */
export function planFor(plan: Plan, { device }: CommonOptions): Plan {
  return plan.driver === 'load' && device?.some(({ by }) => by === 'cuda') ? { ...plan, driver: 'devices' } : plan;
}

export function requireNamedPython({ python }: Snapshot, options: CommonOptions): void {
  if (options.python !== undefined && !isKnown(python) && ['not-found', 'no-permission'].includes(python.unavailable)) {
    throw new InputError(`--python: ${python.detail}`);
  }
}

/** This machine now, or the snapshot that --from or --demo names. */
export async function obtainSnapshot(
  plan: Plan,
  options: CommonOptions,
  deadline = commandDeadline(options.timeout),
  more: Pick<ProbeSettings, 'started' | 'driverProcess' | 'meanwhile'> = {},
): Promise<Snapshot> {
  if (isReplay(options)) {
    const { replay } = await import('../collect/replay');
    return replay(options.from ?? packageFile('data/demo.json'), deadline);
  }
  const snapshot = await collect(planFor(plan, options), { ...probeSettings(options), ...more }, deadline);
  requireNamedPython(snapshot, options);
  return snapshot;
}

/** A snapshot may be far larger than any machine. About this machine there is always an answer, however late. */
export function boundedIfReplay<T>(options: CommonOptions, work: () => T): T {
  return isReplay(options) ? withinDeadline(withTimeToAnswer(options.timeout), 'examining the snapshot', work) : work();
}

/** Makes a view as `boundedIfReplay` does, and refuses one that is too long to write. */
export function boundedView<V extends View>(options: CommonOptions, make: () => V): V {
  return boundedIfReplay(options, () => {
    const view = make();
    if (isReplay(options)) for (const form of [view.data, view.blocks, view.rows]) requireShowable(form);
    return view;
  });
}

export function sourceOf({ createdAt }: Snapshot, options: CommonOptions): Answer['source'] {
  if (!isReplay(options)) return undefined;
  const day = createdAt.slice(0, 10);
  return options.demo
    ? { kind: 'demo', createdAt, description: `Demo: a real machine, recorded on ${day}. It is not this one.` }
    : { kind: 'snapshot', createdAt, description: `From a snapshot of ${day}.` };
}
