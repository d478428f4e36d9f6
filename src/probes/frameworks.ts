import { compilingOf, readCompilers } from '../host/compilers';
import { locateFrameworks, readBases, readFrameworks } from '../host/frameworks';
import { readPackages } from '../host/packages';
import { Examiner } from '../host/packages/examiner';
import { readPrograms } from '../host/programs';
import { findPythonEnvironment } from '../host/python/environment';
import { interpreterOf } from '../host/python/layouts';
import { readObjections } from '../host/settings';
import { pending } from '../snapshot/probe-protocol';
import { field, isKnown, known, mapReading, unavailable } from '../snapshot/reading';
import type { Probe } from './probe';

const onlyOnLinux = unavailable('not-supported', 'other packages than the frameworks are examined only on Linux');
const leftToPython = unavailable('not-supported', 'programs are examined only where no Python package uses CUDA');

export function probeFrameworks({ host, request, results }: Probe): void {
  const python = findPythonEnvironment(host, request.python);
  const installation = mapReading(python, (found) => {
    const examiner = new Examiner(host, found);
    return { examiner, ...readFrameworks(examiner) };
  });
  results.set('frameworks', field(installation, 'frameworks'));
  results.set('compilers', host.platform === 'linux' ? readCompilers(host, known(installation)) : onlyOnLinux);
  results.set('variables', readObjections(host, known(installation)));
}

function packagesIn(examiner: Examiner) {
  return readPackages(examiner, readBases(examiner), (own) => compilingOf(examiner, own) !== undefined);
}

export function probePackages({ host, request, results }: Probe): void {
  const python = findPythonEnvironment(host, request.python);
  const isLinux = host.platform === 'linux';
  const packages = mapReading(python, (found) => (isLinux ? packagesIn(new Examiner(host, found)) : onlyOnLinux));
  results.set('packages', packages);
  const isForPython = known(packages)?.some(({ usesCuda }) => usesCuda);
  results.set('programs', isLinux ? (isForPython ? leftToPython : readPrograms(host)) : onlyOnLinux);
}

export async function probeImports({ host, request, reporter, results }: Probe): Promise<void> {
  const python = findPythonEnvironment(host, request.python);
  if (!isKnown(python)) return void results.set('imports', python);
  const names = locateFrameworks(host, python).map(({ reader }) => reader.name);
  const interpreter = interpreterOf(host, python);
  const outline = isKnown(interpreter) ? pending : interpreter;
  results.set(
    'imports',
    names.map((name) => ({ name, version: outline, cuda: outline, deviceCount: outline })),
  );
  if (!isKnown(interpreter)) return;

  const { importFramework } = await import('../host/frameworks/import');
  const condaPrefix = python.kind === 'conda' ? python.prefix : undefined;
  const awaited = new Set(names);
  // An announcement also sends the values that were set before it.
  const announce = () => reporter.announce({ kind: 'call', name: `import ${[...awaited].join(', ')}` });
  if (names.length > 0) announce();
  await Promise.all(
    names.map((name, slot) =>
      importFramework(host, { interpreter, name, condaPrefix, passive: request.passive === true }, (facts) => {
        results.at('imports').at(slot).update(facts);
        if ('deviceCount' in facts) awaited.delete(name);
        if (awaited.size > 0) announce();
      }),
    ),
  );
}
