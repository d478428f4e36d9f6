import { type Answer, isYes } from '../../cli/answer';
import type { CommonOptions } from '../../cli/options';
import type { FrameworkName } from '../../diagnose/install/names';
import { targetsOf } from '../../diagnose/rules/frameworks/support/gpus-and-driver';
import { runListing } from '../../inspection/run-listing';
import type { Subject } from '../../render/view';
import { recommendView } from './view';

/** The answer is a yes if some build can be installed. */
export async function runRecommend(names: FrameworkName[], options: CommonOptions): Promise<Answer> {
  let hasBuild = false;
  const view = ({ machine, gpus }: Subject) => {
    const shown = recommendView(machine, names, targetsOf(options.device ? { ...machine, gpus } : machine));
    hasBuild = shown.data.recommendations.some(({ command }) => command);
    return shown;
  };
  const answer = await runListing(
    {
      command: 'recommend',
      plan: { nvml: [], driver: 'devices', host: true, python: true, libraries: 'all', frameworks: true },
      needsOneOf: ['nvml', 'driver'],
      topics: ['driver'],
      loadView: async () => view,
    },
    options,
  );
  const status = answer.status === 'ok' && !hasBuild ? 'unmet' : answer.status;
  return { ...answer, status, ok: hasBuild && isYes(answer) };
}
