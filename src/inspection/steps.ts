import { judgeVersion } from '../diagnose/compatibility';
import { usesWindowsDriver } from '../diagnose/driver-versions';
import { plural } from '../diagnose/evidence';
import { loadedCopiesOf, untriedLibcuda } from '../diagnose/facts/process';
import { type StepId, stepIds } from '../diagnose/rule';
import {
  cudaFailure,
  hasSignOfGpu,
  hostFact,
  type Machine,
  nvgpuNodeOf,
  selectedCopy,
  signsOfHealth,
} from '../machine';
import { usableDevices } from '../machine/cuda-devices';
import type { Finding } from '../snapshot/finding';
import { field, isKnown, isUnavailable, known, wasCollected } from '../snapshot/reading';
import { gapsOf, unreadPackages } from './coverage';
import { hidesSomething } from './hardware-gaps';
import { isBusyFinding, launchChecksOf, type Scope } from './launch-checks';

/** `skipped` is a step that was not tried, or cannot be seen from here. It is never a pass. */
type StepStatus = 'pass' | 'warn' | 'fail' | 'skipped';

interface Outcome {
  status: StepStatus;
  detail: string;
}

const pass = (detail: string): Outcome => ({ status: 'pass', detail });
const fail = (detail: string): Outcome => ({ status: 'fail', detail });
const skipped = (detail: string): Outcome => ({ status: 'skipped', detail });

const notTried = skipped('not tried');

/** A library's answer outranks missing host files. */
function notSeen(machine: Machine, absence: string): Outcome {
  if (usesWindowsDriver(machine)) return skipped('not used with the Windows driver');
  const librariesCountOne = machine.gpus.some(({ cuda, nvml }) => isKnown(cuda) || isKnown(nvml));
  return skipped(librariesCountOne ? 'not visible from here' : absence);
}

function gpuStep({ machine, gpus }: Scope): Outcome {
  const adapters = machine.gpus.length > 0 ? [] : (hostFact(machine, 'windowsAdapters') ?? []);
  const found = [
    ...gpus.map((gpu) => known(gpu.name) ?? 'unnamed GPU'),
    ...adapters.map(({ name, deviceId }) => (name?.includes('NVIDIA') ? name : `NVIDIA device 10de:${deviceId}`)),
  ];
  const counts = new Map<string, number>();
  for (const name of found) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts].map(([name, count]) => (count > 1 ? `${count} × ${name}` : name));
  return names.length > 0 ? pass(names.join(', ')) : skipped('not visible from here');
}

function moduleStep({ machine }: Scope): Outcome {
  if (nvgpuNodeOf(machine)) return pass('nvgpu');
  const module = hostFact(machine, 'loadedModule');
  if (!module) return notSeen(machine, 'none is seen');
  return pass(isKnown(module.flavor) ? `${module.version} (${module.flavor})` : module.version);
}

function nodesStep({ machine }: Scope): Outcome {
  const nodes = hostFact(machine, 'deviceNodes') ?? [];
  const nvgpuNode = nvgpuNodeOf(machine);
  if (nvgpuNode) return pass(`/dev/${nvgpuNode}`);
  if (hostFact(machine, 'jetson') && cudaFailure(machine)) return skipped('none of nvgpu is seen');
  const gpuNodes = nodes.filter((name) => /^nvidia\d+$/.test(name));
  if (gpuNodes.length > 0 && nodes.includes('nvidiactl'))
    return pass(`/dev/nvidiactl and ${plural(gpuNodes.length, 'GPU node')}`);
  const platformNode = nodes.find((name) => name === 'dxg' || name === 'nvmap');
  return platformNode ? pass(`/dev/${platformNode}`) : notSeen(machine, 'none are seen');
}

function libraryStep({ machine }: Scope): Outcome {
  const cudaVersion = field(machine.snapshot.driver, 'cudaVersion');
  if (!isKnown(cudaVersion)) return wasCollected(cudaVersion) ? fail(cudaVersion.detail) : notTried;
  const copy = selectedCopy(machine, 'libcuda');
  const version = [known(copy?.version), copy?.kind === 'compat' && '(compat)'].filter(Boolean).join(' ');
  return pass(`${version ? `${version}, ` : ''}supports CUDA up to ${cudaVersion}`);
}

