import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { runJson } from '../test/support/cli';
import { cleanEnv, median } from './measure';
import { report } from './report';
import torchScript from './torch-copies.py';

const rounds = 5;

const listed = (values, digits) => values.map((value) => value.toFixed(digits)).join(', ');

function runBoth() {
  const { code, json, stdout, seconds } = runJson(['bandwidth', '-d', '0'], cleanEnv);
  assert.deepEqual({ code, status: json.status }, { code: 0, status: 'ok' }, stdout);
  const byId = (key) => Object.fromEntries(json.results.map((result) => [result.id, result[key]]));
  const output = execFileSync('python3', ['-c', torchScript, JSON.stringify(byId('copyBytes'))], { encoding: 'utf8' });
  return { seconds, ours: byId('gigabytesPerSecond'), theirs: JSON.parse(output) };
}

/** The best run of each counts: where a process gets its pages, and other traffic on the host, can only slow a copy. */
export function benchBandwidth() {
  const runs = Array.from({ length: rounds }, runBoth);
  for (const id of Object.keys(runs[0].ours)) {
    const [ours, theirs] = ['ours', 'theirs'].map((side) => runs.map((run) => run[side][id]));
    if (theirs[0] === undefined) {
      console.log(`     ${id}: ${listed(ours, 1)} GB/s`);
      continue;
    }
    const distance = 100 * Math.abs(Math.max(...ours) / Math.max(...theirs) - 1);
    report(`${id}, distance from PyTorch`, distance, 5, '%', `${listed(ours, 1)} against ${listed(theirs, 1)} GB/s`);
  }
  const seconds = runs.map((run) => run.seconds);
  report('bandwidth, the whole command', median(seconds), 3, ' s', `of ${listed(seconds, 2)}`);
}
