// The process in which the built CLI runs again and again.
const childProcess = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { join } = require('node:path');
const { Readable } = require('node:stream');

const folder = process.argv[2];
const requests = fs.openSync(join(folder, 'requests'), 'r');
const replies = fs.openSync(join(folder, 'replies'), 'w');

const { saveCompiledCode } = require('./compiled-code.cjs');
const { readLine } = require('./lines.cjs');
const { lendProbe, trimProbePool } = require('./probe-pool.cjs');
const { startAfresh } = require('./start-afresh.cjs');

const asList = (items) => Buffer.from(items.map((item) => `${item}\0`).join(''));

function modulesFor({ argv, env }) {
  // The kernel's lists are those with which this process started.
  const ownLists = {
    '/proc/self/cmdline': asList([process.execPath, ...argv]),
    '/proc/self/environ': asList(Object.entries(env).map(([name, value]) => `${name}=${value}`)),
  };
  return {
    'node:fs': {
      ...fs,
      closeSync: (descriptor) => descriptor > 2 && fs.closeSync(descriptor),
      readFileSync: (path, encoding) =>
        (encoding ? ownLists[path]?.toString(encoding) : ownLists[path]) ?? fs.readFileSync(path, encoding),
    },
    'node:child_process': {
      ...childProcess,
      spawn: (file, args, options) =>
        args.at(-1)?.endsWith('/dist/probe.js') ? lendProbe(args, options) : childProcess.spawn(file, args, options),
    },
  };
}

async function runToItsEnd(request) {
  const input = Readable.from([Buffer.from(request.input, 'base64')], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: input, configurable: true });
  startAfresh(request, modulesFor(request));
  // Without a turn of the event loop, a run that never waits would not be told that it is over.
  setImmediate(() => {});
  await once(process, 'beforeExit');
  for (const listener of process.listeners('exit')) listener();
  for (const event of ['exit', 'uncaughtException']) process.removeAllListeners(event);
  saveCompiledCode();
  trimProbePool();
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return status;
}

async function serve() {
  process.removeAllListeners('exit');
  for (let line = readLine(requests); line; line = readLine(requests))
    fs.writeSync(replies, `${await runToItsEnd(JSON.parse(line))}\n`);
  fs.rmSync(folder, { recursive: true });
}

void serve();
