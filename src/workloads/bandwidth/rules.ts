import { explainStatus } from '../../diagnose/fixes';
import { searchDriverLog } from '../../diagnose/host-fixes';
import { type Remedy, rule } from '../../diagnose/rule';
import type { Machine } from '../../machine';
import { gpuUuidsOf } from '../../machine/cuda-devices';
import { labelOf } from '../../machine/gpu';
import { copyIds, copyNames } from '../../snapshot/copies';
import type { Unavailable } from '../../snapshot/reading';
import { isCopyFault, type Measured, measuredDevices } from './figures';
import { describeLink } from './hardware';
import { isDegraded, judgeLink, type LinkJudgement } from './link';

const uuidsAmong = (entries: { device: Measured }[]) => gpuUuidsOf(entries.map(({ device }) => device));

function copyFaultsOf(device: Measured) {
  const { link, copies } = device;
  // Copies run while NVML reads the link, too. A reason begins with the name of the call.
  const underLoad =
    isCopyFault(link) && /^cu[A-Z]/.test(link.detail) ? [{ name: 'Loading the link', failure: link }] : [];
  const timed = copyIds.flatMap((id) => {
    const failure = copies[id];
    return isCopyFault(failure) ? { name: copyNames[id], failure } : [];
  });
  const untold = underLoad.filter(({ failure }) => !timed.some((other) => other.failure.detail === failure.detail));
  return [...timed, ...untold].map((fault) => ({ ...fault, device }));
}

function copyRemedy({ unavailable, status }: Unavailable): Remedy[] {
  if (unavailable === 'timed-out') return [{ text: 'Run this again with a longer --timeout, in case it is only slow' }];
  if (status === undefined) return [];
  return [explainStatus(status)];
}

function copyTitle({ unavailable, status }: Unavailable): string {
  if (unavailable === 'timed-out') return 'A copy did not finish in time';
  if (unavailable === 'crashed') return 'A copy crashes the driver';
  if (unavailable === 'symbol-missing') return 'The driver lacks a call that copies need';
  return status === undefined ? 'A copy reports success and gives a wrong result' : 'A copy fails';
}

export const copyFailed = rule({
  id: 'copy-failed',
  severity: 'error',
  step: 'result',
  topic: 'launch',
  about: {
    meaning: 'A small kernel runs, but a large copy fails, hangs or delivers wrong data.',
    causes: [
      'A riser, a cable or the memory of the GPU or the host is faulty.',
      "The IOMMU blocks or misdirects the GPU's access to host memory.",
      'A virtual GPU, or a layer that forwards CUDA calls, has asynchronous copies or events only in part.',
    ],
    actions: [
      'Look for Xid, AER and IOMMU lines in the kernel log.',
      'After wrong data, trust no result from this GPU until the cause is found.',
    ],
  },
  detect(machine) {
    const faults = measuredDevices(machine.gpus, machine.snapshot).flatMap(copyFaultsOf);
    const [first] = faults;
    if (!first) return undefined;
    const evidence = faults.map(
      ({ device, name, failure }) => `${labelOf(device.gpu)}, ${name.toLowerCase()}: ${failure.detail}`,
    );
    return {
      title: copyTitle(first.failure),
      deviceUuids: uuidsAmong(faults),
      evidence: [...new Set(evidence)],
      fix: [...copyRemedy(first.failure), searchDriverLog(machine, 'NVRM|AER|DMAR|AMD-Vi')],
    };
  },
});

function linksWhere({ gpus, snapshot }: Machine, holds: (link: LinkJudgement) => boolean) {
  return measuredDevices(gpus, snapshot).flatMap((device) => {
    const link = judgeLink(device);
    return link && holds(link) ? { ...link, device } : [];
  });
}

export const pcieLinkDegraded = rule({
  id: 'pcie-link-degraded',
  severity: 'warning',
  step: 'hardware',
  topic: 'launch',
  about: {
    meaning: 'While copies run, the PCIe link has fewer lanes or a lower generation than it should.',
    causes: [
      'The card is badly seated, or a riser or a cable loses signal.',
      'The slot is wired with fewer lanes than its port has, or shares them with another slot or an M.2 drive.',
      "The firmware's settings fix the slot's generation, or split its lanes.",
    ],
    actions: [
      "Compare with the board's manual, and check the slot's settings in the firmware.",
      'Reseat the card, or try it without the riser. On a rented machine, tell the provider.',
    ],
  },
  detect(machine) {
    const links = linksWhere(machine, isDegraded);
    const [first] = links;
    if (!first) return undefined;
    const hasFewerLanes = first.actual.lanes < first.expected.lanes;
    const evidence = links.map(({ device, actual, expected, slot }) => {
      const should = slot ? 'the card and its port both have' : 'with its slot not visible, it should reach at least';
      return `${labelOf(device.gpu)} ran at ${describeLink(actual)} under load; ${should} ${describeLink(expected)}`;
    });
    return {
      title: `A PCIe link has ${hasFewerLanes ? 'fewer lanes' : 'a lower generation'} than it should`,
      deviceUuids: uuidsAmong(links),
      evidence: [...new Set(evidence)],
      fix: [
        { text: "Check how the slot is wired and set in the board's manual and firmware" },
        { text: 'Reseat the card, or try it without its riser; on a rented machine, tell the provider' },
      ],
    };
  },
});

export const pcieSlotNarrow = rule({
  id: 'pcie-slot-narrow',
  severity: 'info',
  step: 'hardware',
  topic: 'launch',
  about: {
    meaning: 'The card has more PCIe lanes than it gets. The slot accounts for that, or well may.',
    causes: ['The slot has fewer lanes than the card, as second slots, enclosures and many cloud machines do.'],
    actions: ['Nothing, unless copies to and from the host limit your program; then use a wider slot.'],
  },
  detect(machine) {
    const links = linksWhere(machine, (link) => !isDegraded(link) && link.actual.lanes < link.cardLanes);
    if (links.length === 0) return undefined;
    const evidence = links.map(({ device, actual, cardLanes, slot }) => {
      const why = slot ? `its slot has ${slot.lanes}` : 'its slot is not visible, and many have no more';
      return `${labelOf(device.gpu)} uses ${actual.lanes} of its ${cardLanes} lanes; ${why}`;
    });
    return {
      title: 'A GPU gets fewer PCIe lanes than it has',
      deviceUuids: uuidsAmong(links),
      evidence: [...new Set(evidence)],
      fix: [{ text: 'If copies to and from the host limit your program, use a wider slot' }],
    };
  },
});
