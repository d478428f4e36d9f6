import { launchFailures } from '../../../machine';
import {
  currentSeconds,
  describeXids,
  firmwareXids,
  type GpuXid,
  hasRecovered,
  isHarmless,
  lookUp,
  machineXids,
  offBusXids,
  recentFatalXids,
  recentSeconds,
  xidsAwaitingReset,
} from '../../facts/kernel-log';
import { onHost } from '../../host-fixes';
import { rule } from '../../rule';

const causes = [
  { id: 'gpu-off-the-bus' as const, codes: offBusXids },
  { id: 'gsp-hang-or-boot-failure' as const, codes: firmwareXids },
  { id: 'ecc-or-row-remap' as const, codes: [48, 63, 64, 92, 94, 95, 140] },
];

/** Events on several GPUs need not share a cause, so they stay a finding of their own. */
function findingsBehind(events: GpuXid[]) {
  if (new Set(events.map(({ pciBusId }) => pciBusId)).size > 1) return [];
  return causes.filter(({ codes }) => events.some(({ code }) => codes.includes(code))).map(({ id }) => id);
}

export const xidErrors = rule({
  id: 'xid-errors',
  severity: 'warning',
  step: 'hardware',
  topic: 'hardware',
  dependsOn: ['launch', 'gpu-fault-stops-cuda', ...causes.map(({ id }) => id)],
  about: {
    meaning:
      "The kernel log has Xid events that point to the GPU or its driver. They are a warning for a day, or a note if NVIDIA's catalogue says to ignore them. For an hour they are an error if it asks for a reset or a reboot, or if no kernel runs on that GPU.",
    causes: ['They depend on the code, which the finding gives.'],
    actions: ['Look the code up with "cuda-inspect explain xid CODE".'],
  },
  detect(machine, explained) {
    const events = machineXids(machine);
    const current = events.filter((event) => event.ageSeconds < currentSeconds && !isHarmless(event));
    const failures = launchFailures(machine).filter(({ failure }) => failure.unavailable === 'failed');
    const fatal = current
      .filter((event) => !hasRecovered(machine, event))
      .filter(
        ({ gpu, ageSeconds }) =>
          gpu &&
          ageSeconds < recentSeconds &&
          failures.some((each) => each.gpu === gpu) &&
          !explained.has('launch', gpu),
      );
    const unrecovered = xidsAwaitingReset(machine);
    const isAmong = (list: GpuXid[], { code, pciBusId }: GpuXid) =>
      list.some((each) => each.code === code && each.pciBusId === pciBusId);
    const grave = current.filter((event) => fatal.includes(event) || isAmong(unrecovered, event));
    const shown = [grave, current, events].find(({ length }) => length > 0) ?? [];
    const [newest] = shown;
    if (!newest) return undefined;
    const { evidence, deviceUuids } = describeXids(shown);
    const stopped = failures.filter(({ gpu }) => fatal.some((event) => event.gpu === gpu));
    return {
      title: `The kernel logged ${current.length > 0 ? 'a GPU error' : 'an old or minor GPU event'}: Xid ${newest.code}`,
      severity: grave.length > 0 ? 'error' : current.length > 0 ? 'warning' : 'info',
      deviceUuids,
      evidence: [...evidence, ...new Set(stopped.map(({ failure }) => failure.detail))],
      fix: [
        ...(unrecovered.length > 0 ? [onHost(machine, 'Keep work off the GPU until it is reset, or reboot')] : []),
        lookUp(newest),
      ],
      explains: fatal.length > 0 ? ['launch'] : [],
      follows: [
        ...findingsBehind(shown),
        ...(recentFatalXids(machine).length > 0 ? ['gpu-fault-stops-cuda' as const] : []),
      ],
    };
  },
});
