import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { busyNode, tensorWork, trainer, working } from '../commands/top/machines';
import { waitFor } from '../commands/top/support';
import { cliPath } from '../support/cli';
import { isRunning, longestLine, onMachine, scratchFolder } from '../support/on-machine';
import { describeReal } from './describe-real';

const tmuxFile = '/usr/bin/tmux';

/** Starts `top` from a shell with job control, in a pseudo-terminal of 80 by 24 whose screen tmux keeps. */
async function inTerminal(profile, options = '', nodeOptions = '') {
  const machine = onMachine(profile, { logCalls: false });
  const socket = join(scratchFolder(), 'tmux');
  const env = { ...machine.env, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', PS1: 'ready> ' };
  const tmux = (...words) =>
    execFileSync(tmuxFile, ['-f', '/dev/null', '-S', socket, ...words], { env, encoding: 'utf8' });
  // Unlike bash, dash does not mend the terminal's modes after a job.
  tmux('new-session', '-d', '-c', scratchFolder(), '-x', '80', '-y', '24', 'dash', '-i');
  onTestFinished(() => void tmux('kill-server'));
  const ask = (format) => tmux('display-message', '-p', format).trim();
  const screen = () => tmux('capture-pane', '-p');
  const shows = (pattern) => waitFor(() => expect(screen()).toMatch(pattern));
  const type = (line) => tmux('send-keys', line, 'Enter');
  const state = () => [
    ask('#{alternate_on} #{cursor_flag} #{wrap_flag}'),
    String(execFileSync('stty', ['-g', '-F', ask('#{pane_tty}')])),
  ];

  await shows(/ready>/);
  const before = state();
  type(`${process.execPath} ${nodeOptions} ${cliPath} top --interval 0.2 ${options}`);
  await shows(/History/);
  expect(state()[0]).toMatch(/^1 0/);
  const shell = ask('#{pane_pid}');
  const pid = Number(readFileSync(`/proc/${shell}/task/${shell}/children`, 'utf8'));
  onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
  const isRestored = () => waitFor(() => expect(state()).toEqual(before));
  async function endsWith(code) {
    await waitFor(() => expect(isRunning(pid)).toBe(false));
    await isRestored();
    type('echo "exit=$?"');
    await shows(new RegExp(`exit=${code}$`, 'm'));
  }
  return { machine, tmux, ask, screen, shows, type, pid, isRestored, endsWith };
}

describeReal('top in a terminal', () => {
  it('has eight GPUs and their processes in 80 by 24, and follows a resize at once', async () => {
    const { tmux, screen, shows } = await inTerminal(busyNode(), '--interval 600');
    await shows(/7 +4000007 +alice/);
    expect(screen().match(/98 +91 +2 +31 +21 +419 +61\.0\/80 +698 +35 +1980 +power$/gm)).toHaveLength(8);
    tmux('resize-window', '-x', '120', '-y', '30');
    await shows(/7 +NVIDIA H100 80GB HBM3 .* power$/m);
    tmux('resize-window', '-x', '56', '-y', '12');
    await shows(/^GPU +History +SM +Tensor +DRAM .*Limit\n(.*power\n){8}… \d+ more lines/m);
    expect(longestLine(screen())).toBeLessThanOrEqual(56);
  });

  it.each(['C-c', 'q'])('gives the terminal back after the key %s', async (key) => {
    const { tmux, endsWith, screen } = await inTerminal(working());
    tmux('send-keys', key);
    await endsWith(0);
    expect(screen()).not.toContain('History');
  });

  it.each(['SIGTERM', 'SIGHUP', 'SIGQUIT'])('gives the terminal back after %s', async (signal) => {
    const { pid, endsWith } = await inTerminal(working());
    process.kill(pid, signal);
    await endsWith(0);
  });

  it.each(['SIGUSR2', 'SIGALRM', 'SIGXCPU', 'SIGPROF'])('gives the terminal back, and dies of %s', async (signal) => {
    const { pid, endsWith } = await inTerminal(working());
    process.kill(pid, signal);
    await endsWith(128 + constants.signals[signal]);
  });

  it('ends when its terminal is closed', async () => {
    const { tmux, pid } = await inTerminal(working());
    tmux('new-window');
    tmux('kill-window', '-t', ':0');
    await waitFor(() => expect(isRunning(pid)).toBe(false));
  });

  it('gives the terminal back after a bug, and leaves its words in sight', async () => {
    const bug = join(scratchFolder(), 'bug.cjs');
    writeFileSync(bug, "process.on('SIGUSR2', () => { throw new Error('planted'); });");
    const { pid, endsWith, screen } = await inTerminal(working(), '', `--require ${bug}`);
    process.kill(pid, 'SIGUSR2');
    await endsWith(70);
    expect(screen()).toContain('this is a bug in cuda-inspect: planted');
  });

  it('gives it back for Ctrl-Z and SIGTSTP, and takes it again at its new size', async () => {
    const { tmux, pid, type, shows, isRestored, endsWith } = await inTerminal(working());
    for (const [suspend, width, heading] of [
      [() => tmux('send-keys', 'C-z'), '120', /GPU +Name +History/],
      [() => process.kill(pid, 'SIGTSTP'), '80', /GPU +History/],
    ]) {
      suspend();
      await waitFor(() => expect(readFileSync(`/proc/${pid}/stat`, 'utf8')).toMatch(/\) T /));
      await isRestored();
      tmux('resize-window', '-x', width, '-y', '24');
      type('fg');
      await shows(heading);
    }
    tmux('send-keys', 'q');
    await endsWith(0);
  });

  it('marks a lost GPU as old, keeps its Xid in sight, and leaves the fix behind', async () => {
    const { machine, tmux, shows, screen, endsWith } = await inTerminal(busyNode());
    machine.update(busyNode({ 3: { xidEvents: [79] } }));
    await shows(/GPU 3: Xid 79\. /);
    machine.update(busyNode({ 3: { lost: true }, 4: { temperatureCelsius: 77 } }));
    await shows(/^✖ 1 GPU has fallen off the bus.*^ +3 +old [1-9] s +98 .*^ +4 +█+ [^\n]* 77 .*GPU 3: Xid 79/ms);
    expect(screen()).toMatch(/^old 3 +4000003/m);
    tmux('send-keys', 'q');
    await endsWith(1);
    expect(screen()).toContain('Fix: Reboot');
  });

  it('says that the driver hangs, goes on drawing, and still obeys Ctrl-C', async () => {
    const { machine, tmux, shows, endsWith } = await inTerminal(working());
    machine.update(working(), { faults: [{ call: 'nvmlDeviceGetPowerUsage', action: 'hang' }] });
    await shows(/old \d s +98 .*old figures: the driver has not answered for \d s/s);
    await shows(/has not answered for [4-9] s/);
    tmux('send-keys', 'C-c');
    await endsWith(1);
  });

  it('shows control characters in a name as text', async () => {
    const hostile = '\x1b]2;taken\x07\x1b[?1049l\r\n\x9b2J';
    const profile = working(tensorWork, [{ ...trainer, command: [hostile] }], { name: hostile });
    const { ask, screen, shows } = await inTerminal(profile);
    await shows(/4242 +alice +61440 +\\u001b\]2;taken\\u0007\\u001b\[\?1049l/);
    expect(screen()).toMatch(/^\S+Z +\\u001b\]2;taken/);
    expect(ask('#{alternate_on} #{pane_title}')).toMatch(/^1 (?!taken)/);
  });
}, [tmuxFile]);
