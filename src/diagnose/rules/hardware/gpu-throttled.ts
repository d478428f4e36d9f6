import { type Gpu, labelOf, uuidsOf } from '../../../machine/gpu';
import { nvmlFact } from '../../facts/health';
import { onHost } from '../../host-fixes';
import { rule } from '../../rule';

/** Idling, the power cap and chosen clocks are how a healthy GPU runs. */
const faults = new Map([
  ['software-thermal', 'heat'],
  ['hardware-thermal', 'heat'],
  ['power-brake', "the power supply's brake signal"],
  ['hardware-slowdown', 'a hardware slowdown'],
]);

export function slowdownCauses(gpu: Gpu): string[] {
  const reasons = nvmlFact(gpu, 'throttleReasons') ?? [];
  // The driver's own thermal limit costs an idle GPU nothing, and laptops show it when cold.
  const causes = reasons.filter((reason) => reason !== 'software-thermal' || !reasons.includes('idle'));
  return [...new Set(causes.flatMap((reason) => faults.get(reason) ?? []))];
}

function describe(gpu: Gpu): string {
  const [celsius, clock, maxClock] = (['temperatureCelsius', 'smClockMegahertz', 'maxSmClockMegahertz'] as const).map(
    (key) => nvmlFact(gpu, key),
  );
  const figures = [
    ...(celsius === undefined ? [] : [`${celsius} °C`]),
    ...(clock === undefined || maxClock === undefined ? [] : [`${clock} of ${maxClock} MHz`]),
  ];
  return `${labelOf(gpu)}: ${[slowdownCauses(gpu).join(' and '), ...figures].join(', ')}`;
}

export const gpuThrottled = rule({
  id: 'gpu-throttled',
  severity: 'warning',
  step: 'hardware',
  topic: 'hardware',
  about: {
    meaning: "A GPU's clocks are cut to protect it. Idling and the power cap are normal, and are not reported.",
    causes: ['It is too hot: dust, a failed fan or poor airflow.', 'The power supply is overloaded or failing.'],
    actions: ['Check the cooling and the power supply. On a rented machine, tell the provider.'],
  },
  detect(machine) {
    const slowed = machine.gpus.filter((gpu) => slowdownCauses(gpu).length > 0);
    if (slowed.length === 0) return undefined;
    const isHot = slowed.every((gpu) => slowdownCauses(gpu).includes('heat'));
    return {
      title: `A GPU is slowed down ${isHot ? 'by heat' : 'to protect it'}`,
      deviceUuids: uuidsOf(slowed),
      evidence: slowed.map(describe),
      fix: [
        onHost(
          machine,
          isHot
            ? 'Check the fans, the airflow and the dust filters'
            : 'Check the power supply, its cables and the cooling',
        ),
      ],
    };
  },
});
