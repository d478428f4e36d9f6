// A process that is one probe after another. The real loader loads the fake driver for each, and unloads it after.
const fs = require('node:fs');
const koffi = require('koffi');
const { saveCompiledCode } = require('./compiled-code.cjs');
const { readLine } = require('./lines.cjs');
const { startAfresh } = require('./start-afresh.cjs');

const unread = [];
function nextLine() {
  if (unread.length === 0) unread.push(...(readLine(0)?.match(/.*\n/g) ?? process.exit()));
  return unread.shift();
}

const mappedFiles = () => new Set(fs.readFileSync('/proc/self/maps', 'latin1').match(/ \/.*/g));
const ownFileCount = mappedFiles().size;
const libraries = [];

const allocatedKib = () => Number(/VmData:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'latin1'))[1]);
const mostAllocatedKib = allocatedKib() + 2 ** 20;

function serveOnce(start) {
  return new Promise((dismissed) => {
    let rest = Buffer.alloc(0);
    // An empty line ends the probe's input.
    const readRequests = (buffer) => {
      if (rest.length === 0) rest = Buffer.from(nextLine().replace(/^\n/, ''));
      const length = rest.copy(buffer);
      rest = rest.subarray(length);
      if (length === 0) dismissed();
      return length;
    };
    const load = (file) => {
      const library = koffi.load(file);
      if (file) libraries.push(library);
      return library;
    };
    const readSync = (descriptor, ...others) =>
      descriptor === 0 ? readRequests(...others) : fs.readSync(descriptor, ...others);
    startAfresh(start, { 'node:fs': { ...fs, readSync }, koffi: { ...koffi, load } });
  });
}

async function serve() {
  for (;;) {
    await serveOnce(JSON.parse(nextLine()));
    saveCompiledCode();
    for (const library of libraries.splice(0).reverse()) library.unload();
    // A library that stays would keep its state, and would answer for the next one of its name.
    if (mappedFiles().size !== ownFileCount) process.exit();
    // What a probe leaves on a fake GPU stays in this process, and Linux will not fork one with 80 GB.
    if (allocatedKib() > mostAllocatedKib) process.exit();
    fs.writeSync(3, 'clean\n');
  }
}

void serve();
