import { InvalidArgumentError, Option } from 'commander';
import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import { adding, asArgumentParser } from '../../cli/options';
import { familyIds } from '../../snapshot/families';
import { flagSettings, kebabCase, type Settings, valueSettings } from './settings';

/** Letting the last one win would silently drop a requirement. */
const once = (parse: (text: string) => unknown) => (text: string, earlier: unknown) => {
  if (earlier !== undefined) throw new InvalidArgumentError('The option is given twice.');
  return parse(text);
};

export const check: CommandDefinition<Settings & { config?: string }> = {
  name: 'check',
  question: 'node',
  summary: 'whether this machine meets your requirements, for CI or a cluster',
  description:
    'Whether this machine meets your requirements: it exits 0 if so, and 1 if not. Besides the requirements given, a kernel must give the right result on each GPU, and there must be no error about the driver or the hardware. Python is examined only with --python.',
  options: [
    ...Object.entries(valueSettings).map(([key, setting]) => {
      const { placeholder, help, parse } = setting;
      const option =
        'preset' in setting
          ? new Option(`--${kebabCase(key)} [${placeholder}]`, help).preset(setting.preset)
          : new Option(`--${kebabCase(key)} <${placeholder}>`, help);
      return key === 'feature'
        ? option.argParser(adding(valueSettings.feature.parse))
        : option.argParser(once(asArgumentParser<unknown>(parse)));
    }),
    ...Object.entries(flagSettings).map(([key, help]) => new Option(`--${kebabCase(key)}`, help)),
    new Option('--config <file>', 'read requirements from a JSON file; options override it').argParser(once(String)),
  ],
  commonOptions: [...listingOptions, '--device', '--passive', ...toolkitOptions],
  isVerdict: true,
  extraFormats: ['prometheus'],
  suggestions: { '--feature': familyIds },
  examples: [
    ['check', 'one working GPU'],
    ['check --gpus 8 --min-memory 80GB', 'a whole node'],
    ['check --peers --feature graphs,ipc', 'by trying them'],
    ['check --min-cuda 12.4 --format github', 'for GitHub Actions'],
  ],
  run: async (options) => (await import('./run')).runCheck(options),
};
