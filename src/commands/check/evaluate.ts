import { type CommonOptions, isReplay } from '../../cli/options';
import type { Size } from '../../cli/values';
import { driverCudaOf, driverVersionOf } from '../../diagnose/driver-versions';
import { checkedKernels, isBusyFinding, type Scope } from '../../inspection/launch-checks';
import { launchFailures } from '../../machine';
import { type UsableDevice, usableDevices } from '../../machine/cuda-devices';
import type { Gpu } from '../../machine/gpu';
import { wasCutShort } from '../../snapshot/fault';
import type { Finding } from '../../snapshot/finding';
import { field, firstKnown, isKnown, notCollected, type Reading, wasCollected } from '../../snapshot/reading';
import { compareVersions } from '../../snapshot/version';
import type { Requirement, Settings } from './settings';
import { burnRequirement, featureRequirement, ncclRequirement, peersRequirement } from './workloads';

interface Facts extends Scope {
  findings: Finding[];
  isProven: boolean;
  unseenCount: number;
}

/** Shows the values that fall short, or with none, all of them. */
function ofEach<T>(
  name: string,
  expected: string,
  values: Reading<T>[],
  holds: (value: T) => boolean,
  show: (value: T) => string,
): Requirement {
  const read = values.filter((value): value is T => isKnown(value));
  const short = read.filter((value) => !holds(value));
  const isAllRead = read.length === values.length && values.length > 0;
  const shown = [...new Set((short.length > 0 ? short : read).map(show))];
  const ofHowMany =
    short.length > 0 && short.length < values.length ? ` on ${short.length} of ${values.length} GPUs` : '';
  const actual =
    short.length > 0 || isAllRead ? shown.join(', ') + ofHowMany : values.length > 0 ? 'unknown' : 'no GPU';
  return {
    name,
    expected,
    actual,
    ok: isAllRead && short.length === 0,
    decided: isAllRead || short.length > 0 || values.length === 0,
  };
}

const atLeastVersion = (name: string, wanted: string, values: Reading<string>[]) =>
  ofEach(name, `at least ${wanted}`, values, (version) => compareVersions(version, wanted) >= 0, String);

function atLeastSize(name: string, { bytes, unit, unitBytes }: Size, values: Reading<number>[]): Requirement {
  // Rounded down, so that a figure which falls short never looks as if it did not.
  const show = (value: number) => `${Math.floor((value / unitBytes) * 100) / 100} ${unit}`;
  return ofEach(
    name,
    `at least ${Number((bytes / unitBytes).toFixed(2))} ${unit}`,
    values,
    (value) => value >= bytes,
    show,
  );
}

type Judged = Pick<UsableDevice, 'totalBytes' | 'freeBytes'> & { name: Reading<string>; capability: Reading<string> };

/** Under MIG a job gets an instance's memory, never the whole GPU's. */
function asNvmlSeesIt({ name, nvml, instances }: Gpu): Judged[] {
  const memories = instances.length > 0 ? instances.map((each) => field(each.nvml, 'memory')) : [field(nvml, 'memory')];
  return memories.map((memory) => ({
    name,
    capability: field(nvml, 'computeCapability'),
    totalBytes: field(memory, 'totalBytes'),
    freeBytes: field(memory, 'freeBytes'),
  }));
}

/** What the job will get. While CUDA sees nothing, NVML's view still lets each requirement be reported. */
function judgedDevices(usable: UsableDevice[], gpus: Gpu[]): Judged[] {
  if (usable.length === 0) return gpus.flatMap(asNvmlSeesIt);
  return usable.map((device) => ({
    ...device,
    name: firstKnown(device.cuda.name, device.gpu.name),
    capability: device.cuda.computeCapability,
  }));
}

/** False for a snapshot that lacks CUDA's view, and where our time ran out before CUDA could give it. */
const wasAsked = ({ machine: { snapshot } }: Facts) =>
  wasCollected(snapshot.driver) && !wasCutShort(field(snapshot.driver, 'devices'));

