import { bind } from '../../cuda/ffi/bind';
import { type NvmlGroup, pending } from '../../snapshot/probe-protocol';
import { field, isKnown, mapReading, type Reading } from '../../snapshot/reading';
import type { NvmlDevice, NvmlSection } from '../../snapshot/schema';
import type { Probe } from '../probe';
import { forEachDevice, promised } from '../properties';
import { openNvml } from './open';
import { everyProperty, identity, propertyGroups } from './properties';
import { deviceRows, type Nvml } from './subject';

/** Kept between the requests of `memory --watch`, which would otherwise initialise NVML for each frame. */
let opened: Reading<{ path: string; nvml: Nvml; init?: Reading<true> }> | undefined;

const open = (probe: Probe) =>
  mapReading(openNvml(probe), (loaded) => ({ path: loaded.path, nvml: bind(loaded, deviceRows) }));

function readDevices(probe: Probe, nvml: Nvml, groups: NvmlGroup[]): void {
  const wanted: Partial<typeof everyProperty> = { ...identity };
  for (const group of groups) Object.assign(wanted, propertyGroups[group]);
  const count = field(nvml.getCount(), 'count');
  const outline = (index: number): NvmlDevice => ({ index, reachable: pending, ...promised(everyProperty, wanted) });
  probe.results.at('nvml').set(
    'devices',
    mapReading(count, (length) => Array.from({ length }, (_, index) => outline(index))),
  );
  if (!isKnown(count)) return;

  const withProcesses = groups.includes('processes');
  forEachDevice(probe, count, (index) => {
    const place = probe.results.at('nvml').at('devices').at(index);
    const device = field(nvml.getDevice({ index }), 'device');
    place.set('reachable', isKnown(device) || device);
    if (isKnown(device)) place.read(wanted, { nvml, device, host: probe.host, withProcesses });
    else place.fail(wanted, device);
  });
}

export function probeNvml(probe: Probe, groups: NvmlGroup[]): void {
  const section = probe.results.at('nvml');
  const afterInit = { driverVersion: pending, devices: pending };
  const outline: NvmlSection = { library: pending, init: pending, ...afterInit };
  probe.results.set('nvml', outline);

  opened ??= open(probe);
  if (!isKnown(opened)) {
    section.fail(outline, opened);
    return;
  }
  const { nvml } = opened;
  section.set('library', opened.path);
  if (opened.init !== true) opened.init = mapReading(nvml.init(), () => true as const);
  section.set('init', opened.init);
  if (!isKnown(opened.init)) {
    section.fail(afterInit, opened.init);
    return;
  }
  section.set('driverVersion', field(nvml.getDriverVersion(), 'value'));
  readDevices(probe, nvml, groups);
}
