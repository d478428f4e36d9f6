const binaryUnits = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** `79.6 GiB`, `480 MiB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), binaryUnits.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${binaryUnits[power]}`;
}
