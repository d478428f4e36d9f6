import { basename, dirname, join, resolve } from 'node:path';
import { isKnown, known, mapReading, type Reading, reasonOf, unavailable } from '../../snapshot/reading';
import type { PythonEnvironment } from '../../snapshot/schema';
import type { HostContext } from '../context';
import { isFile, isFolder, isProgram, listFolder, realPathOf } from '../files';
import { folderList, pathVariable } from '../variables';
import { installationAt, type Layout, prefixOf, venvAt } from './layouts';
import { interpreterBehindShim, isShim } from './pyenv';
import { tagPattern } from './site-packages';

export const interpreterName = /^(python|pypy)[\d.]*[a-z]?(\.exe|\.bat)?$/i;

/** The environment is found from files alone: starting a Python is slow, and runs whatever its .pth files say. */
export function findPythonEnvironment(host: HostContext, option?: string): Reading<PythonEnvironment> {
  const chosen = (chosenBy: PythonEnvironment['chosenBy'], layout: Reading<Layout>) =>
    mapReading(layout, (found) => ({ ...found, chosenBy }));
  if (option !== undefined) return chosen('option', fromOption(host, option));

  // A variable can outlive its environment, and a conda environment need not have a Python.
  for (const name of ['VIRTUAL_ENV', 'CONDA_PREFIX'] as const) {
    const prefix = pathVariable(host, name);
    const layout = prefix && fromFolder(host, prefix);
    if (layout && isKnown(layout)) return chosen(name, layout);
  }
  return chosen('PATH', fromPath(host, ['python3', 'python']) ?? unavailable('not-found', 'no Python is on PATH'));
}

function fromOption(host: HostContext, option: string): Reading<Layout> {
  if (option === '') return unavailable('not-found', 'an empty path names no Python environment');
  const path = resolve(host.cwd, option);
  const isCommand = !/[/\\]/.test(option) && interpreterName.test(option);
  const here = isFolder(host, path) ? fromFolder(host, path) : undefined;
  if (here && (isKnown(here) || !isCommand)) return here;
  const onPath = isCommand ? fromPath(host, [option]) : undefined;
  if (onPath) return onPath;
  if (isCommand && !isFile(host, path)) return unavailable('not-found', `${option} is not on PATH`);
  return fromInterpreter(host, path);
}

/** Searches PATH as a shell would, except that the earliest folder wins among the names. */
function fromPath(host: HostContext, names: string[], skipShims = false): Reading<Layout> | undefined {
  const endings = host.platform === 'win32' ? ['.exe', '.bat'] : [''];
  const files = names.flatMap((name) => endings.map((ending) => name.replace(/\.exe$/i, '') + ending));
  for (const folder of folderList(host, 'PATH')) {
    const interpreter = files.map((file) => join(folder, file)).find((path) => isProgram(host, path));
    if (interpreter && !(skipShims && isShim(interpreter))) return fromInterpreter(host, interpreter);
  }
  return undefined;
}

function fromFolder(host: HostContext, folder: string): Reading<Layout> {
  const listing = listFolder(host, folder);
  if (!isKnown(listing) && reasonOf(listing) === 'no-permission') return listing;
  const venv = venvAt(host, folder);
  if (venv) return venv;
  const interpreters = host.platform === 'win32' ? ['python.exe'] : ['bin/python3', 'bin/python', 'python3', 'python'];
  const interpreter = interpreters.map((name) => join(folder, name)).find((path) => isProgram(host, path));
  const layout = (interpreter && known(fromInterpreter(host, interpreter))) || installationAt(host, folder);
  return layout ?? unavailable('not-found', `${folder} holds no Python environment`);
}

function fromInterpreter(host: HostContext, interpreter: string): Reading<Layout> {
  const realPath = realPathOf(host, interpreter);
  // Python itself looks for pyvenv.cfg before it follows the link, which leads out of the venv.
  const isNamedPython = interpreterName.test(basename(interpreter));
  const venv = isNamedPython && (venvAt(host, dirname(dirname(interpreter))) ?? venvAt(host, dirname(interpreter)));
  if (!isKnown(realPath)) return realPath;
  if (venv) return venv;
  if (isNamedPython && isShim(interpreter)) return fromShim(host, interpreter);

  const name = basename(realPath);
  if (!interpreterName.test(name)) return unavailable('not-found', `${interpreter} is not a Python interpreter`);
  const layout = installationAt(host, prefixOf(host, realPath), tagPattern.test(name) ? name : undefined);
  return layout ?? unavailable('not-found', `no Python installation is beside ${interpreter}`);
}

function fromShim(host: HostContext, shim: string): Reading<Layout> {
  const target = interpreterBehindShim(host, shim);
  const layout = target === 'system' ? fromPath(host, [basename(shim)], true) : target && fromInterpreter(host, target);
  return layout || unavailable('not-found', `${shim} is a shim, and the Python that it starts was not found`);
}
