import { DriverStatus } from '../../../cuda/tables/status';
import { cudaGpuCount, cudaStatusOf, type Machine } from '../../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../../machine/gpu';
import { firstBranchWithManyInstances, isInMigMode } from '../../../machine/hidden';
import { isKnown, known } from '../../../snapshot/reading';
import { majorOf } from '../../../snapshot/version';
import { driverVersionOf } from '../../driver-versions';
import { cudaFindsNone, libraryAnswers } from '../../facts/answers';
import { nvmlFact } from '../../facts/health';
import { isTenant } from '../../facts/host';
import { onHost } from '../../host-fixes';
import { type Detection, type Remedy, rule } from '../../rule';
import { shellWord } from '../../shell';

const hasNoInstance = (gpu: Gpu) =>
  isInMigMode(gpu) && nvmlFact(gpu, 'migInstances')?.length === 0 && gpu.instances.length === 0;

function fixFor(machine: Machine, empty: Gpu[]): Remedy[] {
  // The GPU may well have instances, all given to others.
  if (isTenant(machine))
    return [{ text: 'Request a MIG instance for this container or job, in place of the whole GPU' }];
  const uuids = uuidsOf(empty);
  const select = uuids.length > 0 ? `sudo nvidia-smi -i ${shellWord(uuids.join(','))}` : undefined;
  return [
    onHost(machine, 'Turn MIG off, to use the whole GPU', select && `${select} -mig 0`),
    onHost(
      machine,
      'Or pick a profile, and create an instance with "nvidia-smi mig -cgi PROFILE -C"',
      'nvidia-smi mig -lgip',
    ),
  ];
}

function oneInstanceOnly(machine: Machine): Detection | undefined {
  const version = known(driverVersionOf(machine));
  const devices = machine.gpus.flatMap((gpu): Pick<Gpu, 'cuda'>[] => (isInMigMode(gpu) ? gpu.instances : [gpu]));
  const seesInstance = machine.gpus.some((gpu) => gpu.instances.some(({ cuda }) => isKnown(cuda)));
  const isOld = version !== undefined && majorOf(version) < firstBranchWithManyInstances;
  if (!isOld || !seesInstance || cudaGpuCount(machine) !== 1 || devices.length < 2) return undefined;
  if (machine.env.CUDA_VISIBLE_DEVICES !== undefined) return undefined;
  return {
    title: 'CUDA sees one MIG instance and nothing else',
    severity: 'info',
    evidence: [`NVML lists ${devices.length} devices. Driver ${version} shows a process one; 570 lifts the limit`],
    fix: [{ text: 'Choose one by its UUID in CUDA_VISIBLE_DEVICES', command: 'cuda-inspect devices' }],
  };
}

export const migHidesGpus = rule({
  id: 'mig-hides-gpus',
  severity: 'error',
  step: 'cuda-init',
  dependsOn: ['cuda'],
  about: {
    meaning: 'A GPU in MIG mode is usable only through its instances, and CUDA has none, or fewer than expected.',
    causes: [
      'MIG is on and no instance exists: a reboot removes them.',
      'A GPU instance has no compute instance, or a container was given none.',
      'Before driver 570, a process sees one instance and no other GPU.',
    ],
    actions: ['Turn MIG off, or create an instance and choose it by UUID.'],
  },
  detect(machine, explained) {
    if (explained.has('cuda')) return undefined;
    const empty = machine.gpus.filter(hasNoInstance);
    if (empty.length === 0) return oneInstanceOnly(machine);
    const status = cudaStatusOf(machine);
    const leavesNone = empty.length === machine.gpus.length;
    const stopsCuda = status === DriverStatus.NotInitialized || cudaFindsNone(machine);
    if (!stopsCuda && !cudaGpuCount(machine)) return undefined;
    return {
      title:
        stopsCuda && !leavesNone
          ? 'MIG without an instance likely stops CUDA'
          : 'MIG is on, and there is no instance to use',
      deviceUuids: stopsCuda && !leavesNone ? [] : uuidsOf(empty),
      evidence: [
        ...empty.map((gpu) => `${labelOf(gpu)} is in MIG mode and lists no instance`),
        ...libraryAnswers(machine),
      ],
      fix: fixFor(machine, empty),
      ...(stopsCuda ? { explains: ['cuda'] } : { severity: 'warning' }),
    };
  },
});
