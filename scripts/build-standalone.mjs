// Makes one archive that runs on Linux with no Node installed: the package, its dependencies, and the Node that runs this.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

function fail(message) {
  console.error(`build:standalone: ${message}`);
  process.exit(1);
}

if (process.platform !== 'linux') fail('the archive is for Linux, and is built there');
const node = realpathSync(process.execPath);
const needed = execFileSync('ldd', [node], { encoding: 'utf8' }).match(/(?<=^\s*)lib[^.]+/gm) ?? [];
const unusual = needed.filter((name) => !/^lib(c|m|dl|rt|pthread|atomic|gcc_s|stdc\+\+)$/.test(name));
if (unusual.length > 0)
  fail(`this Node needs ${unusual.join(', ')}, which containers lack. Run this with a build from nodejs.org`);
const nodeLicence = ['../LICENSE', '../share/doc/nodejs/LICENSE', '../share/doc/nodejs/copyright']
  .map((path) => resolve(dirname(node), path))
  .find(existsSync);
if (!nodeLicence) fail(`there is no licence beside ${node}, and it must go with the copy`);

const { name, version, files, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = [...Object.keys(dependencies), `@koromix/koffi-linux-${process.arch}`];
const archive = resolve(process.argv[2] ?? `build/${name}-${version}-linux-${process.arch}.tar.gz`);

mkdirSync(dirname(archive), { recursive: true });
const draft = mkdtempSync(join(dirname(archive), '.standalone-'));
try {
  const root = join(draft, name);
  for (const path of [
    ...files,
    'package.json',
    'README.md',
    'LICENSE',
    ...packages.map((each) => `node_modules/${each}`),
  ]) {
    cpSync(path, join(root, path), { recursive: true, dereference: true });
  }
  cpSync(node, join(root, 'node'));
  cpSync(nodeLicence, join(root, 'NODE-LICENSE'));
  execFileSync('/bin/sh', ['native/build.sh', 'standalone', join(root, name), '-s'], { stdio: 'inherit' });
  execFileSync('tar', ['--create', '--gzip', '--owner=0', '--group=0', '--mode=a+rX', '--file=archive', name], {
    cwd: draft,
  });
  renameSync(join(draft, 'archive'), archive);
} finally {
  rmSync(draft, { recursive: true, force: true });
}
// The documented commands name the archive with a wildcard, which must not also match that of another release.
const isOfAnotherRelease = (file) =>
  /^cuda-inspect-[\d.]+-linux-/.test(file) && file.endsWith(`-${process.arch}.tar.gz`) && file !== basename(archive);
if (!process.argv[2]) for (const file of readdirSync('build').filter(isOfAnotherRelease)) rmSync(join('build', file));
console.log(archive);
