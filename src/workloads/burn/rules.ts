import { firstLines, lookUp } from '../../diagnose/facts/kernel-log';
import { explainStatus } from '../../diagnose/fixes';
import { onHost, searchDriverLog } from '../../diagnose/host-fixes';
import { type Remedy, type Rule, rule } from '../../diagnose/rule';
import type { Machine } from '../../machine';
import { gpuUuidsOf } from '../../machine/cuda-devices';
import { labelOf } from '../../machine/gpu';
import { known, reasonOf, statusOf } from '../../snapshot/reading';
import { burntDevices, type CauseId } from './measurements';
import { newErrorsText, xidsAgainst } from './new-errors';
import { type BurnResult, burnResults } from './results';

const kind = { severity: 'error', step: 'hardware', topic: 'launch' } as const;
const replaceIt = (machine: Machine) => onHost(machine, 'Keep work off this GPU, and have it tested or replaced');

/** A rule that holds where some load has the cause of its id. */
function ofCause<Id extends CauseId>(
  id: Id,
  title: string,
  about: Rule['about'],
  fix: (machine: Machine, first: BurnResult) => Remedy[],
) {
  return rule({
    ...{ id, ...kind, about },
    detect(machine) {
      const hits = burnResults(machine.gpus, machine.snapshot, machine.gpus).flatMap((result) =>
        result.causes.filter((cause) => cause.id === id).map(({ text }) => ({ result, text })),
      );
      const [first] = hits;
      if (!first) return undefined;
      return {
        title,
        deviceUuids: gpuUuidsOf(hits.map(({ result }) => result.device)),
        evidence: firstLines(hits.map(({ result, text }) => `${labelOf(result.device.gpu)}, ${result.id}: ${text}`)),
        fix: fix(machine, first.result),
      };
    },
  });
}

/** nvidia-smi takes a GPU's UUID, which the driver gave us, in place of its number. */
const smi = ({ device }: BurnResult, words: string) => {
  const uuid = known(device.gpu.uuid);
  return uuid && /^[\w-]+$/.test(uuid) ? `nvidia-smi -i ${uuid} ${words}` : undefined;
};

const asAdministrator = (machine: Machine, text: string, command: string | undefined) =>
  onHost(machine, text, command && `sudo ${command}`, command);

export const burnWrongResult = ofCause(
  'burn-wrong-result',
  'A GPU gives wrong results under load',
  {
    meaning:
      "Under `burn`, a GPU's result differed from the one that the host computed, and no call reported an error.",
    causes: ['A multiprocessor or the memory is faulty.', 'The GPU is overclocked or undervolted.'],
    actions: ['Trust no result from this GPU. Undo any overclock, and if that does not help, replace it.'],
  },
  (machine) => [{ text: 'Undo any overclock or undervolt, and run this again' }, replaceIt(machine)],
);

export const burnLoadFailed = ofCause(
  'burn-load-failed',
  'A GPU that runs a small kernel fails under load',
  {
    meaning: 'A kernel of `burn` failed, hung or crashed the driver, or it was said to have run and had not.',
    causes: [
      'The GPU or its power supply cannot bear the load.',
      'A layer that forwards CUDA calls lacks one of them, or drops work.',
    ],
    actions: ['Look for Xid lines in the kernel log.'],
  },
  (machine, { outcome }) => {
    const status = statusOf(outcome);
    const isSlow = reasonOf(outcome) === 'timed-out';
    return [
      ...(isSlow ? [{ text: 'Run this again with a longer --timeout, in case it is only slow' }] : []),
      ...(status === undefined ? [] : [explainStatus(status)]),
      searchDriverLog(machine, 'NVRM'),
    ];
  },
);

