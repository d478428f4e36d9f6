import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build, transform } from 'esbuild';

const common = { platform: 'node', target: 'node20', minify: true, lineLimit: 1000 };

/** These are loaded by `require` where they are used, which esbuild does not split at, so each is a bundle of its own. */
const lateLibraries = ['chalk', 'cli-table3', 'string-width'];

const keepLateLibrariesApart = {
  name: 'late libraries',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${lateLibraries.join('|')})$`) }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: `./library-${path}.js`, external: true },
    ),
};

/** An import of an external package would rise to the top of its file, and a probe must survive koffi's absence. */
const requireKoffiInPlace = {
  name: 'koffi',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^koffi$/ }, ({ path, namespace }) =>
      namespace === 'koffi' ? { path, external: true } : { path, namespace: 'koffi' },
    );
    onLoad({ filter: /^/, namespace: 'koffi' }, () => ({ contents: "export default require('koffi');" }));
  },
};

/** Only tests read the example of a message's row, and the package must stay under 3 MB. A row's keys are indented by 4. */
const dropExamples = {
  name: 'examples',
  setup: ({ onLoad }) =>
    onLoad({ filter: /explain[\\/]messages[\\/]/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^ {4}example:.*?\n(?= {4}[a-z./]| {2}\})/gms, ''),
      loader: 'ts',
    })),
};

const bundling = {
  ...common,
  outdir: 'dist',
  bundle: true,
  // cli-table3 asks for @colors/colors only to colour borders and heads, which our tables leave to chalk.
  external: ['@viz-js/viz', '@colors/colors'],
  plugins: [keepLateLibrariesApart, requireKoffiInPlace, dropExamples],
  metafile: true,
  write: false,
  logLevel: 'warning',
};

/**
 * Split at each dynamic import, so that a command parses only what it runs. esbuild splits only modules, and gives
 * each combination of importers a file of its own, which delays the first probe by 10 to 20 ms. So every lazy part
 * is made to import all of each of `cores`, which keeps what is nearly always loaded in one file for each.
 */
async function bundle(name, entry, cores) {
  const options = {
    ...bundling,
    entryPoints: { [name]: entry },
    chunkNames: `${name[0]}-[hash]`,
    splitting: true,
    format: 'esm',
    loader: { '.ptx': 'text' },
  };
  const imports = Object.values((await build(options)).metafile.inputs).flatMap((input) => input.imports);
  const lazyParts = imports.filter(({ kind }) => kind === 'dynamic-import').map(({ path }) => resolve(path));
  const coreImports = cores.map((core) => `import ${JSON.stringify(resolve(core))};`).join('');
  const importCore = ({ path }) =>
    lazyParts.includes(path) ? { contents: coreImports + readFileSync(path, 'utf8'), loader: 'ts' } : undefined;
  return build({
    ...options,
    plugins: [...options.plugins, { name: 'core', setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, importCore) }],
  });
}

/** Node starts CommonJS 10 ms sooner than a module, once in the CLI and again in each probe. */
async function toCommonJs(text) {
  const { code } = await transform(text, { ...common, format: 'cjs', supported: { 'dynamic-import': false } });
  // esbuild would hand out a copy of the exports, whose one shared getter slows every call between two chunks.
  const direct = code.replace(
    /module\.\s*exports\s*=\s*[\w$]+\(\s*([\w$]+)\s*\)/,
    '(module.exports=$1).__esModule=true',
  );
  // The helpers that made that copy are now unused, in each of some 200 files.
  return (await transform(direct, { ...common, treeShaking: true })).code;
}

/** The chunks name each other some 1,700 times, so their hashes are cut to the fewest letters that tell them apart. */
function nameShortener(names) {
  const cutTo = (letters) => (text) =>
    text.replace(/\b([cp]-)([A-Z2-7]{8})\.js\b/g, (_, kind, hash) => `${kind}${hash.slice(0, letters)}.js`);
  return [4, 5, 6, 7, 8].map(cutTo).find((shorten) => new Set(names.map(shorten)).size === new Set(names).size);
}

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  return `${folder.replace('node_modules/', '')}\n\n${readFileSync(join(folder, file), 'utf8')}`;
}

/** Without a compiler the package still builds, and the part is compiled where it is first used. */
function prebuild(part, name) {
  const [output, draft] = [join('dist', name), join('dist', `.${name}.${process.pid}`)];
  const changedAt = (path) => statSync(path).mtimeMs;
  const sources = readdirSync('native', { recursive: true }).map((source) => join('native', source));
  if (existsSync(output) && sources.every((source) => changedAt(source) < changedAt(output))) return;
  const { status } = spawnSync('/bin/sh', ['native/build.sh', part, draft, '-s'], { stdio: 'inherit' });
  if (status === 0) return renameSync(draft, output);
  rmSync(output, { force: true });
  console.warn(`The ${part} was not prebuilt.`);
}

async function singleFile(entry, format) {
  const options = { ...common, entryPoints: [entry], format, bundle: true, write: false, logLevel: 'warning' };
  return (await build(options)).outputFiles[0].text;
}

/** Leaves in the folder only these files, and those that are spared. */
function replaceFiles(folder, files, spared = []) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of files) {
    // Replaced in one step, so that a CLI that is running never loads half a file.
    const temporary = join(folder, `.${name}.${process.pid}`);
    writeFileSync(temporary, text);
    renameSync(temporary, join(folder, name));
  }
  for (const name of readdirSync(folder)) {
    if (!files.has(name) && !spared.includes(name) && !name.startsWith('.'))
      rmSync(join(folder, name), { force: true });
  }
}

const [api, generator, ...bundles] = await Promise.all([
  // Node finds the named exports of this one CommonJS file for a module too.
  singleFile('src/api/index.ts', 'cjs'),
  singleFile('scripts/schemas/index.ts', 'esm'),
  bundle('cli', 'src/main.ts', ['src/main.ts', 'src/inspection/listing.ts', 'src/inspection/examine.ts']),
  bundle('probe', 'src/probes/entry/main.ts', ['src/probes/entry/tasks.ts']),
  ...lateLibraries.map((name) => build({ ...bundling, entryPoints: { [`library-${name}`]: name }, format: 'cjs' })),
]);
const { declarations, jsonSchemas } = await import(
  `data:text/javascript;base64,${Buffer.from(`${generator}//# sourceURL=scripts/schemas`).toString('base64')}`
);
const files = new Map([
  ['api.js', api],
  ['api.d.ts', declarations()],
]);
const outputs = bundles.flatMap(({ outputFiles }) => outputFiles);
const shorten = nameShortener(outputs.map(({ path }) => path));
for (const { path, text } of outputs) files.set(shorten(basename(path)), await toCommonJs(shorten(text)));
const bundledPackages = bundles
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
files.set('THIRD-PARTY-LICENSES.txt', [...new Set(bundledPackages)].sort().map(licenceOf).join('\n\n'));

const nativeParts = { observer: `observer-linux-${process.arch}.so`, launcher: `launcher-linux-${process.arch}` };
replaceFiles('dist', files, Object.values(nativeParts));
replaceFiles('schemas', jsonSchemas());
if (process.platform === 'linux') for (const [part, name] of Object.entries(nativeParts)) prebuild(part, name);
