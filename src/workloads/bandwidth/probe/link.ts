import { bind } from '../../../cuda/ffi/bind';
import { hostLinkRows } from '../../../cuda/nvml/host-link-rows';
import { nvmlRows } from '../../../cuda/nvml/rows';
import { readSlot } from '../../../host/system/pci';
import { isWsl, readIsLaptop } from '../../../host/system/platform';
import { must } from '../../../probes/gpu/must';
import { openNvml } from '../../../probes/nvml/open';
import type { Probe } from '../../../probes/probe';
import { field, isKnown, known, mapReading, type Reading, unavailable } from '../../../snapshot/reading';
import type { HostLink, PcieLink } from '../../../snapshot/schema';
import type { Workspace } from './workspace';

/** How long a link that is below its maximum is given to wake up. */
const wakeUpMs = 750;
/** A sample counts for no more than this, so that a stop of this process cannot use up the link's time to wake. */
const longestSampleMs = 250;

const bytesPerSample = 256 * 2 ** 20;
const mostCopiesPerSample = 8;

type NumberAnswer = Reading<{ value: number }>;

function linkOf(generationAnswer: NumberAnswer, lanesAnswer: NumberAnswer): Reading<PcieLink> {
  return mapReading(generationAnswer, ({ value: generation }) =>
    mapReading(lanesAnswer, ({ value: lanes }) =>
      generation > 0 && lanes > 0 ? { generation, lanes } : unavailable('not-supported', 'NVML shows no PCIe link'),
    ),
  );
}

const speedOf = ({ generation, lanes }: PcieLink) => 2 ** generation * lanes;

/** An idle GPU lowers its link to save power, and takes a moment to raise it again. */
export function bestOfSamples(sample: () => Reading<PcieLink>, most: PcieLink | undefined): Reading<PcieLink> {
  let waitedMs = 0;
  let best = sample();
  while (isKnown(best) && !(most && speedOf(best) >= speedOf(most)) && waitedMs < wakeUpMs) {
    const startedAt = performance.now();
    const next = sample();
    waitedMs += Math.min(performance.now() - startedAt, longestSampleMs);
    if (!isKnown(next) || speedOf(next) > speedOf(best)) best = next;
  }
  return best;
}

function whileCopying<T>({ cuda, pinned, pageable, destination }: Workspace, read: () => T): T {
  const { address, bytes } = known(pinned) ?? pageable;
  const copies = Math.min(Math.ceil(bytesPerSample / bytes), mostCopiesPerSample);
  for (let copy = 0; copy < copies; copy++)
    cuda.copyToDeviceAsync({ to: destination.address, from: address, bytes, stream: 0n });
  const answer = read();
  cuda.synchronize();
  return answer;
}

/** Only for use within `untilFailure`. */
export function readHostLink(
  probe: Probe,
  workspace: Workspace,
  { nvmlIndex, pciBusId }: { nvmlIndex: number; pciBusId: string | undefined },
): HostLink {
  const { host } = probe;
  const nvml = bind(must(openNvml(probe)), { ...nvmlRows, ...hostLinkRows });
  must(nvml.init());
  const gpu = { device: must(nvml.getDevice({ index: nvmlIndex })).device };
  const most = linkOf(nvml.getMaxPcieGeneration(gpu), nvml.getMaxPcieLanes(gpu));
  const sample = () => whileCopying(workspace, () => linkOf(nvml.getPcieGeneration(gpu), nvml.getPcieLanes(gpu)));
  return {
    underLoad: bestOfSamples(sample, known(most)),
    most,
    gpuGeneration: field(nvml.getGpuPcieGeneration(gpu), 'value'),
    slot: pciBusId ? readSlot(host, pciBusId) : unavailable('not-visible', 'the GPU has no PCI address'),
    chipToChip: mapReading(nvml.getChipToChip(gpu), ({ mode }) => Boolean(mode.isC2cEnabled)),
    laptop: readIsLaptop(host),
    wsl: isWsl(host),
  };
}
