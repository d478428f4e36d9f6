import { readFileSync } from 'node:fs';
import { statFields } from '../../host/proc-stat';
import { writeResult } from '../streams';
import { Redrawer } from './redraw';

/** The alternate screen, without a cursor. */
const enterCodes = '\x1b[?1049h\x1b[?25l';
const leaveCodes = '\x1b[?25h\x1b[?1049l';

/** q, Ctrl-C and Ctrl-\. A terminal in raw mode sends no signals. */
const quitKeys = ['q', 'Q', '\x03', '\x1c'];
const suspendKey = '\x1a';

/**
 * The signals that end a process without an exit event. Those of a faulting instruction are left out, since it would
 * run again before any listener. A profiler has its own use for SIGPROF.
 */
const fatalSignals: NodeJS.Signals[] = [
  'SIGABRT',
  'SIGALRM',
  'SIGIO',
  'SIGPWR',
  'SIGSTKFLT',
  'SIGSYS',
  'SIGUSR2',
  'SIGVTALRM',
  'SIGXCPU',
  ...(process.execArgv.some((option) => /^--(cpu-prof|prof|inspect)/.test(option)) ? [] : (['SIGPROF'] as const)),
];

/** A job in the background, as under `timeout`, is stopped if it touches the keyboard. */
function isInForeground(): boolean {
  try {
    const [, , group, , , foreground] = statFields(readFileSync('/proc/self/stat', 'latin1'));
    return group === foreground || Number(foreground) <= 0;
  } catch {
    return true;
  }
}

/** Takes over the terminal, and gives it back as it was when it is closed, is suspended, or the process ends. */
export class Screen {
  private readonly redrawer = new Redrawer(process.stdout, { keepsHistory: false });
  private readonly undo: (() => void)[] = [];
  private isEntered = false;
  private keyboard: NodeJS.ReadStream | undefined;

  /** `render` is asked again whenever the size may have changed. */
  constructor(
    private readonly render: () => string,
    private readonly quit: () => void,
  ) {
    this.listen(process.stdout, 'resize', () => void this.draw());
    // The monitor runs before a bug is reported, whose words would vanish with the alternate screen.
    for (const event of ['uncaughtExceptionMonitor', 'exit']) this.listen(process, event, () => this.leave());
    if (process.platform !== 'win32') {
      this.listen(process, 'SIGQUIT', quit);
      for (const signal of fatalSignals) this.listen(process, signal, () => this.dieOf(signal));
      this.listen(process, 'SIGTSTP', this.onSuspendSignal);
      // After SIGSTOP the shell has put back its own modes.
      this.listen(process, 'SIGCONT', () => this.resume());
    }
    this.enter();
  }

  draw(): Promise<boolean> {
    return writeResult(this.redrawer.redraw(this.render()));
  }

  close(): void {
    this.leave();
    for (const step of this.undo.splice(0)) step();
  }

  private listen(emitter: NodeJS.EventEmitter, event: string, listener: () => void): void {
    emitter.on(event, listener);
    this.undo.push(() => emitter.off(event, listener));
  }

  private readonly onKeys = (keys: Buffer): void => {
    // An arrow or a function key arrives as an escape and letters, and F2's last is a Q.
    if (keys[0] === 0x1b) return;
    if (quitKeys.some((key) => keys.includes(key))) this.quit();
    else if (keys.includes(suspendKey) && process.platform !== 'win32') {
      // The whole job stops, as it would by the terminal's own signal, so the modes must be back before the shell is.
      this.suspend(0);
    }
  };

  private dieOf(signal: NodeJS.Signals): void {
    // With another listener, such as that of Node's --report-on-signal, the signal ends nothing.
    if (process.listenerCount(signal) > 1) return;
    this.close();
    process.kill(process.pid, signal);
  }

  private readonly onSuspendSignal = (): void => this.suspend(process.pid);

  private suspend(target: number): void {
    this.leave();
    process.off('SIGTSTP', this.onSuspendSignal);
    process.kill(target, 'SIGTSTP');
    process.on('SIGTSTP', this.onSuspendSignal);
    this.resume();
  }

  private resume(): void {
    this.leave();
    this.enter();
    // The news of a resize went to the shell meanwhile.
    process.kill(process.pid, 'SIGWINCH');
    void this.draw();
  }

  private enter(): void {
    this.isEntered = true;
    void writeResult(enterCodes);
    if (!process.stdin.isTTY || !isInForeground()) return;
    this.keyboard = process.stdin;
    // A terminal that has hung up fails every call, and SIGHUP ends the view.
    if (this.keyboard.listenerCount('error') === 0) this.keyboard.on('error', () => {});
    this.keyboard.setRawMode(true).on('data', this.onKeys).resume();
  }

  private leave(): void {
    if (!this.isEntered) return;
    this.isEntered = false;
    this.keyboard?.setRawMode(false).off('data', this.onKeys).pause();
    this.keyboard = undefined;
    void writeResult(leaveCodes);
  }
}
