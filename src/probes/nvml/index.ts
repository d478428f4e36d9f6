import { bind } from '../../cuda/ffi/bind';
import type { Library } from '../../cuda/ffi/library';
import { keepHeapSmall } from '../../host/own-heap';
import { pending, type Task } from '../../snapshot/probe-protocol';
import { field, isKnown, mapReading, notCollected, type Reading } from '../../snapshot/reading';
import type { NvmlDevice, NvmlSection } from '../../snapshot/schema';
import type { Probe } from '../probe';
import { forEachDevice, promised } from '../properties';
import { openNvml } from './open';
import { everyProperty, identity, metered, propertyGroups } from './properties';
import { deviceRows, type Nvml, type Subject } from './subject';
import { Watch } from './watch';

type NvmlTask = Extract<Task, { section: 'nvml' }>;

interface Opened {
  library: Library;
  nvml: Nvml;
  init?: Reading<true>;
  watch?: Watch;
}

/** Kept between the requests of `top` and `memory --watch`, which would otherwise initialise NVML for each frame. */
let opened: Reading<Opened> | undefined;

const open = (probe: Probe) => mapReading(openNvml(probe), (library) => ({ library, nvml: bind(library, deviceRows) }));

function watchOf(kept: Opened, isBrief: boolean): Watch {
  kept.watch ??= new Watch(kept.library);
  kept.watch.beginRequest(isBrief);
  return kept.watch;
}

function readDevices(probe: Probe, kept: Opened, { groups, skipped = [] }: NvmlTask): void {
  const { nvml } = kept;
  const isBrief = groups.includes('changing');
  const wanted: Partial<typeof everyProperty> = isBrief ? {} : { ...identity };
  for (const group of groups) Object.assign(wanted, propertyGroups[group]);
  const watch = wanted.activity && watchOf(kept, isBrief);
  const count = field(nvml.getCount(), 'count');
  const outline = (index: number): NvmlDevice => ({
    index,
    reachable: pending,
    ...promised(everyProperty, wanted),
    xidEvents: watch ? pending : notCollected,
  });
  probe.results.at('nvml').set(
    'devices',
    mapReading(count, (length) => Array.from({ length }, (_, index) => outline(index))),
  );
  if (!isKnown(count)) return;

  const common = { nvml, host: probe.host, withProcesses: 'processes' in wanted, watch };
  const placeOf = (index: number) => probe.results.at('nvml').at('devices').at(index);
  const subjects: Subject[] = [];
  forEachDevice(probe, count, (index) => {
    if (skipped.includes(index)) return;
    const place = placeOf(index);
    const device = field(nvml.getDevice({ index }), 'device');
    place.set('reachable', isKnown(device) || device);
    // Events come first, since the fault that raised one may make the next call hang.
    if (watch) place.set('xidEvents', watch.takeXids(index, device));
    if (!isKnown(device)) return place.fail(wanted, device);
    subjects[index] = { ...common, device };
    place.read(wanted, subjects[index]);
  });
  if (watch?.meters.awaitSecondSample())
    forEachDevice(probe, count, (index) => subjects[index] && placeOf(index).read(metered, subjects[index]));
}

export function probeNvml(probe: Probe, task: NvmlTask): void {
  const section = probe.results.at('nvml');
  const afterInit = { driverVersion: pending, devices: pending };
  const outline: NvmlSection = { library: pending, init: pending, ...afterInit };
  probe.results.set('nvml', outline);

  keepHeapSmall();
  opened ??= open(probe);
  if (!isKnown(opened)) {
    section.fail(outline, opened);
    return;
  }
  const { nvml } = opened;
  section.set('library', opened.library.path);
  if (opened.init !== true) opened.init = mapReading(nvml.init(), () => true as const);
  section.set('init', opened.init);
  if (!isKnown(opened.init)) {
    section.fail(afterInit, opened.init);
    return;
  }
  section.set('driverVersion', field(nvml.getDriverVersion(), 'value'));
  readDevices(probe, opened, task);
}
