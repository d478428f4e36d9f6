import { DriverStatus } from '../../../cuda/tables/status';
import { cudaFailure, hasSignOfGpu, isWindows, type Machine } from '../../../machine';
import { isCutShort, wasCutShort } from '../../../snapshot/fault';
import { isKnown, isUnavailable } from '../../../snapshot/reading';
import type { ProbeFault, Snapshot } from '../../../snapshot/schema';
import { describeFaults, driverHangs, wasInItsWork } from '../../faults';
import { type Detection, rule } from '../../rule';

const title = 'The inspection did not finish';
const tryAgain = 'Run this again, with a longer --timeout if the machine is busy';

/** A stage of a workload has a deadline of its own, and leaves its outcome in place of a fault. */
function stagesCutShort(outcomes: unknown[]): Detection | undefined {
  const [first] = outcomes.filter(isUnavailable).filter(wasCutShort);
  return first && { title, topic: 'launch', step: 'result', evidence: [first.detail], fix: [{ text: tryAgain }] };
}

/** Only what was left unread could tell these answers from those of a sound machine that has no GPU. */
function mayHaveNoGpu(machine: Machine): boolean {
  const failure = cudaFailure(machine);
  const foundNone =
    !failure ||
    failure.unavailable === 'library-missing' ||
    failure.status === DriverStatus.NoDevice ||
    failure.status === DriverStatus.StubLibrary;
  return foundNone && !hasSignOfGpu(machine);
}

/** The workloads lie above the rules, so the engine tells this one how to read their stages. */
export const inspectionIncomplete = (stageOutcomes: (snapshot: Snapshot) => unknown[]) =>
  rule({
    id: 'inspection-incomplete',
    severity: 'error',
    step: 'cuda-init',
    about: {
      meaning: 'cuda-inspect could not finish looking, for a reason that says nothing about CUDA.',
      causes: [
        'The deadline was too short.',
        'cuda-inspect was stopped or frozen, or the machine was too busy to run it.',
        'A folder on a search path is on a file system that does not answer.',
        "koffi's package for this platform was not installed.",
      ],
      actions: ['Give a longer --timeout.', 'Install cuda-inspect again, with optional dependencies.'],
    },
    detect(machine) {
      const { faults, driver, nvml } = machine.snapshot;
      const notStarted = [driver, nvml].find((section) => !isKnown(section) && section.unavailable === 'failed');
      if (notStarted && !isKnown(notStarted)) {
        return {
          title: 'cuda-inspect cannot call native libraries here',
          evidence: [notStarted.detail],
          fix: [{ text: 'Install cuda-inspect again on this machine, without --omit=optional' }],
          explains: ['cuda', 'nvml'],
        };
      }
      // Probes wait for the driver's answers, and for each other's, so a hang in the driver makes any of them late.
      const followsHang = (fault: ProbeFault) => driverHangs(machine).length > 0 && isCutShort(fault);
      const stopped = faults.filter((fault) => !wasInItsWork(fault) && !followsHang(fault));
      if (stopped.length === 0) return stagesCutShort(stageOutcomes(machine.snapshot));
      const namesFile = stopped.some(({ activity }) => activity?.kind === 'read');
      // A limit on processes ends some probes and stalls others, so its advice comes first.
      const advice = [
        stopped.some(({ kind }) => kind === 'crashed') &&
          `Check the limits on processes and memory, and ${isWindows(machine) ? 'the virus scanner' : 'LD_PRELOAD'}`,
        stopped.some(({ kind }) => kind === 'timed-out') &&
          `${tryAgain}${namesFile ? '; if the same file is named again, check its file system' : ''}`,
      ];
      const described = describeFaults(machine, stopped);
      return {
        title,
        ...described,
        explains: [...described.explains, ...(mayHaveNoGpu(machine) ? (['cuda', 'nvml'] as const) : [])],
        fix: advice.flatMap((text) => (text ? { text } : [])),
      };
    },
  });
