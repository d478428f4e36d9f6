let samples = 0;

/** A view that has lasted this long may last for weeks. */
const samplesOfLongView = 20;

/**
 * Each process of a live view calls this once a sample. V8 takes a steady flow of garbage as a reason for a larger
 * heap, in steps over many hours, until the process has twice its size. A sample keeps next to nothing, so it needs none.
 */
export function keepHeapSmall(): void {
  if (++samples !== samplesOfLongView) return;
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1 --optimize-for-size');
}
