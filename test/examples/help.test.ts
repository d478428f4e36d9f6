// Runs each example of each command's help through a shell, as it is typed. A new example is run with no change here:
// on one fake H100, where it must print something and exit with 0. A row of `cases` asks for more, or for other things.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { commands } from '../../src/commands';
import { withNccl } from '../commands/nccl/support';
import { built } from '../commands/run/support';
import { waitFor } from '../commands/top/support';
import { h100, hgxH100, MiB } from '../fake/machines';
import { program } from '../observe/support';
import { onMachine } from '../support/on-machine';
import { processWith } from '../support/running-process';
import { exampleFolder } from './folder';

const oneGpu = () => onMachine(h100(), { runtimes: [12] });

const twoGpus = () => withNccl(2);

/** The fake's copies are real ones in host memory, so this GPU is small. */
function smallGpu() {
  const profile = h100();
  profile.gpus[0].memory = { totalBytes: 24 * MiB, reservedBytes: 0, usedBytes: 0 };
  profile.gpus[0].attributes.L2_CACHE_SIZE = MiB;
  return onMachine(profile);
}

const hasPrinted = ({ output }) => output !== '';
const hasLaunched = ({ machine }) => machine.calls().some(({ call }) => call === 'cuFuncSetAttribute');

/**
 * Each row whose pattern fits an example applies to it, and a later row outranks an earlier one. The output must match
 * `shows`, or the file `writes` must. An example with `isUnderWay` gets SIGINT once that is true.
 */
const cases = [
  [/^/, { machine: oneGpu, code: 0, shows: /\S/ }],
  [/^doctor/, { shows: /✔ GPU .*H100/ }],
  [/^check/, { shows: /Every requirement is met|^pass min-cuda/m }],
  [/^check --gpus 8/, { machine: () => onMachine(hgxH100()) }],
  // The fake driver has only some of the API, and no graphics. So some verdicts are no.
  [/^check --peers/, { machine: twoGpus, code: 1, shows: /✔ +peers.*✖ +feature|✖ +feature.*✔ +peers/s }],
  [/^selftest/, { code: 1, shows: /graphs/ }],
  [/^interop/, { code: 1, shows: /(opengl|vulkan).*(failed|skipped)/s }],
  // That depends on which graphics loaders this machine has.
  [/^interop$/, { code: expect.toBeOneOf([0, 1]) }],
  [/^(devices|memory|top)/, { shows: /H100|H200/ }],
  [/^memory --watch|^top(?!.*--(once|demo))/, { isUnderWay: hasPrinted }],
  [/^top .*gpu\.prom/, { writes: 'gpu.prom', shows: /^cuda_inspect_/m, isUnderWay: hasPrinted }],
  [/^(versions|libs)/, { shows: /libcudart/ }],
  [/^libs --pid/, { shows: /It has loaded no CUDA library/ }],
  [/^recommend/, { shows: /pip install/ }],
  [/^binary/, { shows: /sm_90/ }],
  [/^symbols/, { shows: /cu(da)?[A-Z]|graphs/ }],
  [/^symbols cudaThreadExit/, { code: 1, shows: /cudaDeviceReset/ }],
  [
    /^run/,
    {
      machine: () => ({ env: { LD_LIBRARY_PATH: built('new'), FAKE_DUMPS: built('dumps') } }),
      program: () => [built('program'), 'wild', 'sync'],
      code: 3,
      shows: /wild_store/,
    },
  ],
  [/^explain/, { shows: /CUDA_ERROR_|cudaError|Xid 79/ }],
  [/^(pools|graph dump)/, { program: () => [program(), 'dlsym', 'async=8', 'graph=3', 'launch=1'] }],
  [/^pools/, { shows: /Memory pools|"pools": \[/ }],
  [/^graph dump/, { shows: /Nodes +[35]:/ }],
  [/^graph show/, { shows: /Nodes +9:/ }],
  [/^graph diff/, { shows: /^removed|^No difference/m }],
  [/^graph show .*step\.svg/, { writes: 'step.svg', shows: /<\/svg>/ }],
  [/^burn/, { isUnderWay: hasLaunched, code: 1, shows: /interrupted/ }],
  [/^nccl/, { machine: twoGpus, shows: /right results/ }],
  [/^nccl --min-bandwidth/, { code: 1, shows: /GB\/s, below 400/ }],
  [/^peers/, { machine: twoGpus, shows: /NVLinks up/ }],
  [/^bandwidth/, { machine: smallGpu, shows: /within.*device/i }],
  [/^report/, { shows: /^Saved fleet\/|^## Diagnosis/m }],
  [/^diff/, { shows: /\d differences|All 3 machines are alike/ }],
  [/^report -o machine\.json/, { writes: 'machine.json', shows: /"toolVersion": "(?!0\.1\.0)/ }],
  [/^completion/, { shows: /complete|compdef/ }],
];

async function runExample(example, { machine: install, program, isUnderWay, writes }) {
  const machine = install();
  const { folder, path } = exampleFolder(program?.());
  const env = { PATH: path, LANG: 'C.UTF-8', ...machine.env };
  // No test can choose the id of its process.
  const line = example.includes('--pid') ? example.replace(/(?<=--pid )\d+/, await processWith(env)) : example;
  // The trap keeps the shell alive, to pass on the exit code of a command that was interrupted.
  const shell = spawn('/bin/sh', ['-c', `trap : INT; exec 2>&1; cuda-inspect ${line}`], {
    cwd: folder,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void (shell.exitCode === null && process.kill(-shell.pid, 'SIGKILL')));
  const ended = once(shell, 'close');
  let printed = '';
  shell.stdout.setEncoding('utf8').on('data', (text) => {
    printed += text;
  });
  const file = writes && join(folder, writes);
  const output = () => (file ? (existsSync(file) ? readFileSync(file, 'utf8') : '') : printed);
  if (isUnderWay) {
    await waitFor(() => expect(isUnderWay({ machine, output: output() }), printed).toBe(true));
    process.kill(-shell.pid, 'SIGINT');
  }
  const [code] = await ended;
  return { code, printed, output: output() };
}

for (const example of new Set(commands.flatMap(({ examples }) => examples.map(([line]) => line)))) {
  const needsNoGpu = /^explain|--demo/.test(example);
  it(`cuda-inspect ${example}`, { tags: needsNoGpu ? [] : ['slow'] }, async () => {
    const expected = Object.assign({}, ...cases.filter(([pattern]) => pattern.test(example)).map(([, row]) => row));
    const { code, printed, output } = await runExample(example, expected);
    expect(code, printed).toEqual(expected.code);
    expect(printed).not.toMatch(/^cuda-inspect: /m);
    expect(output).toMatch(expected.shows);
  });
}

it('has no row for an example that is gone', () => {
  const lines = commands.flatMap(({ examples }) => examples.map(([line]) => line));
  expect(cases.filter(([pattern]) => !lines.some((line) => pattern.test(line)))).toEqual([]);
});
