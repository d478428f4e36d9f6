import { Option } from 'commander';
import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import { forbidWithPid, isReplay, pidOption } from '../../cli/options';
import { topics } from '../../diagnose/rule';
import { InputError } from '../../snapshot/input-error';

export const doctor: CommandDefinition<{ import?: true; pid?: number }> = {
  name: 'doctor',
  question: 'broken',
  summary: 'whether CUDA works; if not, the cause and the fix (the default)',
  description:
    'Whether CUDA works here; if not, the cause and the fix. It starts CUDA as a program would, runs a kernel and checks its result. It examines the Python packages that use CUDA by reading their files. It changes nothing.',
  options: [
    new Option('--import', 'also import each framework and ask what it sees; takes seconds'),
    pidOption('ask for a running process: with its variables, folder, user and Python'),
  ],
  commonOptions: [...listingOptions, ...toolkitOptions, '--device', '--passive'],
  isDefault: true,
  isVerdict: true,
  extraFormats: ['prometheus'],
  examples: [
    ['doctor', 'the same as plain cuda-inspect'],
    ['doctor --passive', 'create no context on a GPU'],
    ['doctor --python .venv --import', 'ask the frameworks too'],
    ['doctor --pid 4242', 'for a notebook or a service'],
    ['doctor --from machine.json', "diagnose someone's snapshot"],
  ],
  async run(options) {
    if (options.import && isReplay(options)) throw new InputError('--import needs this machine, not a snapshot');
    const { examine, wholePlan } = await import('../../inspection/examine');
    const plan = { ...wholePlan, imports: options.import };
    if (options.pid !== undefined) {
      forbidWithPid(options);
      return (await import('./process')).doctorOfProcess(options.pid, plan, options);
    }
    const loadView = () => import('./run');
    const snapshot = await examine(plan, topics, options, { loadView });
    return (await loadView()).doctorAnswer(snapshot, options);
  },
};
