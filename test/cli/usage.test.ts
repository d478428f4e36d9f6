import { describe, expect, it } from 'vitest';
import { h100, h100x8 } from '../fake/machines';
import { runCli, runJson } from '../support/cli';
import { onMachine } from '../support/on-machine';

const cli = (command, env = {}, options = {}) => runCli(command.split(' '), env, options);

describe('usage', () => {
  it.each([
    ['devcies', 'Did you mean devices?'],
    ['devices --jsno', 'Did you mean --json?'],
    ['devices extra', 'too many arguments'],
    ['devices --timeout soon', 'seconds above 0'],
    ['devices --timeout 0', 'seconds above 0'],
    ['devices --format csv', 'contradict'],
    ['devices -d gpu0', 'is not a CUDA index'],
    ['devices --demo -d 1', '--device 1 matches no GPU'],
    ['devices --libcuda /no/such/file', 'There is no such file'],
    ['devices --from /no/such/file', 'no such file or folder'],
    ['devices --from /', 'it is a folder'],
    ['devices --demo --from x', 'cannot be used with'],
    ['memory --demo --watch', 'needs this machine'],
    ['libs --python /no/such/venv', '--python'],
    ['explain', 'nothing to explain'],
  ])('"%s" is exit 2, with JSON', { tags: 'slow' }, (command, message) => {
    expect(runJson(command.split(' '), {})).toMatchObject({
      code: 2,
      json: { schemaVersion: 1, error: { message: expect.stringContaining(message) } },
    });
  });

  it('takes common options before the command too', () => {
    expect(cli('--demo --format csv -d 0 devices').stdout).toBe(cli('devices --demo --format csv -d 0').stdout);
    expect(cli('--demo --format csv devices').stdout).toMatch(/^cudaIndex,uuid,name,.*\n0,GPU-1111.*\n$/);
  });

  it('selects GPUs in each way', () => {
    const profile = h100x8();
    const { uuid } = profile.gpus[4];
    const list = `1,nvml:2,${uuid.slice(0, 14).toUpperCase()},0000${profile.gpus[6].pciBusId.toUpperCase()}`;
    expect(
      onMachine(profile)
        .json(['devices', '-d', list])
        .json.devices.map(({ nvmlIndex }) => nvmlIndex),
    ).toEqual([1, 2, 4, 6]);
  });

  it('gives the cause, not a usage error, for a CUDA index while CUDA is broken', () => {
    expect(onMachine(h100(), { libcuda: 'stub' }).json('devices -d 0')).toMatchObject({
      code: 1,
      ids: ['stub-libcuda'],
    });
  });

  it('colours only when asked to or on a terminal', { tags: 'slow' }, () => {
    const hasColor = (command, env) => cli(command, env).stdout.includes('\x1b[');
    expect(hasColor('devices --demo', {})).toBe(false);
    expect(hasColor('devices --demo', { FORCE_COLOR: '1' })).toBe(true);
    expect(hasColor('devices --demo --no-color', { FORCE_COLOR: '1' })).toBe(false);
    expect(hasColor('devices --demo --json', { FORCE_COLOR: '1' })).toBe(false);
  });

  it('reports a bug of its own as exit 70, with a stack only under --verbose', () => {
    const env = { NODE_OPTIONS: '--import=data:text/javascript,Array.prototype.toReversed=null' };
    expect(cli('devices --demo', env)).toMatchObject({
      code: 70,
      stderr: expect.stringMatching(/^cuda-inspect: this is a bug.*\n$/),
    });
    expect(cli('devices --demo --verbose', env).stderr).toContain('    at ');
  });
});

describe('explain', () => {
  it('takes a number, a name and a finding id', () => {
    expect(runJson(['explain', '803'], {}).json.matches).toMatchObject([
      { api: 'runtime', code: 803 },
      { api: 'driver', name: 'CUDA_ERROR_SYSTEM_DRIVER_MISMATCH' },
    ]);
    expect(runJson(['explain', 'CUDAERRORNODEVICE'], {}).json.matches[0]).toMatchObject({ api: 'runtime', code: 100 });
    expect(runJson(['explain', 'stub-libcuda'], {}).json.matches[0]).toMatchObject({
      api: 'finding',
      name: 'stub-libcuda',
    });
  });

  it('reads a log on standard input, as PowerShell saves it too', () => {
    const input = Buffer.from(
      '\ufeffstep 700\r\nNVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.\r\n',
      'utf16le',
    );
    expect(runJson(['explain'], {}, { input }).json.matches).toMatchObject([{ api: 'xid', code: 79 }]);
  });

  it('understands the commands that findings suggest', () => {
    expect(runJson(['explain', 'CUresult', '2'], {}).json.matches[0]).toMatchObject({ api: 'driver', code: 2 });
    expect(runJson(['explain', 'nvml', '18'], {}).json.matches[0]).toMatchObject({ api: 'nvml', code: 18 });
  });

  it('exits 1 when it recognises nothing', () => {
    expect(cli('explain cudaErrorNoDevce')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('cudaErrorNoDevice'),
    });
  });
});

it.each([
  ['selftest --only memory --timeout 0', 'selftest'],
  ['--from check graph show', 'graph show'],
  ['nope check', null],
  ['explain 803 --from machine.json', 'explain'],
  ['symbols -d 0', 'symbols'],
])('the error of "%s" names the command %s', (words, command) => {
  expect(runJson(words.split(' '), {})).toMatchObject({ code: 2, json: { command } });
});
