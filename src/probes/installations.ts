import { findLibraries } from '../host/libraries';
import { findModuleOnDisk } from '../host/linux/module-on-disk';
import { readProcess } from '../host/process';
import { findPythonEnvironment } from '../host/python/environment';
import { readLoadedModule } from '../host/system/nvidia-module';
import { findToolkits } from '../host/toolkits';
import type { Task } from '../snapshot/probe-protocol';
import { field, known, type Reading } from '../snapshot/reading';
import type { PythonEnvironment } from '../snapshot/schema';
import type { Probe } from './probe';

let python: Reading<PythonEnvironment> | undefined;

function pythonOf({ host, request }: Probe): Reading<PythonEnvironment> {
  python ??= findPythonEnvironment(host, request.python);
  return python;
}

export function probePython(probe: Probe): void {
  probe.results.set('python', pythonOf(probe));
}

export function probeLibraries(probe: Probe, { scope, loaded }: Extract<Task, { section: 'libraries' }>): void {
  const libraries = findLibraries(probe.host, {
    scope,
    loaded,
    overrides: probe.request.overrides,
    python: scope === 'all' ? known(pythonOf(probe)) : undefined,
    kernelModuleVersion: known(field(readLoadedModule(probe.host), 'version')),
  });
  probe.results.set('libraries', libraries);
}

export function probeToolkits(probe: Probe): void {
  probe.results.set('toolkits', findToolkits(probe.host, known(pythonOf(probe))));
}

export function probeProcess({ host, results }: Probe, pid: number): void {
  results.set('process', readProcess(host, pid));
}

export function probeModuleOnDisk({ host, results }: Probe): void {
  results.set('moduleOnDisk', findModuleOnDisk(host));
}
