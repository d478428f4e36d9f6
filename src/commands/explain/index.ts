import { Argument } from 'commander';
import { type CommandDefinition, outputOptions } from '../../cli/definition';

export const explain: CommandDefinition = {
  name: 'explain',
  question: 'program',
  summary: 'what went wrong in a log or core dump, or what an error means',
  description:
    'What went wrong in a log or a GPU core dump, or what an error code, a message, an Xid or the id of a finding means. It needs no GPU.',
  arguments: [
    new Argument(
      '[text...]',
      'a number, a name, pasted text, log files or a GPU core dump; without it, standard input is read',
    ),
  ],
  commonOptions: outputOptions,
  examples: [
    ['explain 803', 'an error code of any API'],
    ['explain cudaErrorNoDevice', 'a name, in upper or lower case'],
    ['explain xid 79', 'an event in the kernel log'],
    ['explain < train.log', 'the cause of a failure, from its log'],
  ],
  async run(options, words) {
    const [{ explainInput }, { explainView }] = await Promise.all([import('./input'), import('./view')]);
    const explained = await explainInput(words, options.timeout);
    const ok = explained.matches.length > 0 || Boolean(explained.failures?.length);
    const view = explainView(explained, Boolean(options.verbose));
    return { ...view, command: 'explain', status: ok ? 'ok' : 'unknown', findings: [], ok };
  },
};
