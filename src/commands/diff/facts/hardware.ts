import { usesWindowsDriver } from '../../../diagnose/driver-versions';
import { usableDevices } from '../../../machine/cuda-devices';
import type { Gpu } from '../../../machine/gpu';
import { activeNvlinks, placeOf, toSwitches } from '../../../machine/links';
import { onOrOff, properties } from '../../../machine/properties';
import { type FactGroup, placedIn, textOf } from '../../../machine/property';
import { countsOf } from '../../../snapshot/collections';
import { field, isKnown, isUnavailable, mapReading, notCollected } from '../../../snapshot/reading';
import type { Fact, FactValue, Subject, Value } from '../fact';
import { gpusOf, isLost, numberOf, perGpu } from './per-gpu';

/** Takes a `tally` of the GPUs. */
const isUnwell = (text: string) =>
  text.split('; ').some((part) => !/(^|: )(none|healthy|not exceeded|not supported)$/.test(part));

/** The facts that the table of properties puts in this group. */
export function propertyFacts(group: FactGroup): Fact[] {
  const compared = properties.flatMap((row) => (row.diff ? { row, ...row.diff } : []));
  return placedIn(group, compared).map(({ row, id, title = row.label, read, isForWindowsDriver }) => {
    const readAll = perGpu(
      read ?? ((gpu, { snapshot }) => textOf(row.read(gpu, snapshot, true) ?? notCollected, row.unit, onOrOff)),
    );
    return {
      id,
      title,
      ...(group === 'health' && { isFault: isUnwell }),
      read: (subject) => (isForWindowsDriver && !usesWindowsDriver(subject) ? undefined : readAll(subject)),
    };
  });
}

/** `2 × a, 1 × b`, whatever their order. If one value is unknown, so is the list. */
function listCounts(values: Value[]): Value {
  const counts = [...countsOf(values.filter(isKnown).sort())].map(([value, count]) => `${count} × ${value}`);
  return values.find(isUnavailable) ?? (counts.join(', ') || 'none');
}

export const gpuCount = (subject: Subject): Value => mapReading(gpusOf(subject), ({ length }) => String(length));

export function lostGpus({ gpus, snapshot }: Subject): FactValue {
  if (gpus.length === 0) return undefined;
  const lost = gpus.filter(isLost).map((gpu) => numberOf(gpu, gpus));
  return mapReading(field(snapshot.nvml, 'devices'), () => (lost.length > 0 ? `GPU ${lost.join(', ')}` : 'none'));
}

export function cudaDeviceCount({ gpus, snapshot }: Subject): Value {
  const devices = field(snapshot.driver, 'devices');
  if (isKnown(devices)) return String(usableDevices(gpus, snapshot).length);
  return ['failed', 'library-missing'].includes(devices.unavailable) ? '0' : devices;
}

export const fabricOf = ({ nvml }: Gpu): Value =>
  mapReading(field(nvml, 'fabric'), ({ state, status }) => (status ? `${state}, status ${status}` : state));

export function nvlinksOf(gpu: Gpu, { snapshot }: Subject): Value {
  return mapReading(activeNvlinks(placeOf(snapshot, gpu)), (links) =>
    links.length === 0 ? 'none up' : `${links.length} up${toSwitches(links) > 0 ? ', to switches' : ''}`,
  );
}

export function pciePaths({ gpus, snapshot }: Subject): FactValue {
  if (gpus.length < 2 || gpus.some(isLost)) return undefined;
  return mapReading(field(snapshot.topology, 'gpus'), (places) =>
    listCounts(places.flatMap(({ pciePaths }): Value | Value[] => pciePaths)),
  );
}

export function peerAccess({ gpus, snapshot }: Subject): FactValue {
  if (gpus.length < 2) return undefined;
  return mapReading(field(snapshot.peers, 'pairs'), (pairs) => {
    const claims = pairs.map(({ canAccess }) => canAccess);
    const able = claims.filter((claim) => claim === true).length;
    const text = able === 0 ? 'no pair' : able === pairs.length ? 'every pair' : `${able} of ${pairs.length} pairs`;
    return claims.find(isUnavailable) ?? text;
  });
}

export function migInstancesOf({ nvml }: Gpu): Value {
  const instances = field(nvml, 'migInstances');
  if (!isKnown(instances)) return instances.unavailable === 'not-supported' ? 'none' : instances;
  return listCounts(instances.map(({ name }) => mapReading(name, (text) => text.replace(/^.*MIG /, ''))));
}
