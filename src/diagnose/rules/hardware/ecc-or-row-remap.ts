import { DriverStatus } from '../../../cuda/tables/status';
import { cudaStatusOf, launchFailures, type Machine } from '../../../machine';
import { type Gpu, labelOf, uuidsOf } from '../../../machine/gpu';
import { describeLaunchFailure, plural } from '../../evidence';
import { libraryAnswers } from '../../facts/answers';
import { cannotBeRepaired, nvmlFact } from '../../facts/health';
import { onHost } from '../../host-fixes';
import { type Failing, type Remedy, rule } from '../../rule';

/** Lifetime counts, corrected errors and rows already remapped are history, and no fault. */
function symptomsOf(gpu: Gpu): string[] {
  const errors = nvmlFact(gpu, 'volatileUncorrectedErrors');
  return [
    ...(cannotBeRepaired(gpu) ? ['a bad row could not be remapped'] : []),
    ...(nvmlFact(gpu, 'remappedRows')?.pending ? ['a row remap waits for a reset'] : []),
    ...(nvmlFact(gpu, 'pageRetirementPending') ? ['a page retirement waits for a reset'] : []),
    ...(errors ? [`${plural(errors, 'uncorrected error')} since the driver loaded`] : []),
  ];
}

function fixFor(machine: Machine, gpus: Gpu[]): Remedy {
  return gpus.some(cannotBeRepaired)
    ? onHost(machine, 'Keep work off this GPU, and have the vendor or provider replace it')
    : onHost(machine, 'Stop all work on the GPU and reset it, or reboot. If errors return, have it replaced');
}

export const eccOrRowRemap = rule({
  id: 'ecc-or-row-remap',
  severity: 'warning',
  step: 'hardware',
  topic: 'hardware',
  dependsOn: ['cuda', 'gpu-fault-stops-cuda'],
  about: {
    meaning:
      "The GPU's memory has had errors that ECC could not correct, or has a repair outstanding. It is an error if a repair failed, or if CUDA fails with an ECC error.",
    causes: ['A memory cell has failed. One repair now and then is normal, and finished repairs are not reported.'],
    actions: [
      'Reset the GPU or reboot, so that the bad row is taken out of use.',
      'Replace the GPU if a remap fails, or if new rows go bad after each reset.',
    ],
  },
  detect(machine, explained) {
    const stopped = launchFailures(machine).filter(({ failure }) => failure.status === DriverStatus.EccUncorrectable);
    const stopsCuda = cudaStatusOf(machine) === DriverStatus.EccUncorrectable && !explained.has('cuda');
    const gpus = machine.gpus.filter((gpu) => symptomsOf(gpu).length > 0 || stopped.some((each) => each.gpu === gpu));
    const explains: Failing[] = [
      ...(stopsCuda ? ['cuda' as const] : []),
      ...(stopped.length > 0 ? ['launch' as const] : []),
    ];
    if (gpus.length === 0 && explains.length === 0) return undefined;
    const isFailing = explains.length > 0 || gpus.some(cannotBeRepaired);
    return {
      title: isFailing ? "A GPU's memory is failing" : "A GPU's memory has had errors, and needs a reset",
      severity: isFailing ? 'error' : 'warning',
      deviceUuids: stopsCuda ? [] : uuidsOf(gpus),
      evidence: [
        ...(stopsCuda ? libraryAnswers(machine) : []),
        ...stopped.map(describeLaunchFailure),
        ...gpus.flatMap((gpu) => symptomsOf(gpu).map((symptom) => `${labelOf(gpu)}: ${symptom}`)),
      ],
      fix: [fixFor(machine, gpus)],
      explains,
      follows: gpus.some(cannotBeRepaired) ? ['gpu-fault-stops-cuda'] : [],
    };
  },
});
