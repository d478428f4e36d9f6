// Vite would transform each source file for the tests, and turn each use of an import into a call. Node runs the same
// files in half the time, so they are compiled one to one, and the tests import those.
import { readdirSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const [source, compiled] = [resolve('src'), resolve('build/source')];

export const compiledFiles = /\/build\/source\//;

const compiledFileOf = (path) => `${compiled}/${relative(source, path).replace(/\.ts$/, '.mjs')}`;

const sourceFiles = new Set(
  readdirSync(source, { recursive: true }).flatMap((name) => (/(?<!\.d)\.ts$/.test(name) ? resolve(source, name) : [])),
);

function compiledImport(name, importer) {
  if (!name.startsWith('.') || !importer) return undefined;
  const path = resolve(dirname(importer), name);
  const file = [path, `${path}.ts`, `${path}/index.ts`].find((each) => sourceFiles.has(each));
  return file && compiledFileOf(file);
}

export const importCompiledSource = { name: 'compiled source', enforce: 'pre', resolveId: compiledImport };

const keepFilesApart = {
  name: 'one to one',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ path, importer }) => {
      const file = compiledImport(path, importer);
      return file && { path: file, external: true };
    }),
};

export const compileSource = () =>
  build({
    entryPoints: [...sourceFiles],
    outdir: compiled,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    loader: { '.ptx': 'text' },
    sourcemap: true,
    // The source is written for a CommonJS bundle in dist/.
    define: { __dirname: JSON.stringify(resolve('dist')) },
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    plugins: [keepFilesApart],
  });
