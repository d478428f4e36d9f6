// Compiles each file of the build once for a process, and leaves V8's code on disk for the next process.
const { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { Script } = require('node:vm');

const folder = join(__dirname, '../../../build/compiled-code');
const compiled = new Map();
const unsaved = new Map();

exports.codeOf = (file) => {
  if (!compiled.has(file)) {
    const saved = join(folder, `${basename(file)}-${statSync(file).mtimeMs}`);
    const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
    const source = readFileSync(file, 'utf8').replace(/^#!/, '//');
    const script = new Script(`(function (module, exports, require, __dirname) {${source}\n})`, {
      filename: file,
      cachedData,
    });
    if (!cachedData) unsaved.set(saved, script);
    compiled.set(file, script.runInThisContext());
  }
  return compiled.get(file);
};

/** For after a run, since V8 compiles each function at its first call. */
exports.saveCompiledCode = () => {
  for (const [path, script] of unsaved) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  }
  unsaved.clear();
};