function initStep({ machine }: Scope): Outcome {
  const { driver } = machine.snapshot;
  if (!isKnown(field(driver, 'library'))) return notTried;
  const failure = cudaFailure(machine);
  if (failure) return fail(failure.detail);
  const devices = known(field(driver, 'devices'));
  if (!devices) return notTried;
  return devices.length > 0 ? pass(`CUDA sees ${plural(devices.length, 'device')}`) : fail('CUDA sees no device');
}

/** Whether each runtime that the process of --pid has loaded is known to suit the driver and the GPUs. */
export const doLoadedRuntimesFit = (machine: Machine): boolean =>
  loadedCopiesOf(machine, 'libcudart')
    .map(({ version }) => known(judgeVersion(machine, version).verdict))
    .every((verdict) => verdict === 'works' || verdict === 'minor-version-compatibility');

/** The runtimes that the process of --pid has loaded matter more than those on its path. They are not run. */
function loadedRuntimeStep(machine: Machine): Outcome | undefined {
  const versions = loadedCopiesOf(machine, 'libcudart').map(({ version }) => version);
  if (versions.length === 0) return undefined;
  const has = `it has loaded libcudart ${versions.map((version) => known(version) ?? 'of unknown version').join(' and ')}`;
  return doLoadedRuntimesFit(machine) && !untriedLibcuda(machine)
    ? pass(`${has}, which the driver supports`)
    : skipped(`${has}; not shown to fit`);
}

function runtimeStep({ machine }: Scope): Outcome {
  const loaded = loadedRuntimeStep(machine);
  if (loaded) return loaded;
  const { runtimes, driver } = machine.snapshot;
  if (!isKnown(runtimes)) return skipped(runtimes.detail);
  if (runtimes.length === 0) return skipped('no libcudart is on the path; most programs bring their own');
  if (!known(field(driver, 'devices'))?.length) return skipped('not judged while CUDA does not start');
  const working = runtimes.filter(({ deviceUuids }) => known(deviceUuids)?.length);
  if (working.length === 0) return skipped('it could not be asked for its GPUs');
  const versions = new Set(working.map(({ version }) => known(version) ?? 'of unknown version'));
  return pass(`libcudart ${[...versions].join(' and ')}`);
}

export function pythonStep({ machine }: Scope): Outcome {
  const { frameworks, packages, python } = machine.snapshot;
  if (!isKnown(frameworks)) return skipped(frameworks.detail);
  const where = isKnown(python) ? ` in ${python.prefix}` : '';
  const others = (known(packages) ?? []).filter(({ role }) => role === 'extension');
  const unread = unreadPackages(machine);
  if (frameworks.length === 0 && unread) return skipped(unread);
  if (frameworks.length + others.length === 0) return skipped(`no GPU framework${where}`);
  const names = frameworks.map(({ name, version, cuda }) => {
    const build = isKnown(cuda) ? ` (${cuda ? `CUDA ${cuda}` : 'CPU'})` : '';
    return `${[name, known(version)].filter(Boolean).join(' ')}${build}`;
  });
  const count = others.length > 0 && plural(others.length, `${names.length > 0 ? 'other ' : ''}GPU package`);
  const detail = `${[names.join(', '), count].filter(Boolean).join(' and ')}${where}`;
  const gaps = [...gapsOf(machine)].map(([name, gap]) => `${name} is not fully checked: ${gap}`);
  if (unread) gaps.push(unread);
  if (gaps.length > 0) return skipped([detail, ...gaps].join('; '));
  if (others.length > 0 && !hasSignOfGpu(machine)) return skipped(`${detail}; not all are judged without a GPU`);
  // Their files are examined in any case, but whether they suit the GPU and the driver takes both.
  return usableDevices(machine.gpus, machine.snapshot).length > 0
    ? pass(detail)
    : skipped(`${detail}; no fault in their files`);
}

