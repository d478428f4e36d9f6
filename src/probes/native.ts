// Everything that needs koffi, behind one import: it can fail, and files must be readable all the same.
export { dieWithParent, forgoCoreDumps, liftAddressSpaceLimit, replaceProcess } from '../cuda/process';
export { probeDriver } from './driver';
export { probeNvml } from './nvml';
export { probeRuntime } from './runtime';
