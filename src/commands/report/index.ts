import { Option } from 'commander';
import { type CommandDefinition, listingOptions, toolkitOptions } from '../../cli/definition';
import { asArgumentParser, parseSeconds } from '../../cli/options';
import { parseRankCount } from '../../cli/values';
import { usualBurnSeconds } from '../../snapshot/loads';
import type { ReportOptions } from './run';

export const report: CommandDefinition<ReportOptions> = {
  name: 'report',
  question: 'elsewhere',
  summary: 'save a snapshot of this machine, for --from, diff or a bug report',
  description:
    'Save what is known of this machine as a snapshot: a JSON file from which other commands answer with --from. It can also write Markdown for a bug report. The names of hosts, users and private folders, serial numbers and command arguments are left out, so it is safe to publish.',
  options: [
    new Option('-o, --output <file>', 'write to this file, or to one named after the host in this folder'),
    new Option('--prove', 'also run and save selftest, bandwidth, peers --verify, interop, nccl and a brief burn'),
    new Option('--burn [seconds]', `also run and save burn (default: ${usualBurnSeconds} seconds)`)
      .preset(String(usualBurnSeconds))
      .argParser(parseSeconds),
    new Option('--nccl-ranks <count>', 'with --prove, the number of ranks that nccl starts').argParser(
      asArgumentParser(parseRankCount),
    ),
    new Option('--include-private', 'keep all names, serial numbers and command arguments'),
  ],
  commonOptions: [...listingOptions, ...toolkitOptions, '--passive'],
  formats: ['table', 'json', 'markdown'],
  examples: [
    ['report -o machine.json', 'save a snapshot'],
    ['devices --from machine.json', 'read it on any machine'],
    ['report -o fleet/', 'save fleet/HOST.json, for diff'],
    ['report --format markdown', 'text for a bug report'],
  ],
  run: async (options, _, commands) => (await import('./run')).runReport(options, commands),
};
