const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { codeOf } = require('./compiled-code.cjs');

/** Runs a script of the build with all of its state new. Only the compiled code is kept from the last time. */
exports.startAfresh = ({ argv, env, cwd }, replacedModules) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  process.chdir(cwd);
  process.argv = [process.execPath, ...argv];
  const startedAt = performance.now();
  process.uptime = () => (performance.now() - startedAt) / 1000;

  const modules = new Map();
  const requirePackage = createRequire(argv[0]);
  const load = (file) => {
    if (!modules.has(file)) {
      const [module, folder] = [{ exports: {} }, dirname(file)];
      const find = (name) =>
        name.startsWith('.') ? load(join(folder, name)) : (replacedModules[name] ?? requirePackage(name));
      modules.set(file, module);
      codeOf(file)(module, module.exports, find, folder);
    }
    return modules.get(file).exports;
  };
  load(argv[0]);
};
