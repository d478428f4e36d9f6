import { execFileSync } from 'node:child_process';
import { cliPath } from '../test/support/cli';
import { median } from './measure';
import { report } from './report';

const loops = {
  step: ["a transformer's training step", 1.02],
  launch: ['a tiny PyTorch launch', 1.25],
  replay: ['a replay of a graph of 1,000 kernels', 1.02],
};

/** Two processes differ by about as much as the effect, and only so many fit on a GPU at once. */
const waveCount = 3;

export function benchRun() {
  const words = ['bench/run-costs.py', process.execPath, cliPath, 'run', '--'];
  const waves = Array.from({ length: waveCount }, () =>
    JSON.parse(execFileSync('python3', words, { encoding: 'utf8' })),
  );
  for (const [loop, [name, limit]] of Object.entries(loops)) {
    const [microseconds, blocking] = ['microseconds', 'blocking'].map((key) =>
      median(waves.map((wave) => wave[loop][key])),
    );
    const pairs = waves.flatMap((wave) => wave[loop].pairs).sort((left, right) => left - right);
    const beside = `${microseconds.toFixed(2)} µs alone; ${blocking.toFixed(2)} × with CUDA_LAUNCH_BLOCKING=1`;
    report(
      `${name}, under run / alone`,
      median(pairs),
      limit,
      ' ×',
      `${beside}; of ${pairs.map((ratio) => ratio.toFixed(3)).join(' ')}`,
    );
  }
  const growth = Math.max(...waves.map((wave) => wave.growth));
  report('peak memory under run, after 30,000 more launches / before', growth, 1.01, ' ×');
}
