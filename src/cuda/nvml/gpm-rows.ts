import { fn } from '../ffi/bind';
import { inPlace, input, out, type Parameter, packed } from '../ffi/parameters';
import { double, handle, partialStruct, struct, uint, type ValueOf } from '../ffi/types';
import { gpmConstants } from '../tables/gpm-constants';

export const gpmSupport = struct('nvmlGpmSupport_t', { version: uint, isSupportedDevice: uint });

export const gpmMetric = partialStruct('nvmlGpmMetric_t', 40, {
  metricId: { offset: 0, type: uint },
  nvmlReturn: { offset: 4, type: uint },
  value: { offset: 8, type: double },
});

const firstMetric = 24;
const metricOffset = (place: number) => firstMetric + place * gpmMetric.native.size;

const metricsGet = partialStruct('nvmlGpmMetricsGet_t', metricOffset(333), {
  version: { offset: 0, type: uint },
  numMetrics: { offset: 4, type: uint },
  sample1: { offset: 8, type: handle },
  sample2: { offset: 16, type: handle },
  'metrics[0]': { offset: firstMetric, type: gpmMetric },
});

export type GpmMetric = ValueOf<typeof gpmMetric>;

/** Two samples and the ids of some metrics go in, and those metrics come out in the same order. */
const metrics: Parameter<{ earlier: bigint; later: bigint; ids: number[] }, GpmMetric[]> = {
  arguments: [{ type: metricsGet, pointer: true }],
  prepare({ earlier, later, ids }) {
    const version = gpmConstants.NVML_GPM_METRICS_GET_VERSION;
    const memory = packed(metricsGet, { version, numMetrics: ids.length, sample1: earlier, sample2: later });
    for (const [place, id] of ids.entries()) memory.writeUInt32LE(id, metricOffset(place));
    return { values: [memory], read: () => ids.map((_, place) => gpmMetric.read(memory, metricOffset(place))) };
  },
};

/** The struct's array grows with each release under one version word, so the row is filed under the longest. */
export const gpmMetricsRows = { 13: fn('nvmlGpmMetricsGet', { metrics }) };

const device = input(handle);
const sample = input(handle);

export const gpmRows = {
  getSupport: fn('nvmlGpmQueryDeviceSupport', { device, support: inPlace(gpmSupport) }),
  allocate: fn('nvmlGpmSampleAlloc', { sample: out(handle) }),
  sampleGpu: fn('nvmlGpmSampleGet', { device, sample }),
  sampleInstance: fn('nvmlGpmMigSampleGet', { device, gpuInstanceId: input(uint), sample }),
};
