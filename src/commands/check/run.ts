import type { Answer } from '../../cli/answer';
import { commandDeadline } from '../../cli/deadline';
import { type CommonOptions, noticeUnknownIds } from '../../cli/options';
import { readWholeInput } from '../../collect/io/input';
import type { Plan } from '../../collect/plan';
import { topics as allTopics, type Topic } from '../../diagnose/rule';
import { driverPlan, examine, wholePlan } from '../../inspection/examine';
import { InputError } from '../../snapshot/input-error';
import { usualBurnSeconds } from '../../snapshot/loads';
import type { Workload } from '../../workloads/workload';
import type { Config } from './config';
import type { Settings } from './settings';

type Options = CommonOptions & Settings & { config?: string };

const driverTopics: Topic[] = ['driver', 'launch', 'hardware'];
const withPython = allTopics.filter((topic) => topic !== 'setup');

async function readConfig({ config, from, timeout }: Options): Promise<Config> {
  if (config === undefined) return {};
  if (config === '-' && from === '-') throw new InputError('--config and --from cannot both read standard input');
  const { parseConfig } = await import('./config');
  const { name, text } = await readWholeInput(config, commandDeadline(timeout), 1);
  const parsed = parseConfig(text, name);
  await noticeUnknownIds(parsed.ignore);
  return parsed;
}

async function workloadsFor(options: Options): Promise<Workload[]> {
  const { peers, feature, nccl, burn } = options;
  const first = Object.entries({ peers, feature, nccl, burn }).find(([, isAsked]) => isAsked);
  if (!first) return [];
  const seconds = typeof burn === 'number' ? burn : usualBurnSeconds;
  (await import('../../inspection/run-workloads')).forbidPassive(options, `--${first[0]}`);
  return [
    ...(peers ? [(await import('../../workloads/peers')).peers] : []),
    ...(feature ? [(await import('../../workloads/selftest')).selftest(feature)] : []),
    ...(nccl ? [(await import('../../workloads/nccl')).nccl({ isRequired: true })] : []),
    ...(burn ? [(await import('../../workloads/burn')).burn({ seconds })] : []),
  ];
}

export async function runCheck(given: Options): Promise<Answer> {
  const config = await readConfig(given);
  const ignore = [...(config.ignore ?? []), ...(given.ignore ?? [])];
  const options = { ...config, ...given, ignore, passive: given.passive || config.passive || undefined };
  const [basePlan, topics] = options.python === undefined ? [driverPlan, driverTopics] : [wholePlan, withPython];
  const asked = await workloadsFor(options);
  const plan: Plan = Object.assign({ ...basePlan }, ...asked.map((workload) => workload.plan));

  const loadView = () => import('./answer');
  const snapshot = await examine(plan, topics, options, { loadView });
  return (await loadView()).checkAnswer(snapshot, { plan, topics, asked }, options);
}
