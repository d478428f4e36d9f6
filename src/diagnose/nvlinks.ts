import type { Machine } from '../machine';
import type { Gpu } from '../machine/gpu';
import { isInMigMode } from '../machine/hidden';
import { placeOf, toSwitches } from '../machine/links';
import { field, isKnown, known } from '../snapshot/reading';

interface NvlinkShortfall {
  gpu: Gpu;
  up: number;
  /** The most that another GPU of its model has, which is 0 where all are cut off. */
  expected: number;
  hasSwitches: boolean;
}

/** Modules, whose links are wired into the board. A card's depend on the bridges that someone fitted. */
export const moduleName = /SXM|HBM3|\b(?:H20|H200|H800|B200)$/;

/** MIG mode turns a GPU's links off, and a GPU whose links could not be read tells nothing. */
function comparableGpus({ snapshot, gpus }: Machine) {
  return gpus.flatMap((gpu) => {
    const place = placeOf(snapshot, gpu);
    const links = field(place, 'nvlinks');
    if (!isKnown(links) || !isKnown(gpu.name) || isInMigMode(gpu)) return [];
    const active = links.filter((link) => link.active);
    const isInGuest = ['pass-through', 'vgpu'].includes(known(field(place, 'virtualization')) ?? '');
    return { gpu, name: gpu.name, up: active.length, isSwitched: toSwitches(active) > 0, isInGuest };
  });
}

/** The GPUs that have fewer NVLinks up than others of their model, or none to the NVSwitches, where that cannot be by design. */
export function nvlinkShortfalls(machine: Machine): NvlinkShortfall[] {
  const all = comparableGpus(machine);
  const switchCount = known(field(machine.snapshot.kernel, 'nvswitchCount')) ?? 0;
  return all.flatMap(({ gpu, name, up, isInGuest }) => {
    const alike = all.filter((other) => other.name === name);
    const expected = Math.max(...alike.map((other) => other.up));
    // A guest with one GPU has no use for links, whatever else it was given.
    const isOnSwitchBoard = switchCount > 0 && moduleName.test(name) && (alike.length > 1 || !isInGuest);
    if (expected === 0 && isOnSwitchBoard) return { gpu, up, expected, hasSwitches: true };
    const hasSwitches = alike.some(({ isSwitched }) => isSwitched);
    // A host turns off the direct links to GPUs that the guest was not given.
    const isByDesign = !hasSwitches && (isInGuest || (up === 0 && !moduleName.test(name)));
    return up < expected && !isByDesign ? { gpu, up, expected, hasSwitches } : [];
  });
}
