import type { ProcessSection } from '../snapshot/schema/process';
import type { Remedy } from './rule';
import { shellWord } from './shell';

const changesOnlyTheShell = /(?:^|&& |; )(?:export|unset|ulimit) /;

function systemctl({ starter, unit }: ProcessSection, verb: string): string | undefined {
  return unit
    ? `${starter === 'user-service' ? 'systemctl --user' : 'sudo systemctl'} ${verb} ${shellWord(unit)}`
    : undefined;
}

export function restart(process: ProcessSection): Remedy {
  const what = process.starter === 'jupyter' ? "the notebook's kernel" : (process.unit ?? `process ${process.pid}`);
  return { text: `Restart ${what}`, command: systemctl(process, 'restart') };
}

/** A unit file takes the escapes of C within quotes, and gives % a meaning of its own. */
const unitLine = ([name, value]: [string, string | null]) =>
  value === null
    ? `UnsetEnvironment=${name}`
    : `Environment=${JSON.stringify(`${name}=${value}`).replaceAll('%', '%%')}`;

/** A command that changes the reader's shell does nothing for another process. This says where the change belongs. */
export function wordedFor(process: ProcessSection, remedy: Remedy): Remedy {
  if (!changesOnlyTheShell.test(remedy.command ?? '')) return remedy;
  const { pid, starter, unit } = process;
  const variables = remedy.change?.environment ?? {};
  const entries = Object.entries(variables);
  const saying = (where: string, command = remedy.command): Remedy => ({
    ...remedy,
    text: `${remedy.text.replace(' in this shell', '')}. ${where}`,
    command,
  });
  if (unit && entries.length > 0) {
    const lines = entries.map(unitLine).join(' and ');
    return saying(`Add ${lines} under [Service] in ${unit}, and restart it`, systemctl(process, 'edit'));
  }
  // A kernel.json can set a variable, but not unset one.
  if (starter === 'jupyter' && entries.length > 0 && entries.every(([, value]) => value !== null)) {
    const where = `Add "env": ${JSON.stringify(variables)} to the kernel's kernel.json, and restart the kernel`;
    return saying(where, 'jupyter kernelspec list');
  }
  const started = starter === 'jupyter' ? 'Jupyter' : (unit ?? `process ${pid}`);
  return saying(`This belongs in what starts ${started}, which must then be started again`);
}
