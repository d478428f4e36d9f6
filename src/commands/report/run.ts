import { spawnSync } from 'node:child_process';
import { homedir, userInfo } from 'node:os';
import { basename } from 'node:path';
import { type Answer, errorsAmong, type TextAnswer } from '../../cli/answer';
import { allBlocks } from '../../cli/blocks';
import type { CommandDefinition } from '../../cli/definition';
import { jsonDocument } from '../../cli/formats';
import { type CommonOptions, formatOf, isReplay } from '../../cli/options';
import { protectInputs, saveFile } from '../../collect/io/save';
import { topics } from '../../diagnose/rule';
import { diagnosisOf } from '../../inspection/diagnosis';
import { examine, reportPlan } from '../../inspection/examine';
import { asListed } from '../../inspection/findings';
import { addWorkloads, forbidPassive } from '../../inspection/run-workloads';
import { boundedIfReplay } from '../../inspection/source';
import { machineOf } from '../../machine';
import { paragraph } from '../../render/blocks';
import { renderJson } from '../../render/json';
import { renderMarkdown } from '../../render/markdown';
import { emptyView } from '../../render/view';
import type { Fix } from '../../snapshot/finding';
import { InputError } from '../../snapshot/input-error';
import { known } from '../../snapshot/reading';
import { redact } from '../../snapshot/redact';
import type { Snapshot } from '../../snapshot/schema';
import { workloadsWith } from '../../workloads';
import { hostFileIn, namesFolder } from './host-file';
import { loadSections, reportBlocks } from './view';

export interface ReportOptions {
  output?: string;
  includePrivate?: true;
  prove?: true;
  ncclRanks?: number;
  burn?: number;
}

type Options = CommonOptions & ReportOptions;

const loginVariables = ['USER', 'LOGNAME', 'USERNAME', 'SUDO_USER', 'DOAS_USER', 'JUPYTERHUB_USER', 'SLURM_JOB_USER'];

function localUsers(): string[] {
  const names = loginVariables.map((name) => process.env[name]);
  try {
    names.push(basename(homedir()));
    names.push(userInfo().username, basename(userInfo().homedir));
  } catch {
    // A container's user often has no account.
  }
  return names.filter((name): name is string => Boolean(name));
}

const firstPersonalUid = 500;
const mostLookups = 512;

/** Asks by name, since a directory service seldom lists its accounts. */
function accountsAmong(words: string[]): string[] {
  const logins = words.filter((word) => /^[a-z_][\w.@-]{0,63}$/i.test(word)).slice(0, mostLookups);
  if (logins.length === 0) return [];
  const { stdout } = spawnSync('getent', ['passwd', ...logins], {
    encoding: 'utf8',
    timeout: 5000,
    killSignal: 'SIGKILL',
  });
  const accounts = (stdout ?? '').split('\n').map((line) => line.split(':'));
  return accounts.flatMap(([login = '', , uid]) => (Number(uid) >= firstPersonalUid ? [login] : []));
}

/** The doctor's diagnosis without its verdict: for a report, as for a listing, "no GPU" is an answer. */
function summaryOf(snapshot: Snapshot, options: Options): Answer {
  const { status, source, findings } = diagnosisOf(snapshot, options);
  return { ...emptyView, command: 'report', status, source, findings: asListed(findings) };
}

const commandsOf = ({ findings }: Answer) => findings.flatMap(({ fix }) => fix.map(({ command }) => command));

/** What is printed gets into logs, so it is redacted too. A command with a stand-in would break the user's own path. */
function withSafeCommands(summary: Answer, ofWhole: Answer): Answer {
  const unchanged = new Set(commandsOf(ofWhole));
  const safe = (fix: Fix): Fix =>
    unchanged.has(fix.command)
      ? fix
      : { text: `${fix.text}. The command names a private folder: see "cuda-inspect doctor"`, verified: fix.verified };
  return { ...summary, findings: summary.findings.map((finding) => ({ ...finding, fix: finding.fix.map(safe) })) };
}

async function markdownOf(snapshot: Snapshot, options: Options, commands: CommandDefinition[]): Promise<string> {
  const sections = await loadSections(commands);
  const diagnosis = allBlocks({ ...diagnosisOf(snapshot, options), command: 'report' }, false);
  return boundedIfReplay(options, () => renderMarkdown(reportBlocks(machineOf(snapshot), sections, diagnosis)));
}

function fileFor(output: string, { system }: Snapshot, extension: string): string {
  if (!namesFolder(output)) return output;
  const hostname = known(system.hostname);
  if (hostname === undefined)
    throw new InputError(`the snapshot has no host name for a file in ${output}; name a file`);
  return hostFileIn(output, hostname, extension);
}

export async function runReport(options: Options, commands: CommandDefinition[]): Promise<Answer | TextAnswer> {
  const format = /\.md$/i.test(options.output ?? '') ? 'markdown' : formatOf(options);
  const asked = workloadsWith(options.ncclRanks, options.burn).filter(
    ({ section }) => options.prove || (options.burn && section === 'burn'),
  );
  if (asked.length > 0) {
    const option = options.prove ? '--prove' : '--burn';
    if (isReplay(options)) throw new InputError(`${option} needs this machine, not a snapshot`);
    forbidPassive(options, option);
  }
  if (options.ncclRanks && !options.prove) throw new InputError('--nccl-ranks is for --prove');
  const whole = await examine({ ...reportPlan, nvml: [...(reportPlan.nvml ?? []), 'activity'] }, topics, options);
  await addWorkloads(whole, options, asked);
  const snapshot = options.includePrivate
    ? whole
    : boundedIfReplay(options, () => (whole.redacted ? redact(whole, []) : redact(whole, localUsers(), accountsAmong)));
  const { output } = options;

  if (output === undefined || output === '-') {
    const summary = summaryOf(snapshot, options);
    // With --json the snapshot carries the keys that every command has; reading it back passes over them.
    const document = format === 'json' ? { ...jsonDocument(summary), ...snapshot } : snapshot;
    const { status, findings } = summary;
    const notices = format === 'table' ? errorsAmong(findings).map(({ title, id }) => `${title} [${id}]`) : [];
    return {
      status,
      findings,
      notices,
      text: format === 'markdown' ? await markdownOf(snapshot, options, commands) : renderJson(document),
    };
  }

  // A snapshot may replace the one that it was made of, which redacts it in place.
  if (format === 'markdown' && options.from !== undefined) protectInputs([options.from]);
  const file = fileFor(output, whole, format === 'markdown' ? 'md' : 'json');
  saveFile(file, format === 'markdown' ? await markdownOf(snapshot, options, commands) : renderJson(snapshot));
  const summary = withSafeCommands(summaryOf(snapshot, options), summaryOf(whole, options));
  const privacy = snapshot.redacted
    ? 'Names, serial numbers and command arguments are left out.'
    : 'It holds private details.';
  return {
    ...summary,
    data: { file, redacted: snapshot.redacted },
    blocks: [paragraph(`Saved ${file}. ${privacy}`)],
  };
}
