import { Option } from 'commander';
import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import { adding } from '../../cli/options';
import { parseFamilies } from '../../cli/values';
import { type FamilyId, familyIds } from '../../snapshot/families';

export const selftest: CommandDefinition<{ only?: FamilyId[] }> = {
  name: 'selftest',
  question: 'node',
  summary: 'which CUDA features really work here',
  description: `Run one small test for each family of the CUDA API, and check its result. --timeout bounds each family. The families are ${familyIds.join(', ')}.`,
  options: [
    new Option('--only <families>', 'run only these families, and require each to pass').argParser(
      adding(parseFamilies),
    ),
  ],
  commonOptions: [...listingOptions, '--device', ...toolkitOptions],
  isVerdict: true,
  suggestions: { '--only': familyIds },
  examples: [
    ['selftest', 'every family on every GPU'],
    ['selftest --only graphs,ipc -d 0', 'two families on one GPU'],
    ['selftest --format junit', 'a report for a CI system'],
  ],
  run: async (options) => (await import('./run')).runSelftest(options),
};
