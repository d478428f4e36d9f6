import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import * as layout from '../../src/observe/layout';
import * as traceLayout from '../../src/observe/trace/layout';
import { scratchFolder } from '../support/on-machine';
import { observing, program } from './support';

const prebuilt = [`dist/observer-linux-${process.arch}.so`, `dist/launcher-linux-${process.arch}`];

it('the reader and the observer agree on every offset', () => {
  const { Settings, Run, GraphRecord, AccountRecord, Sample, Records } = layout;
  const { Frame, Origin, Kernel, Launch, OlderLaunch, Stream, Thread, ErrorRecord, Trace } = traceLayout;
  const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const claims = Object.entries({
    Settings,
    Run,
    GraphRecord,
    AccountRecord,
    Sample,
    Records,
    Frame,
    Origin,
    Kernel,
    Launch,
    OlderLaunch,
    Stream,
    Thread,
    Error: ErrorRecord,
    Trace,
  }).flatMap(([struct, { at, bytes }]) => [
    `sizeof(${struct}) == ${bytes}`,
    ...Object.entries(at).map(([member, offset]) => `__builtin_offsetof(${struct}, ${snakeCase(member)}) == ${offset}`),
  ]);
  const input = claims.map((claim) => `_Static_assert(${claim}, "${claim}");`).join('\n');
  const flags = ['-fsyntax-only', '-include', 'native/observer/failures/trace.h', '-x', 'c', '-'];
  expect(spawnSync('cc', flags, { input, encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
});

it.each(prebuilt)('%s needs no glibc after 2.28', (file) => {
  const minors = [...execFileSync('objdump', ['-T', file], { encoding: 'utf8' }).matchAll(/GLIBC_2\.(\d+)/g)];
  expect(minors.length).toBeGreaterThan(10);
  if (process.arch === 'x64') expect(Math.max(...minors.map(([, minor]) => Number(minor)))).toBeLessThanOrEqual(28);
});

it('the observer exports no name of the driver', () => {
  const names = execFileSync('nm', ['-D', '--defined-only', '--format=just-symbols', prebuilt[0]], {
    encoding: 'utf8',
  });
  expect(names.trim().split('\n').sort()).toEqual(['__asan_default_options', '__gmon_start__', 'dladdr', 'dlclose']);
});

it('the observer needs nothing that only glibc has, so a descendant that is built for musl starts', () => {
  const needed = execFileSync('nm', ['-D', '--undefined-only', prebuilt[0]], { encoding: 'utf8' });
  expect(needed).toMatch(/ w __register_atfork/);
  expect(needed).not.toMatch(/ U (dladdr1|dlvsym|gnu_|__\w+_chk\b)/);
});

it('where there is no prebuilt observer, one is compiled and kept, or the user is told what is missing', {
  tags: 'slow',
  timeout: 90_000,
}, () => {
  const [copy, cache] = [scratchFolder(), scratchFolder()];
  for (const part of ['bin', 'dist', 'native']) cpSync(part, join(copy, part), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  rmSync(join(copy, prebuilt[0]));
  const { env } = observing();
  const pools = (more) => {
    const words = [join(copy, 'bin/cuda-inspect.js'), 'pools', '--json', '--', program(), 'dlsym', 'async=1'];
    return JSON.parse(spawnSync(process.execPath, words, { env: { ...env, XDG_CACHE_HOME: cache, ...more } }).stdout);
  };
  expect(pools({ CC: 'no-such-cc' })).toMatchObject({ exitCode: 0, gaps: [expect.stringContaining('install gcc')] });
  rmSync(join(copy, prebuilt[1]));
  expect(pools({ CC: 'no-such-cc' }).error.message).toContain('install gcc');
  expect(pools().pools).toHaveLength(1);
  expect(pools({ CC: 'no-such-cc' }).pools).toHaveLength(1);
});