export const burnNewErrors = rule({
  ...{ id: 'burn-new-errors' as const, ...kind },
  about: {
    meaning: 'While `burn` ran, a GPU counted ECC errors or the driver raised an Xid for it.',
    causes: ['Its memory is failing, or it cannot bear the load.'],
    actions: ['Look an Xid up with "cuda-inspect explain xid CODE". If errors come in every run, replace the GPU.'],
  },
  detect(machine) {
    const devices = burntDevices(machine.gpus, machine.snapshot).filter(newErrorsText);
    if (devices.length === 0) return undefined;
    const [code] = devices.flatMap(xidsAgainst);
    return {
      title: 'A GPU had errors under load',
      deviceUuids: gpuUuidsOf(devices),
      evidence: firstLines(devices.map((device) => `${labelOf(device.gpu)}: ${newErrorsText(device)}`)),
      fix: [...(code === undefined ? [] : [lookUp({ code })]), replaceIt(machine)],
    };
  },
});

export const burnTooHot = ofCause(
  'burn-too-hot',
  'A GPU is slowed by heat under load',
  {
    meaning: "Under `burn`, a GPU's clock was cut because it or its memory was too hot.",
    causes: ['Dust, a failed fan or pump, poor airflow or a badly seated cooler. Most laptops do this by design.'],
    actions: ['Check the cooling. On a rented machine, tell the provider.'],
  },
  (machine) => [onHost(machine, 'Check the fans, the airflow and the dust filters')],
);

export const burnPowerBrake = ofCause(
  'burn-power-brake',
  'A GPU is slowed to protect its power supply',
  {
    meaning: "Under `burn`, the hardware cut a GPU's clock to half or less, and not for heat.",
    causes: ['A power supply has failed or is too weak, or a power cable is loose.'],
    actions: ['Check the power supplies and their cables. On a rented machine, tell the provider.'],
  },
  (machine) => [onHost(machine, 'Check the power supplies and their cables')],
);

export const burnPowerLimitLowered = ofCause(
  'burn-power-limit-lowered',
  'A lowered power limit slows a GPU',
  {
    meaning: "Under `burn`, a GPU reached a power limit that is below its model's default.",
    causes: ['Someone set it with nvidia-smi, or the server or a laptop on battery lowers it.'],
    actions: ['Raise the limit. If it is meant, give --ignore burn-power-limit-lowered.'],
  },
  (machine, first) => {
    const watts = Math.round(known(known(known(first.outcome)?.sensors)?.defaultLimitWatts) ?? 0);
    return [asAdministrator(machine, 'Restore the limit, if the machine can supply it', smi(first, `-pl ${watts}`))];
  },
);

export const burnClockLow = ofCause(
  'burn-clock-low',
  "A GPU's clock stays low under load",
  {
    meaning:
      'Under `burn`, a GPU or its memory ran far below its full clock, and neither heat nor its power cap accounts for that.',
    causes: [
      'Its clocks were locked or set low with nvidia-smi.',
      'It is stuck in a state that saves power, or the server holds it down and calls that a power cap.',
    ],
    actions: ['Unlock its clocks. If that does not help, reset it or reboot.'],
  },
  (machine, first) => [
    asAdministrator(machine, 'Unlock its clocks', smi(first, '--reset-gpu-clocks')),
    asAdministrator(machine, 'Or restore its application clocks', smi(first, '--reset-applications-clocks')),
  ],
);

export const burnSlowForItsClock = ofCause(
  'burn-slow-for-its-clock',
  'A GPU does too little work for its clock',
  {
    meaning: 'Under `burn`, a multiprocessor did far fewer operations in each clock than its model does.',
    causes: [
      'Work that cannot be seen from here shares the GPU, as that of another container does.',
      'The GPU is not the model that it claims to be, or is faulty.',
    ],
    actions: ['Make sure that nothing else uses the GPU, and run it again.'],
  },
  (machine) => [onHost(machine, 'Check that nothing else uses this GPU', 'nvidia-smi')],
);

export const burnSlowerThanNeighbours = ofCause(
  'burn-slower-than-neighbours',
  'A GPU is slower than its neighbours',
  {
    meaning:
      'Under `burn`, a GPU was over 15% slower than the median of the others of its model. A job waits for its slowest GPU.',
    causes: ['It runs hotter or needs more power than the others, so its power cap leaves it a lower clock.'],
    actions: ['Compare its temperature with theirs. If it lags in another slot too, replace it.'],
  },
  (machine) => [onHost(machine, "Compare its cooling with the others', or try it in another slot")],
);
