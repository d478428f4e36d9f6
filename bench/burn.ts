import { execFileSync, spawnSync } from 'node:child_process';
import { cli } from './measure';
import { report, reportAtLeast } from './report';

const seconds = '5';

function burn(...options) {
  const [file, ...words] = cli('burn', '-d', '0', '--json', ...options);
  return JSON.parse(spawnSync(file, words, { encoding: 'utf8' }).stdout);
}

export function benchBurn() {
  const theirs = Number(execFileSync('python3', ['bench/torch-product.py', seconds], { encoding: 'utf8' }));
  const [bf16] = burn('--only', 'bf16', '--seconds', seconds).results;
  const ours = bf16.status === 'pass' ? bf16.teraopsPerSecond : 0;
  reportAtLeast(
    "checked BF16 / PyTorch's 8192 product",
    ours / theirs,
    1.1,
    ' ×',
    `${bf16.detail}, against ${theirs.toFixed(0)} TFLOPS`,
  );

  const runs = Array.from({ length: 5 }, () => burn('--seconds', '8'));
  report('runs of burn that did not pass, of five in a row', runs.filter(({ ok }) => !ok).length, 0, '');
  const fp32 = runs.map(({ results }) => results[0]).sort((left, right) => left.percentOfPeak - right.percentOfPeak)[0];
  reportAtLeast('FP32 / its peak at the clock seen, in the slowest of them', fp32.percentOfPeak, 90, '%', fp32.detail);
}
