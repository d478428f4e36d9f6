import { spawn, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { busyNode, tensorWork, trainer } from '../commands/top/machines';
import { valuesOf, waitFor } from '../commands/top/support';
import { activity, lostGpu, mig, noGpu } from '../fake/machines';
import { freePort } from '../support/free-port';
import { onMachine, scratchFolder } from '../support/on-machine';
import { describeReal, prometheusDir } from './describe-real';

const [promtoolFile, exporterFile] = ['promtool', 'prometheus-node-exporter'].map((name) =>
  join(prometheusDir, 'usr/bin', name),
);
const manual = readFileSync('docs/monitoring.md', 'utf8');

function promtool(words, options) {
  const { status, stdout, stderr } = spawnSync(promtoolFile, words, { encoding: 'utf8', ...options });
  expect(status, stdout + stderr).toBe(0);
}

const troubled = (xidEvents = []) =>
  busyNode({
    0: { xidEvents, recoveryAction: 0, sramThresholdExceeded: false, fanPercent: 40 },
    1: { activity: activity(), processes: [{ ...trainer, command: ['a"\\\n\x1b[2J}é'] }] },
    2: { lost: true },
  });

/** Leaves `top -o` running on a node with an Xid, an idle holder with a hostile name, and a lost GPU. */
async function keepWriting(folder) {
  const machine = onMachine(troubled());
  const file = join(folder, 'gpu.prom');
  machine.start(['top', '--interval', '0.2', '-o', file]);
  await waitFor(() => expect(existsSync(file)).toBe(true));
  machine.update(troubled([48]));
  const text = await waitFor(() => {
    const written = readFileSync(file, 'utf8');
    for (const part of ['code="48"', 'idle-holder']) expect(written).toContain(part);
    return written;
  });
  return { machine, text };
}

function dividedGpu() {
  const machine = mig();
  for (const part of [machine.gpus[0], ...machine.gpus[0].migInstances]) part.activity = tensorWork;
  return machine;
}

describeReal('Prometheus', () => {
  it.each([
    ['top --once --interval 0.01', dividedGpu],
    ['doctor', lostGpu],
    ['check --gpus 2', dividedGpu],
    ['doctor', noGpu],
  ])('promtool accepts the metrics of %s', (command, profile) => {
    const { stdout } = onMachine(profile()).run(`${command} --format prometheus`);
    expect(valuesOf(stdout, 'ok')).toHaveLength(1);
    promtool(['check', 'metrics'], { input: stdout });
  });

  it("the manual's metrics exist, and each of its alerts fires on what top wrote", async () => {
    const cwd = scratchFolder();
    const { text } = await keepWriting(cwd);
    promtool(['check', 'metrics'], { input: text });
    const named = [...manual.matchAll(/^\| `((?:gpu|process)_\w+)/gm)].map(([, name]) => name);
    expect(named.length).toBeGreaterThan(30);
    expect(named.filter((name) => valuesOf(text, name).length === 0)).toEqual([]);

    const [, rules] = /^```yaml\n(.*?)^```/ms.exec(manual);
    writeFileSync(join(cwd, 'rules.yml'), rules);
    promtool(['check', 'rules', 'rules.yml'], { cwd });

    // promtool's clock starts at 0, and the file is never written again.
    const seriesOf = (metrics) =>
      [...metrics.matchAll(/^(cuda_inspect_(\w+).*) (\S+)$/gm)].map(([, series, name, value]) => ({
        series,
        values: `${name.endsWith('timestamp_seconds') ? 0 : value}+0x70`,
      }));
    const firing = (time, names) => ({
      expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: time,
      exp_samples: names.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
    });
    const after = (metrics, ...checks) => ({
      interval: '1m',
      input_series: seriesOf(metrics),
      promql_expr_test: checks,
    });
    const onceOn = (profile) => onMachine(profile).run('top --once --interval 0.01 --format prometheus').stdout;
    const tests = [
      after(
        text,
        firing('2m', ['GpuDoesNotAnswer', 'GpuFinding', 'GpuXid']),
        firing('65m', ['GpuDoesNotAnswer', 'GpuFinding', 'GpuHeldButIdle', 'GpuMetricsAreOld']),
      ),
      after(onceOn(noGpu()), firing('2m', ['GpuStateUnknown'])),
      after(onceOn(busyNode()), firing('2m', [])),
    ];
    writeFileSync(join(cwd, 'tests.yml'), JSON.stringify({ rule_files: ['rules.yml'], tests }));
    promtool(['test', 'rules', 'tests.yml'], { cwd });
    expect(rules.match(/- alert:/g)).toHaveLength(6);
  });

  it("node_exporter, as another user, serves top's file beside doctor's", async () => {
    const folder = scratchFolder();
    chmodSync(folder, 0o755);
    const { machine } = await keepWriting(folder);
    writeFileSync(join(folder, 'doctor.prom'), machine.run('doctor --passive --format prometheus').stdout);
    const address = `127.0.0.1:${await freePort()}`;
    const words = ['--collector.disable-defaults', '--collector.textfile', `--collector.textfile.directory=${folder}`];
    const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
    const exporter = spawn(exporterFile, [...words, `--web.listen-address=${address}`], { stdio: 'ignore', ...user });
    onTestFinished(() => void exporter.kill('SIGKILL'));
    const scrape = async () => (await fetch(`http://${address}/metrics`)).text();
    await waitFor(scrape);

    // Some of these meet a rename.
    for (let count = 0; count < 20; count++) {
      const served = await scrape();
      expect(served).toContain('node_textfile_scrape_error 0');
      expect(served).not.toMatch(/^promhttp_metric_handler_errors_total\S* [^0]/m);
      expect(valuesOf(served, 'gpu_temperature_celsius')).toEqual(Array(14).fill(35));
      expect(served).toContain(String.raw`name="a\"\\\\n\\u001b[2J}é"`);
    }
  });
}, [promtoolFile, exporterFile]);
