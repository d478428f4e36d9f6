import { cudaFailure, type Machine } from '../machine';
import { lowestCapabilities } from '../machine/architecture';
import { restrictionOf } from '../machine/hidden';
import { field, firstKnown, known, mapReading, type Reading, unavailable } from '../snapshot/reading';
import { compareVersions, majorOf, releaseOf } from '../snapshot/version';
import { driverCudaOf, usesWindowsDriver } from './driver-versions';
import { nvmlReachesDriver } from './facts/answers';

type Drivers = { linux: string; windows: string };

/** Below these drivers no runtime of the major release starts. From NVIDIA's compatibility guide, December 2026. */
const floors: Record<number, Drivers> = {
  11: { linux: '450.80.02', windows: '452.39' },
  12: { linux: '525.60.13', windows: '528.33' },
  13: { linux: '580', windows: '580' },
};

/** The driver branch that each release shipped with: needed for its PTX and its newest calls. December 2026. */
const pairedBranches: Record<string, number> = {
  '11.0': 450,
  '11.1': 455,
  '11.2': 460,
  '11.3': 465,
  '11.4': 470,
  '11.5': 495,
  '11.6': 510,
  '11.7': 515,
  '11.8': 520,
  '12.0': 525,
  '12.1': 530,
  '12.2': 535,
  '12.3': 545,
  '12.4': 550,
  '12.5': 555,
  '12.6': 560,
  '12.8': 570,
  '12.9': 575,
  '13.0': 580,
  '13.1': 590,
  '13.2': 595,
  '13.3': 610,
};

/** Minor-version compatibility began with this major release. */
const firstCompatibleMajor = 11;

export type Verdict = 'works' | 'minor-version-compatibility' | 'needs-driver' | 'gpu-too-old';

interface Fit {
  verdict: Verdict;
  /** The driver that makes it start, or under minor-version compatibility the one that lifts the limits. */
  neededDriver: string | null;
}

export interface Target {
  /** Undefined where there is no driver. */
  driverCuda: string | undefined;
  usesWindowsDriver: boolean;
  capabilities: string[];
}

/** The driver's own CUDA level decides. The tables only name the driver to get. */
export function fitOf(version: string, { driverCuda, usesWindowsDriver, capabilities }: Target): Fit {
  const release = releaseOf(version);
  const major = majorOf(release);
  const lowest = lowestCapabilities[major];
  // Checked first, since a newer driver cannot help here and may drop the GPU altogether.
  if (
    lowest &&
    capabilities.length > 0 &&
    capabilities.every((capability) => compareVersions(capability, lowest) < 0)
  ) {
    return { verdict: 'gpu-too-old', neededDriver: null };
  }
  if (driverCuda && compareVersions(release, driverCuda) <= 0) return { verdict: 'works', neededDriver: null };
  if (driverCuda && major === majorOf(driverCuda) && major >= firstCompatibleMajor) {
    return { verdict: 'minor-version-compatibility', neededDriver: pairedBranches[release]?.toString() ?? null };
  }
  return {
    verdict: 'needs-driver',
    neededDriver: floors[major]?.[usesWindowsDriver ? 'windows' : 'linux'] ?? null,
  };
}

/** For a Linux driver that cannot be asked for its CUDA level. Those of WSL and Tegra have small numbers of their own. */
export function isBelowFloor(driverVersion: string, cuda: string): boolean {
  const floor = floors[majorOf(cuda)]?.linux;
  return floor !== undefined && majorOf(driverVersion) >= 300 && compareVersions(driverVersion, floor) < 0;
}

export interface Judgement {
  verdict: Reading<Fit['verdict'] | 'broken'>;
  neededDriver: string | null;
  /** What is wrong with a `broken` runtime. */
  problem: string | null;
}

/** The CUDA level to judge against: undefined with no driver at all, and a reason where the level would mislead. */
function usableDriverCuda(machine: Machine): Reading<string | undefined> {
  const failure = cudaFailure(machine);
  const hasNoDriver =
    failure?.unavailable === 'library-missing' &&
    !machine.copies.some(({ kind, name }) => name === 'libcuda' && kind === 'driver');
  // Where NVML answers the driver is there, and a newer one is not what the runtime lacks.
  if (hasNoDriver && nvmlReachesDriver(machine)) return unavailable('library-missing', 'libcuda is missing');
  if (hasNoDriver) return undefined;
  // "Works" would be false while CUDA does not start, and "needs driver N" harmful if an old copy is merely in the way.
  const isOnlyHidden = restrictionOf(machine.snapshot, machine.gpus) !== undefined;
  if (failure && !isOnlyHidden) return unavailable(failure.unavailable, failure.detail);
  return driverCudaOf(machine);
}

export function judgeVersion(machine: Machine, version: Reading<string>): Judgement {
  const capabilities = machine.gpus.flatMap(
    ({ cuda, nvml }) => known(firstKnown(field(cuda, 'computeCapability'), field(nvml, 'computeCapability'))) ?? [],
  );
  const fit = mapReading(usableDriverCuda(machine), (driverCuda) =>
    mapReading(version, (release) =>
      fitOf(release, { driverCuda, capabilities, usesWindowsDriver: usesWindowsDriver(machine) }),
    ),
  );
  return { verdict: field(fit, 'verdict'), neededDriver: known(fit)?.neededDriver ?? null, problem: null };
}
