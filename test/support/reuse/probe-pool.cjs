// Lends the CLI real processes as its probes. One that hangs, crashes or is killed at its work is gone, as a probe is.
const { spawn } = require('node:child_process');
const { EventEmitter } = require('node:events');
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { PassThrough, Writable } = require('node:stream');

const mostKept = 16;

let free = [];
/** By pid. */
const lent = new Map();

const reallyKill = process.kill.bind(process);
process.kill = (pid, signal) => (signal === 'SIGKILL' && lent.get(-pid)?.dismiss()) || reallyKill(pid, signal);

/** The loader reads its variables once, and remembers which of its folders are missing. */
function loaderStateOf(env) {
  const folders = (env.LD_LIBRARY_PATH ?? '').split(':').flatMap((folder) => [folder, join(folder, 'glibc-hwcaps')]);
  return JSON.stringify([Object.entries(env).filter(([name]) => name.startsWith('LD_')), folders.map(existsSync)]);
}

function setAwaited({ child }, isAwaited) {
  for (const handle of [child, child.stdin, child.stdio[3]]) isAwaited ? handle.ref() : handle.unref();
}

/** What the CLI takes for its child process. */
class Loan extends EventEmitter {
  exitCode = null;
  signalCode = null;
  isAtWork = false;

  constructor(host, start) {
    super();
    const { child } = host;
    Object.assign(this, { host, pid: child.pid });
    this.stdin = new Writable({
      write: (request, _encoding, done) => {
        this.isAtWork = true;
        child.stdin.write(request);
        done();
      },
    });
    this.stdio = [this.stdin, null, null, new PassThrough()];
    child.stdin.write(`${JSON.stringify(start)}\n`);
    child.stdio[3].on('data', (text) => this.receive(text));
    for (const event of ['exit', 'close']) child.on(event, (code, signal) => this.end(event, code, signal));
    setAwaited(host, true);
  }

  receive(text) {
    if (text.endsWith('{"done":true}\n')) this.isAtWork = false;
    if (text !== 'clean\n') return void this.stdio[3].write(text);
    lent.delete(this.pid);
    free.unshift(this.host);
    this.host.child.removeAllListeners().stdio[3].removeAllListeners('data');
    setAwaited(this.host, false);
    for (const event of ['exit', 'close']) this.end(event, null, 'SIGKILL');
  }

  end(event, exitCode, signalCode) {
    Object.assign(this, { exitCode, signalCode });
    setImmediate(() => this.emit(event, exitCode, signalCode));
  }

  /** Takes the place of SIGKILL for a probe that has answered everything. */
  dismiss() {
    if (!this.isAtWork) this.host.child.stdin.write('\n');
    return !this.isAtWork;
  }

  unref() {}
}

function startHost(loaderState, options) {
  const child = spawn(process.execPath, [join(__dirname, 'probe-host.cjs')], options);
  child.stdin.on('error', () => {});
  child.stdio[3].setEncoding('utf8').on('error', () => {});
  return { child, loaderState };
}

exports.lendProbe = (argv, options) => {
  const { env, cwd = process.cwd() } = options;
  const loaderState = loaderStateOf(env);
  const host = free.find((each) => each.loaderState === loaderState) ?? startHost(loaderState, options);
  free = free.filter((each) => each !== host);
  const loan = new Loan(host, { argv, env, cwd });
  lent.set(loan.pid, loan);
  return loan;
};

exports.trimProbePool = () => {
  lent.clear();
  for (const { child } of free.splice(mostKept)) child.kill('SIGKILL');
};
