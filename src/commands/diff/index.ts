import { Argument, Option } from 'commander';
import { type CommandDefinition, outputOptions, toolkitOptions } from '../../cli/definition';

export const diff: CommandDefinition<{ exitCode?: true }> = {
  name: 'diff',
  question: 'elsewhere',
  summary: 'what differs between machines, or since a snapshot',
  description:
    'Show what differs between two snapshots, the most likely culprit first. One snapshot is compared with this machine. Three or more, or a folder, are sorted into groups of equal machines, and each small group is compared with the largest.',
  arguments: [new Argument('<snapshot...>', 'files from "report", or folders of them; - is standard input')],
  options: [new Option('--exit-code', 'exit with 1 if they differ, or if that cannot be told')],
  commonOptions: [
    ...outputOptions,
    '--ignore',
    '--passive',
    '--from',
    '--demo',
    '--libcuda',
    '--libnvml',
    ...toolkitOptions,
  ],
  examples: [
    ['diff good.json bad.json', 'what differs?'],
    ['diff last-week.json', 'what changed here since then?'],
    ['diff fleet/ --exit-code', 'fail if any machine is odd'],
  ],
  run: async (options, paths) => (await import('./run')).runDiff(paths, options),
};
