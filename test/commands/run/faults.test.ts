import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { recordedDump } from '../../formats/recorded-dumps';
import { runCli } from '../../support/cli';
import { built, lineOf, running } from './support';

const wildStore = { name: 'wild_store(float*, long)', mangledName: '_Z10wild_storePfl' };
const linesOf = (candidates) => candidates.map(({ stack }) => stack[0].line);

describe("a kernel's fault", () => {
  it('is traced to its launch, 50 launches before the wait, and leaves no dump behind', () => {
    const { json, cwd, temporary } = running();
    const answer = json('tame sync wild healthy=50 sync');
    expect(answer).toMatchObject({ status: 'broken', code: 3, exitCode: 3, gaps: [] });
    expect(answer.failure).toMatchObject({
      kind: 'kernel-fault',
      rank: null,
      deviceUuid: 'GPU-abababab-abab-abab-abab-abababababab',
      call: 'cuStreamSynchronize',
      status: 700,
      kernel: wildStore,
      source: { file: '/home/user/job/failures.cu', line: 11 },
      dumpFile: null,
    });
    expect([answer.failure.stack[0], answer.failure.noticedAt[0]]).toMatchObject([
      { ...lineOf('wild'), function: 'take_step' },
      lineOf('sync'),
    ]);
    expect([...readdirSync(cwd), ...readdirSync(temporary)]).toEqual([]);
  });

  it('is shown after the output, on standard error', () => {
    const { stdout, stderr } = running({ COLUMNS: '300' }).text('assert healthy=3 sync');
    expect(stdout).toBe('buffered output\nfailed: 710, and then 710\nthe exit handler ran\n');
    expect(stderr).toMatch(
      /failed an assertion\.\s+Kernel +asserting\n +Source +\S+failures.cu:19\n +Thread +block \(1, 0, 0\), thread \(9, 0, 0\)\n +Launched at +\S+program.c:\d+ in take_step/,
    );
  });

  it('inside a graph is traced to where it was captured', () => {
    const { failure } = running().json('begin healthy=5 wild healthy=5 end replay replay sync');
    expect(failure.stack[0]).toMatchObject(lineOf('wild'));
    expect(failure.candidates).toMatchObject([{ launchCount: 2 }]);
    expect(failure.candidates[0].graphLaunch[0]).toMatchObject(lineOf('replay'));
  });

  it('lists the launches that could be the one, and names no line', () => {
    const { failure } = running().json('tame wild sync');
    expect(failure).toMatchObject({ kernel: wildStore, stack: [] });
    expect(linesOf(failure.candidates)).toEqual([lineOf('tame').line, lineOf('wild').line]);
  });

  it('keeps the frames that all of those launches share', () => {
    const { failure } = running().json('helper sync');
    expect(failure.stack).toMatchObject([lineOf('in-helper')]);
    expect(failure.candidates.map(({ stack }) => stack[1].line)).toEqual([
      lineOf('helper-first').line,
      lineOf('helper-second').line,
    ]);
  });

  it.each(['sync', 'device-sync', 'event', 'query'])('clears the launches before a %s', { tags: 'slow' }, (wait) => {
    expect(linesOf(running().json(`tame ${wait} wild sync`).failure.candidates)).toEqual([lineOf('wild').line]);
  });

  it('tells launches of one kernel apart by their sizes', () => {
    const { failure } = running().json('other-size misaligned sync');
    expect(linesOf(failure.candidates)).toEqual([lineOf('misaligned').line]);
  });

  it('is found after far more launches than are kept', () => {
    const { failure } = running().json('healthy=50000 sync wild healthy=50 sync');
    expect(failure.stack[0]).toMatchObject(lineOf('wild'));
    expect(failure.limits.join()).not.toContain('are kept');
  });

  it('keeps a launch in mind for as long as nothing has waited for it', () => {
    const { json } = running();
    expect(linesOf(json('wild healthy=9000 tame sync').failure.candidates)).toEqual([
      lineOf('wild').line,
      lineOf('tame').line,
    ]);
    expect(json('healthy=20000 wild sync').failure.stack[0]).toMatchObject(lineOf('wild'));
  });

  it('of the first rank to fail comes first', () => {
    const script = 'RANK=0 $0 sleep=300 alloc=70 & RANK=1 SLURM_PROCID=5 $0 wild sync; wait; exit 1';
    expect(running().json(['sh', '-c', script, built('program')])).toMatchObject({
      failure: { rank: 1, kind: 'kernel-fault' },
      otherFailures: [{ rank: 0, kind: 'out-of-memory' }],
    });
  });

  it('is traced in a forked child', () => {
    const { failure, processes } = running().json('fork wild sync');
    expect(failure).toMatchObject({ pid: processes[1].pid, kind: 'kernel-fault' });
    expect(failure.stack[0]).toMatchObject(lineOf('wild'));
  });

  it('has its dump kept by -o, which explain reads', () => {
    const { json, cwd, env } = running();
    const { failure } = json('misaligned sync', '-o', 'dumps');
    expect(readFileSync(join(cwd, failure.dumpFile))).toEqual(recordedDump('misaligned'));
    const { code, stdout } = runCli(['explain', '--json', failure.dumpFile], env, { cwd });
    const { kind, kernel, source, block, thread, status } = failure;
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({
      code: 0,
      failure: { kind, kernel, source, block, thread, status },
    });
  });
});