/** A reading that was refused or failed may hide a fault. A reading that the GPU or driver does not offer hides none. */
function hardwareStep({ machine, gpus }: Scope): Outcome {
  const asked = gpus.filter(({ nvml }) => isKnown(field(nvml, 'throttleReasons')) || isKnown(field(nvml, 'eccMode')));
  if (asked.length === 0 || asked.length < gpus.length) return skipped('NVML does not tell');
  const unread = gpus
    .flatMap(({ nvml }) => signsOfHealth.map((key) => field(nvml, key)))
    .filter(isUnavailable)
    .find(hidesSomething);
  if (unread) return skipped(`NVML does not tell all: ${unread.detail}`);
  // WSL has a kernel log, but the driver does not write to it.
  if (usesWindowsDriver(machine)) return pass("no fault in NVML; Windows' event log is not read");
  const logIsRead = isKnown(field(machine.snapshot.kernelLog, 'xids'));
  if (!logIsRead) return pass('no fault in NVML; the kernel log is not readable');
  const isWholeLog = field(machine.snapshot.kernelLog, 'reachesBoot') === true;
  return pass(`no fault in NVML or ${isWholeLog ? 'the kernel log' : 'what is left of the kernel log'}`);
}

const achievements = { context: 'created', kernel: 'PTX compiled by the driver', result: 'read back and correct' };

function launchOutcome(scope: Scope, step: keyof typeof achievements, isBusy: boolean): Outcome {
  if (scope.passive) return skipped('not tried, because of --passive');
  const checks = launchChecksOf(scope);
  const readings = checks.map((check) => check[step]);
  const passes = readings.filter(isKnown).length;
  const failure = readings
    .filter(isUnavailable)
    .find((reading) => wasCollected(reading) && reading.unavailable !== 'busy');
  if (failure && !isBusy) return fail(failure.detail);
  if (passes > 0 && passes === checks.length) {
    return pass(`${achievements[step]}${passes > 1 ? ` on ${plural(passes, 'device')}` : ''}`);
  }
  if (passes > 0) return skipped(`${achievements[step]} on only ${passes} of ${checks.length} devices`);
  if (isBusy) return skipped('not tried: the GPU is busy');
  const isMissing =
    checks.length > 0 && !wasCollected(scope.machine.snapshot.ladder) && scope.machine.snapshot.faults.length === 0;
  return isMissing ? skipped('missing from the snapshot') : notTried;
}

export interface Step extends Outcome {
  id: StepId;
}

const launchStep = (step: keyof typeof achievements) => (scope: Scope, findings: Finding[]) => {
  const hasError = findings.some((finding) => finding.step === step && finding.severity === 'error');
  return launchOutcome(scope, step, findings.some(isBusyFinding) && !hasError);
};

const outcomes: Record<StepId, (scope: Scope, findings: Finding[]) => Outcome> = {
  gpu: gpuStep,
  'kernel-module': moduleStep,
  'device-nodes': nodesStep,
  'driver-library': libraryStep,
  'cuda-init': initStep,
  context: launchStep('context'),
  kernel: launchStep('kernel'),
  result: launchStep('result'),
  runtime: runtimeStep,
  python: pythonStep,
  hardware: hardwareStep,
};

/** Each of doctor's steps as it went, overruled by the findings about it. */
export function stepsOf(scope: Scope, findings: Finding[]): Step[] {
  const hasNoGpu = findings.some(({ id }) => id === 'no-gpu');
  const ofMachine = findings.filter(({ id }) => id !== 'inspection-incomplete');
  const ranOut = ofMachine.length < findings.length;
  return stepIds.map((id) => {
    const about = (severity: Finding['severity']) =>
      ofMachine.find((finding) => finding.step === id && finding.severity === severity);
    const [error, warning] = [about('error'), about('warning')];
    if (error) return { id, status: 'fail', detail: error.title };
    const own = outcomes[id](scope, findings);
    if (own.status === 'fail' && (hasNoGpu || ranOut))
      return { id, ...skipped(hasNoGpu ? 'not needed without a GPU' : own.detail) };
    if (warning && (id === 'runtime' || id === 'hardware')) return { id, status: 'warn', detail: warning.title };
    return warning && own.status === 'pass' ? { id, status: 'warn', detail: own.detail } : { id, ...own };
  });
}