function kernelRequirement(facts: Facts): Requirement {
  const { passed, of } = checkedKernels(facts);
  const isBusy = facts.findings.some(isBusyFinding);
  const stops = launchFailures(facts.machine);
  const ranOut = !facts.isProven && stops.length > 0 && stops.every(({ failure }) => wasCutShort(failure));
  const wasNotTried = !wasAsked(facts) || ranOut || (of > 0 && !wasCollected(facts.machine.snapshot.ladder));
  const counted = of === 0 ? 'no GPU to run it on' : `right result on ${passed} of ${of}`;
  return {
    name: 'kernel',
    expected: 'runs on each GPU',
    actual: wasNotTried
      ? 'not tried'
      : `${counted}${isBusy ? ' (busy)' : ''}${passed === of && of > 0 && !facts.isProven ? '; CUDA cannot see the rest' : ''}`,
    ok: facts.isProven,
    decided: facts.isProven || !(isBusy || wasNotTried),
  };
}

function findingsRequirement({ findings }: Facts, strict: boolean): Requirement {
  const counting = findings.filter(
    ({ severity, ignored }) => !ignored && (severity === 'error' || (strict && severity === 'warning')),
  );
  return {
    name: 'findings',
    expected: strict ? 'no error or warning' : 'no error',
    actual: counting.map(({ id }) => id).join(', ') || 'none',
    ok: counting.length === 0,
    decided: true,
  };
}

/** Every requirement is judged, whatever became of the others. */
export function evaluate(settings: Settings & CommonOptions, facts: Facts): Requirement[] {
  const { machine, gpus } = facts;
  const { minCuda, minDriver, minCapability, minMemory, minFreeMemory, name } = settings;
  const usable = usableDevices(gpus, machine.snapshot);
  const leastBurnSeconds = isReplay(settings) && typeof settings.burn === 'number' ? settings.burn : 0;
  // Each GPU that --device names is one that the job expects to have.
  const wanted = Math.max(settings.gpus ?? 1, facts.unseenCount > 0 ? usable.length + facts.unseenCount : 0);
  const devices = judgedDevices(usable, gpus);
  const each = <K extends keyof Judged>(key: K) =>
    devices.length > 0 || wasAsked(facts) ? devices.map((device) => device[key]) : [notCollected];
  const requirements = [
    ofEach(
      'gpus',
      `at least ${wanted}`,
      [wasAsked(facts) ? usable.length : notCollected],
      (count) => count >= wanted,
      String,
    ),
    minCuda && atLeastVersion('min-cuda', minCuda, [driverCudaOf(machine)]),
    minDriver && atLeastVersion('min-driver', minDriver, [driverVersionOf(machine)]),
    minCapability && atLeastVersion('min-capability', minCapability, each('capability')),
    minMemory && atLeastSize('min-memory', minMemory, each('totalBytes')),
    minFreeMemory && atLeastSize('min-free-memory', minFreeMemory, each('freeBytes')),
    name &&
      ofEach<string>(
        'name',
        `contains ${name}`,
        each('name'),
        (text) => text.toLowerCase().includes(name.toLowerCase()),
        String,
      ),
    !facts.passive && kernelRequirement(facts),
    settings.peers && peersRequirement(machine.snapshot, usable),
    settings.nccl && ncclRequirement(machine.snapshot, usable),
    settings.burn && burnRequirement(machine, gpus, facts.findings, leastBurnSeconds),
    ...(settings.feature ?? []).map((id) => featureRequirement(machine.snapshot, usable, id)),
    findingsRequirement(facts, Boolean(settings.strict)),
  ].filter((requirement) => typeof requirement === 'object');

  const isExempt = settings.allowNoGpu && facts.findings.some(({ id }) => id === 'no-gpu');
  return isExempt
    ? requirements.map((requirement) => ({
        ...requirement,
        actual: 'no GPU, which is allowed',
        ok: true,
        decided: true,
        isWaived: true,
      }))
    : requirements;
}
