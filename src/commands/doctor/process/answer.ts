import type { Answer } from '../../../cli/answer';
import type { CommonOptions } from '../../../cli/options';
import { untriedLibcuda } from '../../../diagnose/facts/process';
import { stepIds } from '../../../diagnose/rule';
import { statusOf } from '../../../inspection/findings';
import { identityOf, judgeByReading, loadedTable, titleOf } from '../../../inspection/process';
import { doLoadedRuntimesFit } from '../../../inspection/steps';
import { machineOf } from '../../../machine';
import { type Block, note, paragraph, titledList, toned } from '../../../render/blocks';
import { pythonNote } from '../../../render/python-summary';
import { isKnown, known, type Unavailable } from '../../../snapshot/reading';
import type { RunningProcess } from '../../../snapshot/running-process';
import type { Snapshot } from '../../../snapshot/schema';
import { doctorAnswer, doctorColumns } from '../run';
import type { DoctorData, DoctorProcess } from '../schema';
import { differingVariables } from './variables';

const runItThere = note('For a verdict, run cuda-inspect in its container, service or job.');

function describe(running: RunningProcess, wasTried: boolean, notReproduced: string[]): DoctorProcess {
  const { variables, section } = running;
  return {
    ...identityOf(running),
    wasTried,
    notReproduced,
    differingVariables: isKnown(variables) ? differingVariables(variables) : variables,
    libraries: section.copies,
  };
}

function introduction(running: RunningProcess, described: DoctorProcess, snapshot: Snapshot, how: string): Block[] {
  const shown = (value: string | null) => (value === null ? 'unset' : value || 'empty');
  const differences = known(described.differingVariables)?.map(
    ({ name, value, ours }) => `${name} is ${shown(value)} (ours is ${shown(ours)})`,
  );
  return [
    paragraph(`${titleOf(running)}: ${how}.`),
    ...(differences?.length === 0 ? [note('The variables known to bear on CUDA are the same as ours.')] : []),
    ...titledList(paragraph('Variables that differ from ours:'), differences ?? []),
    loadedTable(running, snapshot),
    ...pythonNote(snapshot),
  ];
}

/** With nothing tried there is no yes, though what the process has loaded can be a no. */
export function answerByReading(running: RunningProcess, why: Unavailable, options: CommonOptions): Answer {
  const { snapshot, findings } = judgeByReading(running, options);
  const { pid } = running.section;
  const status = statusOf(findings, false);
  const steps = stepIds.map((id) => ({ id, status: 'skipped' as const, detail: 'not tried' }));
  const described = describe(running, false, []);
  const data: DoctorData = {
    ok: false,
    steps,
    python: snapshot.python,
    frameworks: why,
    packages: [],
    notExamined: [`All but what the process has loaded: ${why.detail}`],
    process: described,
  };
  const verdict =
    status === 'broken'
      ? toned(`Process ${pid} has a fault: ${findings[0]?.id}.`, 'bad')
      : toned(`Whether CUDA works for process ${pid} is not known.`, 'warning');
  return {
    command: 'doctor',
    status,
    ok: false,
    findings,
    data,
    blocks: introduction(running, described, snapshot, `only read, because ${why.detail}`),
    closing: [runItThere, verdict],
    columns: doctorColumns,
    rows: steps,
  };
}

function pythonGaps({ python }: RunningProcess, options: CommonOptions): string[] {
  if (options.python !== undefined || known(python)?.isGuess === false) return [];
  return [
    isKnown(python)
      ? 'Its Python environment, if the guess above is wrong; --python names another'
      : 'Its Python environment, if it has one; the one examined is what its variables lead to',
  ];
}

export function answerByTrying(
  running: RunningProcess,
  snapshot: Snapshot,
  unlike: string[],
  options: CommonOptions,
): Answer {
  const machine = machineOf(snapshot);
  const untried = [
    ...(untriedLibcuda(machine) ? ['libcuda'] : []),
    ...(doLoadedRuntimesFit(machine) ? [] : ['libcudart']),
  ];
  const notReproduced = [...untried, ...unlike];
  const answer = doctorAnswer(snapshot, options, {
    place: `in the environment of process ${running.section.pid}`,
    notReproduced,
    isInDoubt: untried.length > 0 || running.mayBeKeptOut,
    gaps: [
      'What it has changed since its start: variables, sys.path, the state of CUDA',
      ...pythonGaps(running, options),
    ],
  });
  const described = describe(running, true, notReproduced);
  const hint = running.mayBeKeptOut && answer.status === 'unknown' ? [runItThere] : [];
  const asWhom =
    running.user.uid === process.geteuid?.() ? '' : ', as its user. Run the fixes for its Python as that user too';
  const how = `a new process was tried with the variables that it started with${asWhom}`;
  return {
    ...answer,
    data: { ...answer.data, process: described },
    blocks: [...introduction(running, described, snapshot, how), ...answer.blocks],
    closing: [...hint, ...(answer.closing ?? [])],
  };
}
