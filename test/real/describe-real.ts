import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, it } from 'vitest';
import { assembler, libraryHeaders, nvidiaDir, nvidiaFiles } from './nvidia-files';

/** One of each kind that `interop` is tested with. */
export const graphicsFiles = [
  ...['EGL/egl.h', 'GL/glx.h', 'vulkan/vulkan.h', 'vdpau/vdpau.h'].map((header) => `/usr/include/${header}`),
  '/usr/share/glvnd/egl_vendor.d/50_mesa.json',
  '/usr/lib/x86_64-linux-gnu/libvulkan_lvp.so',
  '/usr/bin/Xvfb',
];

export const prometheusDir = process.env.CUDA_INSPECT_PROMETHEUS_DIR ?? join(tmpdir(), 'cuda-inspect-prometheus');

function whatIsMissing(otherFiles: string[]): string | undefined {
  const folders = [...Object.values(nvidiaFiles), ...Object.values(libraryHeaders), assembler];
  const missing = folders.filter(({ root }) => !existsSync(join(root, '.installed')));
  const releases = missing.map(({ release }) => release).join(', ');
  if (releases) return `NVIDIA's files for CUDA ${releases} are not in ${nvidiaDir}; .ci/install-nvidia installs them`;
  const absent = otherFiles.find((file) => !existsSync(file));
  const installer = absent?.startsWith(prometheusDir) ? 'prometheus' : 'debian';
  return absent && `there is no ${absent}; .ci/install-${installer} installs it`;
}

/** A suite that needs NVIDIA's files, and perhaps others. Without them `body` is not run, and in CI that is a failure. */
export function describeReal(name: string, body: () => void, otherFiles: string[] = []): void {
  const notice = whatIsMissing(otherFiles);
  if (!notice) {
    describe(name, body);
    return;
  }
  if (process.env.CI) {
    it(name, () => {
      throw new Error(notice);
    });
    return;
  }
  // Past the console, which some reporters silence for a file that has no failure.
  process.stderr.write(`Skipping "${name}": ${notice}\n`);
  it.skip(name);
}
