import { execFileSync } from 'node:child_process';
import { cliPath } from '../test/support/cli';
import { report } from './report';

const loops = {
  step: ["a transformer's training step", 1.02],
  launch: ['a tiny PyTorch launch', 1.25],
  replay: ['a replay of a graph of 1,000 kernels', 1.02],
};

export function benchRun() {
  const words = ['bench/run-costs.py', process.execPath, cliPath, 'run', '--'];
  const { growth, ...figures } = JSON.parse(execFileSync('python3', words, { encoding: 'utf8' }));
  for (const [loop, [name, limit]] of Object.entries(loops)) {
    const { microseconds, run, blocking } = figures[loop];
    const beside = `${microseconds.toFixed(2)} µs alone; ${blocking.toFixed(2)} × with CUDA_LAUNCH_BLOCKING=1`;
    report(`${name}, under run / alone`, run, limit, ' ×', beside);
  }
  report('peak memory under run, after 30,000 more launches / before', growth, 1.01, ' ×');
}
