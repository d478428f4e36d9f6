/** GPM's ids. The links are in MiB a second, and the rest in percent. */
export const gpmIds = {
  kernel: 1,
  sm: 2,
  occupancy: 3,
  tensor: 5,
  dram: 10,
  fp64: 11,
  fp32: 12,
  fp16: 13,
  pcieTransmit: 20,
  pcieReceive: 21,
  nvlinkReceive: 60,
  nvlinkTransmit: 61,
};

/** Whole numbers. A metric that is left out is not supported, and -1 is answered as NaN. */
export type Activity = Partial<Record<keyof typeof gpmIds, number>>;

/** Every metric, at 0 unless it is given. */
export const activity = (figures: Activity = {}): Activity => ({
  ...Object.fromEntries(Object.keys(gpmIds).map((name) => [name, 0])),
  ...figures,
});
