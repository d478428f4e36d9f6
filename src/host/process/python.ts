import { basename, resolve } from 'node:path';
import { known, mapReading, unavailable } from '../../snapshot/reading';
import type { RunningProcess } from '../../snapshot/running-process';
import type { HostContext } from '../context';
import { isFile, isProgram, realPathOf } from '../files';
import { findPythonEnvironment, interpreterName } from '../python/environment';
import { folderList } from '../variables';
import type { Mapping } from './mappings';

/**
 * The Python environment of a process, whose variables and working folder `host` has. A venv's interpreter is a link,
 * so `program` tells only which Python the venv was made from. Python itself goes by its first word, which for a
 * console script is the interpreter on the script's first line.
 */
export function pythonOf(
  host: HostContext,
  program: string,
  firstWord: string,
  mappings: Mapping[],
): RunningProcess['python'] {
  const isPython = interpreterName.test(basename(program));
  const isProgramItself = (path: string | undefined): path is string =>
    isPython && path !== undefined && known(realPathOf(host, path)) === program;
  const { PWD = host.cwd, VIRTUAL_ENV } = host.env;
  // It may have changed its folder since the start.
  const named = firstWord.includes('/')
    ? [PWD, host.cwd].map((folder) => resolve(folder, firstWord))
    : [
        folderList(host, 'PATH')
          .map((folder) => resolve(folder, firstWord))
          .find((path) => isProgram(host, path)),
      ];
  // The first word may have been rewritten, or Python be embedded. Then the extension modules tell.
  const prefixes = mappings.flatMap(({ path }) => /^(.+)\/lib(?:64)?\/[^/]+\/site-packages\//.exec(path)?.[1] ?? []);
  const having = (file: string) => [...new Set(prefixes)].find((prefix) => isFile(host, `${prefix}/${file}`));
  const shown =
    named.find(isProgramItself) ?? having('pyvenv.cfg') ?? (isPython ? undefined : having('conda-meta/history'));
  const guess = [`${VIRTUAL_ENV}/bin/python`, program].find(isProgramItself);
  const interpreter = shown ?? guess;
  if (!interpreter) return unavailable('not-found', 'the process does not show one');
  return mapReading(findPythonEnvironment(host, interpreter), (found) => ({
    interpreter,
    isGuess: !shown,
    environment: { ...found, chosenBy: 'process' as const },
  }));
}
