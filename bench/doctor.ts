import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { installMachine } from '../test/fake/install';
import { h100 } from '../test/fake/machines';
import { library } from '../test/host/compile';
import { cleanEnv, cli, interleavedMedians, peakMegabytes } from './measure';
import { report, reportRatio } from './report';

export function benchDoctor() {
  const commands = [cli('doctor'), cli('check'), ['python3', '-m', 'torch.utils.collect_env']];
  const [doctorMs, checkMs, collectEnvMs] = interleavedMedians(commands, { pauseMs: 200, rounds: 7 });
  reportRatio('doctor / torch.utils.collect_env', doctorMs, collectEnvMs, 1 / 8);
  reportRatio('check / torch.utils.collect_env', checkMs, collectEnvMs, 1 / 10);
  report('largest process of doctor', peakMegabytes(commands[0], cleanEnv), 200, ' MB');
}

/** A venv with `count` packages of ten libraries each. One package in five links to the CUDA runtime. */
function environmentWith(folder, count) {
  const site = join(folder, 'lib/python3.12/site-packages');
  const write = (path, contents) => {
    mkdirSync(dirname(join(site, path)), { recursive: true });
    writeFileSync(join(site, path), contents);
  };
  write('../../../pyvenv.cfg', 'version = 3.12.3\n');
  const [plain, tied] = [[], ['libcudart.so.13']].map((needs) => library('_ext.abi3.so', { needs }));
  for (let place = 0; place < count; place++) {
    const files = [...'abcdefghij'].map((letter) => `package${place}/_${letter}.abi3.so`);
    for (const file of files) write(file, place % 5 === 0 ? tied : plain);
    write(`package${place}-1.0.dist-info/RECORD`, files.map((file) => `${file},sha256=,\n`).join(''));
    write(`package${place}-1.0.dist-info/METADATA`, `Requires-Dist: package${Math.max(0, place - 1)}\n`);
  }
  return folder;
}

export function benchPackages() {
  const machine = installMachine(h100(), { runtimes: [13], logCalls: false });
  const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-bench-'));
  try {
    const env = { ...cleanEnv, ...machine.env };
    const commands = [1000, 100].map((count) =>
      // Nothing in the environment has the runtime that its packages link to.
      cli(
        'doctor',
        '--ignore',
        'package-library-missing',
        '--python',
        environmentWith(join(folder, `${count}`), count),
      ),
    );
    reportRatio('doctor on 10,000 native files / on 1,000', ...interleavedMedians(commands, { env, rounds: 3 }), 10);
    report('largest process of doctor, 10,000 native files', peakMegabytes(commands[0], env), 200, ' MB');
  } finally {
    machine.remove();
    rmSync(folder, { recursive: true });
  }
}
