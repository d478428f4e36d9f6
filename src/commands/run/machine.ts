// What only a look at the machine can add once the program has ended.
import type { CommonOptions } from '../../cli/options';
import { adoptSurroundings } from '../../collect/spawn';
import { topics } from '../../diagnose/rule';
import { examine, wholePlan } from '../../inspection/examine';
import type { Failure } from '../../inspection/failure/schema';
import { judge } from '../../inspection/judge';
import { obtainSnapshot } from '../../inspection/source';
import { machineOf } from '../../machine';
import { uuidDigits } from '../../machine/gpu';
import type { Finding } from '../../snapshot/finding';
import { known } from '../../snapshot/reading';

/** Puts the program's variables in the place of ours, for the probes to inherit. */
function adoptVariables(variables: Record<string, string>, prefixes: string[], observer: string): void {
  const ours = Object.entries(process.env).filter(
    ([name]) => !prefixes.some((prefix) => `${name}=`.startsWith(prefix)),
  );
  const { LD_PRELOAD, ...others } = { ...Object.fromEntries(ours), ...variables };
  const preloads = variables.LD_PRELOAD?.split(/[:\s]/).filter((path) => path && path !== observer);
  adoptSurroundings({ variables: preloads?.length ? { ...others, LD_PRELOAD: preloads.join(':') } : others });
}

/** The errors that `doctor` finds in a process's environment, or without one in ours. */
export async function doctorsCauses(
  environment: { variables: Record<string, string>; prefixes: string[]; observer: string } | undefined,
  options: CommonOptions,
  deadline: AbortSignal,
): Promise<Finding[]> {
  if (environment) adoptVariables(environment.variables, environment.prefixes, environment.observer);
  const snapshot = await examine(wholePlan, topics, options, { deadline });
  return judge(snapshot, wholePlan, topics, options).findings.filter(({ severity }) => severity === 'error');
}

export async function withNeighbours(
  failure: Failure,
  options: CommonOptions,
  deadline: AbortSignal,
): Promise<Failure> {
  const { memory, deviceUuid } = failure;
  if (!memory?.othersBytes || !deviceUuid) return failure;
  const { gpus } = machineOf(await obtainSnapshot({ nvml: ['processes'] }, options, deadline));
  const device = gpus
    .flatMap((gpu) => [gpu, ...gpu.instances])
    .find(({ uuid }) => uuidDigits(known(uuid) ?? '') === uuidDigits(deviceUuid));
  const processes = known(known(device?.nvml)?.processes) ?? [];
  const neighbours = processes
    .filter(({ pid }) => pid !== failure.pid)
    .map(({ pid, name, usedBytes }) => ({ pid, name: known(name) ?? null, usedBytes: known(usedBytes) ?? null }))
    .sort((left, right) => (right.usedBytes ?? 0) - (left.usedBytes ?? 0));
  return { ...failure, memory: { ...memory, neighbours } };
}
