import { readSystemMemory } from '../../host/system/platform';
import type { Stage, Task } from '../../snapshot/probe-protocol';
import type { Probe } from '../probe';

// These need koffi, which can fail to load, and files must be readable all the same. Most probes use one of them, and
// an `import()` would have the build cut them into a dozen files, at 0.5 ms each.
export const loadNative = (): typeof import('../../cuda/process') => require('../../cuda/process');
const loadDriver = (): typeof import('../driver') => require('../driver');
const loadNvml = (): typeof import('../nvml') => require('../nvml');
const loadRuntime = (): typeof import('../runtime') => require('../runtime');

/** esbuild bundles every file that the pattern matches, so the workloads need no list on this side. */
async function runStage(probe: Probe, { workload, name, argument }: Stage): Promise<void> {
  const stages = await import(`../../workloads/${workload}/probe/index.ts`);
  probe.results.set('stage', await stages[name](probe, argument));
}

/** The code of each task is loaded only by the process that runs it. */
export async function runTask(probe: Probe, task: Task): Promise<void> {
  switch (task.section) {
    case 'driver':
      return loadDriver().probeDriver(probe, task.depth);
    case 'nvml':
      return loadNvml().probeNvml(probe, task);
    case 'runtimes':
      return loadRuntime().probeRuntime(probe, task.slot, task.path);
    case 'ladder':
      return (await import('../launch-check')).probeLaunchChecks(probe, task.ordinals, task.extras);
    case 'stage':
      return runStage(probe, task.stage);
    case 'peers':
      return (await import('../../workloads/peers/probe/claims')).probePeers(probe);
    case 'topology':
      return (await import('../../workloads/peers/probe/topology')).probeTopology(probe, task.nvlinksOnly);
    case 'exports':
      return (await import('../exports')).probeExports(probe, task.paths);
    case 'demangle':
      return (await import('../demangle')).probeDemangle(probe, task.names);
    case 'process':
      return (await import('../installations')).probeProcess(probe, task.pid);
    case 'host':
      return (await import('../host')).probeHost(probe);
    case 'python':
      return (await import('../installations')).probePython(probe);
    case 'libraries':
      return (await import('../installations')).probeLibraries(probe, task);
    case 'toolkits':
      return (await import('../installations')).probeToolkits(probe);
    case 'moduleOnDisk':
      return (await import('../installations')).probeModuleOnDisk(probe);
    case 'kernel':
      return (await import('../kernel')).probeKernel(probe);
    case 'kernelLog':
      return (await import('../kernel')).probeKernelLog(probe);
    case 'platform':
      return (await import('../platform')).probePlatform(probe);
    case 'frameworks':
      return (await import('../frameworks')).probeFrameworks(probe);
    case 'packages':
      return (await import('../frameworks')).probePackages(probe);
    case 'imports':
      return (await import('../frameworks')).probeImports(probe);
    case 'systemMemory':
      probe.results.set('systemMemory', readSystemMemory(probe.host));
  }
}

export function callsNativeCode(section: Task['section']): boolean {
  return ['driver', 'nvml', 'runtimes', 'demangle', 'ladder', 'stage', 'peers', 'topology'].includes(section);
}
