import { describe, expect, it } from 'vitest';
import type { HostContext } from '../../../src/host/context';
import { recordedFiles, wheelsIn } from '../../../src/host/python/distributions';
import { findPythonEnvironment } from '../../../src/host/python/environment';
import { mapReading } from '../../../src/snapshot/reading';
import { Sandbox } from '../sandbox';

/** Debian's Python 3.12, a uv environment made from it, and a conda environment. */
function machine(): Sandbox {
  const box = new Sandbox();
  box.write('/usr/bin/python3.12');
  box.link('/usr/bin/python3', 'python3.12');
  box.write('/usr/bin/env');
  for (const lib of ['/usr/lib/python3', '/usr/local/lib/python3.12']) box.folder(`${lib}/dist-packages`);
  for (const lib of ['/usr/lib/python3.13', '/usr/local/lib/python3.12']) box.folder(`${lib}/site-packages`);
  box.folder('/home/.local/lib/python3.12/site-packages');

  box.write('/env/pyvenv.cfg', `home = ${box.path('/usr/bin')}\nversion_info = 3.12.3\n`);
  box.link('/env/bin/python', box.path('/usr/bin/python3.12'));
  box.folder('/env/lib/python3.12/site-packages');
  box.link('/env/lib64', 'lib');

  box.write('/conda/conda-meta/python-3.11.9-h1_0.json');
  box.folder('/conda/lib/python3.11/site-packages');
  box.link('/conda/lib/python3.1', 'python3.11');
  return box;
}

function find(box: Sandbox, env: HostContext['env'], option?: string, changes?: Partial<HostContext>) {
  const host = box.host({ PATH: box.path('/usr/bin'), HOME: box.path('/home'), ...env }, changes);
  return mapReading(findPythonEnvironment(host, option), (found) => ({
    ...found,
    prefix: box.relative(found.prefix),
    sitePackages: found.sitePackages.map((path) => box.relative(path)),
  }));
}

const ownSite = '/env/lib/python3.12/site-packages';
const systemSites = [
  '/home/.local/lib/python3.12/site-packages',
  '/usr/local/lib/python3.12/dist-packages',
  '/usr/lib/python3/dist-packages',
];

describe('the Python environment', () => {
  it.each(['env', 'env/', 'env/bin', 'env/bin/python', 'python'])('is the venv for --python %s', (option) => {
    const box = machine();
    expect(find(box, { PATH: box.list('/env/bin', '/usr/bin'), CONDA_PREFIX: box.path('/conda') }, option)).toEqual({
      prefix: '/env',
      kind: 'venv',
      chosenBy: 'option',
      version: '3.12.3',
      sitePackages: [ownSite],
    });
  });

  it.each(['', 'missing/python', 'python3.9', 'home', 'usr/bin/env', 'env/bin/python3.9', 'env/pyvenv.cfg'])(
    'is not found for --python %j',
    (option) => {
      const box = machine();
      expect(find(box, { VIRTUAL_ENV: box.path('/env') }, option)).toEqual({
        unavailable: 'not-found',
        detail: expect.stringContaining(option),
      });
    },
  );

  it('comes from VIRTUAL_ENV, then CONDA_PREFIX, then PATH, passing over a stale variable', () => {
    const box = machine();
    const conda = { CONDA_PREFIX: box.path('/conda') };
    expect(find(box, { ...conda, VIRTUAL_ENV: box.path('/env') })).toMatchObject({ chosenBy: 'VIRTUAL_ENV' });
    expect(find(box, { ...conda, VIRTUAL_ENV: box.path('/gone') })).toEqual({
      prefix: '/conda',
      kind: 'conda',
      chosenBy: 'CONDA_PREFIX',
      version: '3.11.9',
      sitePackages: ['/conda/lib/python3.11/site-packages'],
    });
    expect(find(box, {})).toEqual({
      prefix: '/usr',
      kind: 'system',
      chosenBy: 'PATH',
      version: '3.12',
      sitePackages: systemSites,
    });
    expect(find(box, { PATH: '' })).toMatchObject({ unavailable: 'not-found' });
  });

  it("sees the system's packages only where the venv says so", () => {
    const box = machine();
    box.write('/env/pyvenv.cfg', `home = ${box.path('/usr/bin')}\r\ninclude-system-site-packages = True\r\n`);
    expect(find(box, {}, 'env')).toMatchObject({ version: '3.12', sitePackages: [ownSite, ...systemSites] });
    expect(find(box, { PYTHONNOUSERSITE: '1' }, 'env')).toMatchObject({
      sitePackages: [ownSite, ...systemSites.slice(1)],
    });
  });

  it('is the one that a pyenv shim would start', () => {
    const box = machine();
    box.write('/pyenv/shims/python3');
    box.write('/pyenv/version', 'system\n');
    for (const version of ['3.11.9', '3.11.10']) {
      box.write(`/pyenv/versions/${version}/bin/python3`);
      box.folder(`/pyenv/versions/${version}/lib/python3.11/site-packages`);
    }
    box.write('/project/.python-version', '# pinned\n3.11\n');
    const PATH = box.list('/pyenv/shims', '/usr/bin');
    const inProject = { cwd: box.folder('/project/src') };
    expect(find(box, { PATH })).toMatchObject({ prefix: '/usr' });
    expect(find(box, { PATH }, undefined, inProject)).toMatchObject({ prefix: '/pyenv/versions/3.11.10' });
    expect(find(box, { PATH, PYENV_VERSION: '3.11.9' })).toMatchObject({ prefix: '/pyenv/versions/3.11.9' });
    expect(find(box, { PATH, PYENV_VERSION: '3.8' })).toMatchObject({ unavailable: 'not-found' });
  });

  it('is found in the layouts of Windows', () => {
    const box = new Sandbox();
    for (const file of ['/Python/python.exe', '/Python/python312.dll', '/env/Scripts/python.exe']) box.write(file);
    box.write('/env/pyvenv.cfg', 'version = 3.12.3');
    for (const prefix of ['/Python', '/env']) box.folder(`${prefix}/Lib/site-packages`);
    const on = (folder: string) => find(box, { PATH: box.path(folder) }, undefined, { platform: 'win32' });
    expect(on('/Python')).toMatchObject({ version: '3.12', sitePackages: ['/Python/Lib/site-packages'] });
    expect(on('/env/Scripts')).toMatchObject({ kind: 'venv', sitePackages: ['/env/Lib/site-packages'] });
  });
});

describe('installed wheels', () => {
  it('are named as pip names them, without what an interrupted pip left', () => {
    const box = new Sandbox();
    box.folder('/~orch-2.4.0.dist-info');
    box.write('/Jax_CUDA13.plugin-0.11.2+x.dist-info/RECORD', 'a/b.so,sha256=x,12\n"a/c,d",,\n"a/e","sha256=x",3\n');
    const wheels = wheelsIn(box.host(), box.root);
    expect(wheels).toMatchObject([{ name: 'jax-cuda13-plugin', version: '0.11.2+x' }]);
    expect(wheels.flatMap((wheel) => recordedFiles(box.host(), wheel))).toEqual([
      { path: 'a/b.so', size: 12 },
      { path: 'a/c,d', size: undefined },
      { path: 'a/e', size: 3 },
    ]);
  });
});
