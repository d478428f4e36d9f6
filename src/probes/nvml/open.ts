import { type Library, openLibrary } from '../../cuda/ffi/library';
import { nvmlApi } from '../../cuda/nvml/rows';
import { driverLibraryToLoad } from '../../host/libraries/driver-file';
import type { Reading } from '../../snapshot/reading';
import type { Probe } from '../probe';

/** Loads the NVML that --libnvml names, or else the loader's choice. */
export function openNvml({ request, host, reporter }: Probe): Reading<Library> {
  const file = request.overrides.libnvml ?? driverLibraryToLoad(host, 'libnvidia-ml');
  return openLibrary(nvmlApi, file, reporter.announce);
}
