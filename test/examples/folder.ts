// The working folder of the examples in the help. It has each file that they name.
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { library, zip } from '../formats/gpu-code/bytes';
import { folderWith } from '../formats/gpu-code/support';
import { cliPath } from '../support/cli';

const fixture = (path) => readFileSync(join('test/fixtures', path));

const healthy = fixture('snapshots/format-1/h100.json');
const graph = fixture('graphs/fork-join-verbose.dot');
const kernels = library(['sm_80', 'sm_90', 'sm_120']);

const files = {
  'machine.json': healthy,
  'good.json': healthy,
  'bad.json': fixture('snapshots/format-1/h100-old-compat.json'),
  'last-week.json': healthy,
  'fleet/node1.json': healthy,
  'fleet/node2.json': healthy,
  'fleet/node3.json': healthy,
  'train.log': fixture('logs/failed/assert-then-cublas.txt'),
  'train.py': '',
  'step.dot': graph,
  'old.dot': graph,
  'new.dot': fixture('graphs/cupy.dot'),
  'cuda-graphs/step.dot': graph,
  'run1/step.dot': graph,
  'run2/step.dot': graph,
  'libkernels.so': kernels,
  'my.whl': zip({ 'my/_C.so': kernels }),
  'site-packages/torch/lib/libtorch_cuda.so': kernels,
  '.venv/pyvenv.cfg': 'version = 3.12.3\n',
  '.venv/lib/python3.12/site-packages/empty.py': '',
};

/** Both `./app` and `python train.py` start `program`, which is a list of words. */
export function exampleFolder(program = ['true']) {
  const start = `exec ${program.map((word) => `'${word}'`).join(' ')}`;
  const scripts = {
    app: start,
    '.bin/python': `test -f "$1" && ${start}`,
    // This stands for fish's own `source`. test/real/completion.test.ts gives the script to a real fish.
    '.bin/source': 'exec cat',
  };
  const folder = folderWith({
    ...files,
    ...Object.fromEntries(Object.entries(scripts).map(([name, line]) => [name, `#!/bin/sh\n${line}\n`])),
  });
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  symlinkSync(cliPath, join(folder, '.bin/cuda-inspect'));
  return { folder, path: `${folder}/.bin:${dirname(process.execPath)}:/usr/bin:/bin` };
}
