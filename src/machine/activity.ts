import type { GpuActivity } from '../snapshot/schema';

export type ActivityKey = Exclude<keyof GpuActivity, 'seconds'>;

/** The properties that take two samples, and so are only `top`'s. The fields are those of the table of properties. */
// biome-ignore format: one row a property
const table = {
  kernelPercent: { label: 'Time with some kernel running', unit: 'percent', metric: 'kernel_active' },
  smPercent: { label: 'Multiprocessors that have work', unit: 'percent', metric: 'sm_active' },
  occupancyPercent: { label: 'Resident warps, of the most that fit', unit: 'percent', metric: 'sm_occupancy' },
  tensorPercent: { label: 'Time with the tensor cores at work', unit: 'percent', metric: 'tensor_active' },
  fp64Percent: { label: 'Time with the FP64 units at work', unit: 'percent', metric: 'fp64_active' },
  fp32Percent: { label: 'Time with the FP32 units at work', unit: 'percent', metric: 'fp32_active' },
  fp16Percent: { label: 'Time with the FP16 units at work', unit: 'percent', metric: 'fp16_active' },
  dramPercent: { label: 'Memory bandwidth in use, of the peak', unit: 'percent', metric: 'dram_active' },
  pcieTransmitBytesPerSecond: { label: 'Sent over PCIe', unit: 'bytesPerSecond', metric: 'pcie_transmit' },
  pcieReceiveBytesPerSecond: { label: 'Received over PCIe', unit: 'bytesPerSecond', metric: 'pcie_receive' },
  nvlinkTransmitBytesPerSecond: { label: 'Sent over NVLink', unit: 'bytesPerSecond', metric: 'nvlink_transmit' },
  nvlinkReceiveBytesPerSecond: { label: 'Received over NVLink', unit: 'bytesPerSecond', metric: 'nvlink_receive' },
} as const satisfies Record<ActivityKey, object>;

export const activityProperties = (Object.keys(table) as ActivityKey[]).map((key) => ({ key, ...table[key] }));
