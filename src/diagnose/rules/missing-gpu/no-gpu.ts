import { DriverStatus, NvmlStatus } from '../../../cuda/tables/status';
import {
  cudaFailure,
  hasSignOfGpu,
  hostFact,
  type Machine,
  nvmlFailure,
  realCopy,
  selectedCopy,
} from '../../../machine';
import { isKnown, reasonOf, statusOf, wasCollected } from '../../../snapshot/reading';
import { cudaFindsNone } from '../../facts/answers';
import { schedulerOf } from '../../facts/host';
import { isFromWindows, isSwitchedOff, windowsLibcuda } from '../../facts/installed-driver';
import { requestGpuFromScheduler } from '../../fixes';
import { type Remedy, rule } from '../../rule';

/** A library that hangs, crashes or gives some other error has not said that there is no GPU. */
function librariesFoundNone(machine: Machine): boolean {
  const { faults } = machine.snapshot;
  const cuda = cudaFailure(machine);
  const isAbsent = reasonOf(cuda) === 'library-missing' && !selectedCopy(machine, 'libcuda');
  // With a driver installed that was never reached, nobody has been asked.
  const hasNoDriver = (isAbsent || statusOf(cuda) === DriverStatus.StubLibrary) && !realCopy(machine, 'libcuda');
  const cudaHasNone = hasNoDriver || cudaFindsNone(machine);
  const isOptionUnusable = machine.copies.some(({ kind, foundVia }) => kind === 'broken' && foundVia[0] === 'option');
  // On WSL a Linux driver finds no GPU where the Windows one that it hides would.
  const hidesWslDriver =
    machine.copies.some(
      ({ name, kind, path, selectedBy }) =>
        name === 'libcuda' && kind === 'driver' && isFromWindows(path) && selectedBy.length === 0,
    ) && !isFromWindows(selectedCopy(machine, 'libcuda')?.path);
  const nvmlStatus = statusOf(nvmlFailure(machine));
  return (
    faults.length === 0 &&
    !isOptionUnusable &&
    !hidesWslDriver &&
    cudaHasNone &&
    (nvmlStatus === undefined || nvmlStatus === NvmlStatus.DriverNotLoaded)
  );
}

/** From inside WSL, a Windows without NVIDIA's driver looks the same as one without the GPU. */
function waysIntoWsl(machine: Machine): Remedy[] {
  if (!hostFact(machine, 'wsl')) return [];
  // WSL 1 has no Linux of its own, and reports this made-up release.
  if (/^4\.4\.0-\d+-Microsoft/.test(machine.snapshot.system.kernelRelease))
    return [
      { text: 'This is WSL 1, which has no GPU. On Windows, move to WSL 2 with "wsl --set-version DISTRIBUTION 2"' },
    ];
  const action = hostFact(machine, 'container')
    ? 'start the container with --gpus all'
    : 'install its driver there, then run "wsl --shutdown". Install none inside WSL';
  return [{ text: `If Windows has an NVIDIA GPU, ${action}` }];
}

/** A cluster's nodes often share one image, so those without a GPU have the driver too. */
function waysToGpuNode(machine: Machine): Remedy[] {
  if (schedulerOf(machine)) return requestGpuFromScheduler(machine);
  if (!realCopy(machine, 'libcuda') || hostFact(machine, 'container') || hostFact(machine, 'wsl')) return [];
  return [{ text: 'If this is the login node of a cluster, run this in a job that has a GPU (Slurm: srun --gpus=1)' }];
}

export const noGpu = rule({
  id: 'no-gpu',
  severity: 'info',
  step: 'gpu',
  about: {
    meaning: 'Neither the driver libraries nor the PCI bus show an NVIDIA GPU.',
    causes: ['The machine has none.', 'A job, a virtual machine or a sandbox was started without one.'],
    actions: ['Nothing needs installing. To see the output for a real GPU, add --demo.'],
  },
  detect(machine) {
    const { system, host, driver } = machine.snapshot;
    const fix = [{ text: 'See the output for a real GPU', command: 'cuda-inspect devices --demo' }];
    const explains = ['cuda' as const, 'nvml' as const];
    if (system.platform === 'darwin') return { title: 'CUDA does not exist on macOS', evidence: [], fix, explains };
    if (!isKnown(host) || !wasCollected(driver) || hasSignOfGpu(machine) || !librariesFoundNone(machine))
      return undefined;

    if (isSwitchedOff(machine) || windowsLibcuda(machine)) return undefined;

    const onBus = hostFact(machine, 'pciGpus') ?? hostFact(machine, 'windowsAdapters');
    const canSeeBus = onBus !== undefined && !hostFact(machine, 'wsl');
    const bus = canSeeBus ? 'The PCI bus has no NVIDIA GPU' : 'The PCI bus cannot be seen from here';
    return {
      title: canSeeBus ? 'No NVIDIA GPU here' : 'No NVIDIA GPU or working driver found here',
      evidence: [bus, cudaFailure(machine)?.detail ?? 'CUDA counts no GPU'],
      fix: [...waysToGpuNode(machine), ...waysIntoWsl(machine), ...fix],
      explains,
    };
  },
});
