import { resolve } from 'node:path';
import type { Answer } from '../../../cli/answer';
import { commandDeadline } from '../../../cli/deadline';
import type { CommonOptions } from '../../../cli/options';
import type { Plan } from '../../../collect/plan';
import { readRunningProcess } from '../../../collect/running-process';
import { topics } from '../../../diagnose/rule';
import { examine } from '../../../inspection/examine';
import { isKnown, known, unavailable } from '../../../snapshot/reading';
import { answerByReading, answerByTrying } from './answer';
import { ownFault } from './own-fault';
import { reproduce } from './reproduce';

export async function doctorOfProcess(pid: number, plan: Plan, options: CommonOptions): Promise<Answer> {
  const deadline = commandDeadline(options.timeout);
  const running = await readRunningProcess(pid, deadline);
  const notReproduced = await reproduce(running, deadline);
  if (!isKnown(notReproduced)) return answerByReading(running, notReproduced, options);

  // The probes work in the folder of the process, and the path was typed in ours.
  const named = options.python && resolve(options.python);
  const python = named ?? known(running.python)?.interpreter;
  const snapshot = await examine(plan, topics, python === undefined ? options : { ...options, python }, { deadline });
  snapshot.system.process = running.section;
  if (python && !named && isKnown(snapshot.python)) snapshot.python.chosenBy = 'process';
  const answer = answerByTrying(running, snapshot, notReproduced, options);
  const ours = ownFault(running, snapshot, answer.findings);
  if (!ours) return answer;
  const why = `the probes failed under our own ${ours}, which it does not share`;
  return answerByReading(running, unavailable('failed', why), options);
}
