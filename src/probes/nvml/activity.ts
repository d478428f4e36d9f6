import { type Bound, bind } from '../../cuda/ffi/bind';
import type { Library } from '../../cuda/ffi/library';
import { packed } from '../../cuda/ffi/parameters';
import { type GpmMetric, gpmMetricsRows, gpmRows, gpmSupport } from '../../cuda/nvml/gpm-rows';
import { nvmlApi } from '../../cuda/nvml/rows';
import { gpmConstants as gpm } from '../../cuda/tables/gpm-constants';
import { describeStatus } from '../../cuda/tables/status';
import { field, isKnown, mapReading, type Reading, unavailable } from '../../snapshot/reading';
import type { GpuActivity } from '../../snapshot/schema';

const rows = { ...gpmRows, getMetrics: gpmMetricsRows[13] };

const percent = (value: number) => Math.min(Math.round(value * 100) / 100, 100);
const fromMebibytes = (value: number) => Math.round(value * 2 ** 20);

const figures = Object.entries({
  kernelPercent: [gpm.NVML_GPM_METRIC_GRAPHICS_UTIL, percent],
  smPercent: [gpm.NVML_GPM_METRIC_SM_UTIL, percent],
  occupancyPercent: [gpm.NVML_GPM_METRIC_SM_OCCUPANCY, percent],
  tensorPercent: [gpm.NVML_GPM_METRIC_ANY_TENSOR_UTIL, percent],
  fp64Percent: [gpm.NVML_GPM_METRIC_FP64_UTIL, percent],
  fp32Percent: [gpm.NVML_GPM_METRIC_FP32_UTIL, percent],
  fp16Percent: [gpm.NVML_GPM_METRIC_FP16_UTIL, percent],
  dramPercent: [gpm.NVML_GPM_METRIC_DRAM_BW_UTIL, percent],
  pcieTransmitBytesPerSecond: [gpm.NVML_GPM_METRIC_PCIE_TX_PER_SEC, fromMebibytes],
  pcieReceiveBytesPerSecond: [gpm.NVML_GPM_METRIC_PCIE_RX_PER_SEC, fromMebibytes],
  nvlinkTransmitBytesPerSecond: [gpm.NVML_GPM_METRIC_NVLINK_TOTAL_TX_PER_SEC, fromMebibytes],
  nvlinkReceiveBytesPerSecond: [gpm.NVML_GPM_METRIC_NVLINK_TOTAL_RX_PER_SEC, fromMebibytes],
} satisfies Record<Exclude<keyof GpuActivity, 'seconds'>, [id: number, convert: typeof percent]>);

const ids = figures.map(([, [id]]) => id);

/** The driver refreshes the counters every 100 ms, and two samples must be further apart than that. */
const shortestSpanMs = 200;

const noCounters = unavailable('not-supported', 'this GPU has no GPM counters');
const onlyOneSample = unavailable('not-collected', 'the counters have been sampled only once');

function numberIn({ metricId, nvmlReturn: status, value }: GpmMetric): Reading<number> {
  if (status === 0 && Number.isFinite(value) && value >= 0) return value;
  const answer = status === 0 ? value : describeStatus('nvml', status);
  const detail = `nvmlGpmMetricsGet gave ${answer} for metric ${metricId}`;
  return unavailable(nvmlApi.reasons[status] ?? 'failed', detail, status || undefined);
}

function activityOf(metrics: GpmMetric[], milliseconds: number): GpuActivity {
  const entries = figures.map(([key, [, convert]], place) => [
    key,
    mapReading(numberIn(metrics[place] as GpmMetric), convert),
  ]);
  return { seconds: Math.round(milliseconds) / 1000, ...Object.fromEntries(entries) };
}

/** Two sample buffers that take turns. */
interface Meter {
  earlier: bigint;
  later: bigint;
  /** When `earlier` was filled. */
  sampledAt?: number | undefined;
  latest: Reading<GpuActivity>;
}

/** Reads the GPM counters of GPUs and of their MIG instances. A figure covers the time since the one before it. */
export class ActivityMeters {
  private readonly nvml: Bound<typeof rows>;
  private readonly meters = new Map<string, Reading<Meter>>();
  private hasBegunOne = false;

  constructor(library: Library) {
    this.nvml = bind(library, rows);
  }

  /** `device` is the whole GPU's handle, also for an instance. */
  read(device: bigint, gpuInstanceId?: number): Reading<GpuActivity> {
    const key = `${device} ${gpuInstanceId}`;
    const meter = this.meters.get(key) ?? this.open(device);
    if (isKnown(meter) || meter.unavailable !== 'failed') this.meters.set(key, meter);
    if (!isKnown(meter)) return meter;
    const { earlier, later, sampledAt } = meter;
    if (sampledAt !== undefined && performance.now() - sampledAt < shortestSpanMs) return meter.latest;

    const sampled =
      gpuInstanceId === undefined
        ? this.nvml.sampleGpu({ device, sample: later })
        : this.nvml.sampleInstance({ device, gpuInstanceId, sample: later });
    if (!isKnown(sampled)) {
      meter.sampledAt = undefined;
      return sampled;
    }
    const now = performance.now();
    this.hasBegunOne ||= sampledAt === undefined;
    const latest =
      sampledAt === undefined
        ? onlyOneSample
        : mapReading(this.nvml.getMetrics({ metrics: { earlier, later, ids } }), ({ metrics }) =>
            activityOf(metrics, now - sampledAt),
          );
    this.meters.set(key, { earlier: later, later: earlier, sampledAt: now, latest });
    return latest;
  }

  /** If a meter has had only its first sample, waits until it can have a second, and says so. */
  awaitSecondSample(): boolean {
    if (!this.hasBegunOne) return false;
    this.hasBegunOne = false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, shortestSpanMs + 5);
    return true;
  }

  private open(device: bigint): Reading<Meter> {
    const support = packed(gpmSupport, { version: gpm.NVML_GPM_SUPPORT_VERSION });
    const asked = this.nvml.getSupport({ device, support });
    if (!isKnown(asked)) return asked;
    if (!gpmSupport.read(support, 0).isSupportedDevice) return noCounters;
    const allocate = () => field(this.nvml.allocate(), 'sample');
    return mapReading(allocate(), (earlier) =>
      mapReading(allocate(), (later) => ({ earlier, later, latest: onlyOneSample })),
    );
  }
}