describe('the program ends as it would have alone', () => {
  it.each(['wild sync', 'assert sync', 'wild host sync', 'wild nccl sync', 'wild ignore', 'many-arguments threads'])(
    '%s',
    (steps) => {
      const { json, alone } = running();
      expect(json(steps)).toMatchObject(alone(steps));
    },
  );

  it.each([
    'wild device-sync',
    'wild-on-legacy sync',
    'wild read',
    'wild free',
    'wild event',
    'wild query',
    'misaligned healthy sync',
    'begin wild end replay sync',
  ])('%s', { tags: 'slow' }, (steps) => {
    const { json, alone } = running();
    expect(json(steps)).toMatchObject({ ...alone(steps), code: 3, status: 'broken' });
  });

  it('also on a driver that announces its dump in other words', () => {
    const { json, alone } = running({ FAKE_NOTICE: '' });
    expect(json('assert sync')).toMatchObject({ ...alone('assert sync'), failure: { kind: 'assertion', status: 710 } });
  });

  it("also where the debugger library's exit handlers would crash it", () => {
    const { json, alone } = running({ FAKE_BUSY_AT_EXIT: '1' });
    expect(json('assert sync')).toMatchObject({ ...alone('assert sync'), code: 3, failure: { thread: [9, 0, 0] } });
  });

  it('also where it launches while that library starts, and calls the driver itself', () => {
    const { json, alone } = running({ FAKE_NO_DELAY: '1' });
    const steps = 'healthy assert healthy sync';
    expect(json(steps)).toMatchObject({ ...alone(steps), code: 3, failure: { kind: 'assertion' } });
  });

  it('a crash of that library before the dump is still a fault', () => {
    const answer = running({ FAKE_CRASH_BEFORE_DUMP: '1' }).json('wild sync');
    expect(answer).toMatchObject({ signal: 'SIGSEGV', status: 'broken', failure: { kind: 'kernel-fault' } });
    expect(answer.failure.limits).toContainEqual(expect.stringContaining('may be what crashed'));
  });

  it('or else the answer names the fault, and says that the dump may have crashed the program', () => {
    const { signal, failure } = running({ FAKE_CRASH_AFTER_DUMP: '1' }).json('wild sync');
    expect([signal, failure.kernel, failure.stack[0]]).toMatchObject(['SIGSEGV', wildStore, lineOf('wild')]);
    expect(failure.limits).toContainEqual(expect.stringContaining('may be what crashed'));
  });

  it('and a healthy one gets one line', () => {
    expect(running().text('healthy=9 sync')).toMatchObject({
      code: 0,
      stderr: 'cuda-inspect: No CUDA failure was seen.\n',
    });
  });
});

describe('with no dump', () => {
  it.each([
    ['give --dump to take one, unless several processes may fault', {}, ['--no-dump']],
    ['settings of its own', { CUDA_COREDUMP_FILE: 'mine' }, []],
    ['a debugger or a profiler', { CUDA_INJECTION64_PATH: 'tool.so' }, []],
    ['libcudadebugger.so.1', { LD_LIBRARY_PATH: built('bare') }, []],
    ['MPS', { CUDA_MPS_PIPE_DIRECTORY: '/run/mps' }, []],
    ['driver 555', { LD_LIBRARY_PATH: built('old'), FAKE_VERSION: '12020' }, []],
  ])('the answer is smaller, and says why: %s', (why, env, options) => {
    const { json, alone } = running(env);
    const steps = 'tame sync wild healthy=2 sync';
    const answer = json(steps, ...options);
    expect(answer).toMatchObject({
      ...alone(steps),
      failure: { kind: 'kernel-fault', kernel: null, stack: [], limits: [expect.stringContaining(why)] },
    });
    expect(linesOf(answer.failure.candidates)).toEqual([lineOf('wild').line, lineOf('healthy').line]);
  });

  it('is the default, unless a dump is to be kept', () => {
    const { json } = running({}, []);
    const kernels = [[], ['-o', 'kept']].map((options) => json('wild healthy sync', ...options).failure.kernel);
    expect(kernels).toEqual([null, wildStore]);
  });

  it('the only launch under way is the one', () => {
    const { failure } = running({}, []).json('healthy sync wild sync');
    expect([failure.kernel, failure.stack[0]]).toMatchObject([wildStore, lineOf('wild')]);
  });

  it('a program that sets its own dump attributes has only those', () => {
    const { json, alone, cwd } = running();
    expect(json('own-dump wild sync')).toMatchObject({ ...alone('own-dump wild sync'), code: 3 });
    expect(readdirSync(cwd)).toEqual([]);
  });
});

it('a program with no debug information gets its function, and no line', () => {
  const { failure } = running().json([built('no-lines'), 'wild', 'sync']);
  expect(failure.stack[0]).toMatchObject({
    file: built('no-lines'),
    line: null,
    function: expect.stringMatching(/main|take_step/),
  });
  expect(failure.limits.join()).toContain('-g adds');
});
