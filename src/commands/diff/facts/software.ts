import { driverCudaOf, driverVersionOf } from '../../../diagnose/driver-versions';
import { schedulerOf } from '../../../diagnose/facts/host';
import { groupsOf } from '../../../snapshot/collections';
import { allowedEnvironment, schedulerVariables, variablesAddedIn020 } from '../../../snapshot/environment';
import { wasCutShort } from '../../../snapshot/fault';
import { field, isKnown, known, mapReading, type Reading, reasonOf, unavailable } from '../../../snapshot/reading';
import type { Framework, LibraryCopy } from '../../../snapshot/schema';
import type { FactValue, Items, Subject, Value } from '../fact';

/** When something is looked for by name, "not found" is an answer rather than a failure to read. */
export const orNone = <T>(reading: Reading<T>, none: T): Reading<T> =>
  reasonOf(reading) === 'not-found' ? none : reading;

export function loadedModule({ snapshot }: Subject): Value {
  const module = field(snapshot.host, 'loadedModule');
  if (isKnown(module)) return module.version;
  // A library's answer outranks missing host files: sandboxes and WSL hide the module.
  const answers = [field(snapshot.nvml, 'devices'), field(snapshot.driver, 'devices')].some(isKnown);
  if (module.unavailable !== 'not-found') return module;
  return answers ? unavailable('not-visible', 'the driver works, but its module is hidden') : 'not loaded';
}

export const moduleFlavor = ({ snapshot }: Subject): FactValue => known(field(snapshot.host, 'loadedModule'))?.flavor;

export function driverVersion(subject: Subject): Value {
  const version = driverVersionOf(subject);
  return reasonOf(version) === 'library-missing' && loadedModule(subject) === 'not loaded' ? 'none' : version;
}

/** The words of a failure hold paths and times, so only its status is compared. */
export function startOf(init: Reading<true>): Value {
  if (isKnown(init)) return 'works';
  if (wasCutShort(init)) return init;
  const outcomes: Record<string, string> = {
    failed: init.status === undefined ? 'fails' : `fails with ${init.status}`,
    'not-supported': `fails with ${init.status}`,
    'no-permission': 'is not permitted',
    'library-missing': 'no library',
    crashed: 'crashes',
    'timed-out': 'hangs',
  };
  return outcomes[init.unavailable] ?? init;
}

export function driverCuda(subject: Subject): Value {
  const version = driverCudaOf(subject);
  return reasonOf(version) === 'library-missing' ? 'none' : version;
}

/** Several values under one name are all kept, in an order that does not depend on the machine. */
const itemsOf = (entries: [string, string][]): Items =>
  new Map([...groupsOf(entries)].map(([name, values]) => [name, values.sort().join(', ')]));

const versionText = (version: Value) => known(version) ?? 'unknown version';

export function describeCopy({ version, kind, defect, realPath }: LibraryCopy): string {
  if (defect) return `broken (${defect.kind})`;
  // Two copies of unknown version are told apart by the name of the file itself.
  return kind === 'stub' ? 'a stub' : `${known(version) ?? realPath.split(/[/\\]/).at(-1)} (${kind})`;
}

/** The item's name is the soname already. Without a version, only the file that a link leads to tells copies apart. */
export function placeOfCopy({ path, realPath, soname, version }: LibraryCopy): string {
  if (!isKnown(version)) return realPath;
  return path.endsWith(soname) ? path.slice(0, -soname.length) : path;
}

/** Python's choice is told only where it is not the system's. */
export const selectedLibraries =
  (by: 'system' | 'python', describe: (copy: LibraryCopy) => string) =>
  ({ snapshot }: Subject): FactValue =>
    mapReading(snapshot.libraries, ({ scope, copies }) => {
      if (scope !== 'all') return unavailable('not-collected', "only the driver's libraries were looked for");
      if (by === 'python' && !isKnown(snapshot.python)) return orNone<Items>(snapshot.python, new Map());
      const selected = copies.filter(
        ({ selectedBy }) => selectedBy.includes('system') === (by === 'system') && selectedBy.includes(by),
      );
      return itemsOf(selected.map((copy) => [copy.soname, describe(copy)]));
    });

export const toolkits = ({ snapshot }: Subject): Value =>
  mapReading(
    snapshot.toolkits,
    (all) => [...new Set(all.map(({ version }) => versionText(version)))].sort().join(', ') || 'none',
  );

export const toolkitOnPath = ({ snapshot }: Subject): Value =>
  mapReading(snapshot.toolkits, (all) => {
    const toolkit = all.find(({ foundVia }) => foundVia.includes('PATH'));
    return toolkit ? versionText(toolkit.version) : 'none';
  });

const deviceVariables = ['CUDA_VISIBLE_DEVICES', 'NVIDIA_VISIBLE_DEVICES'];

const withoutUuids = (value: string) => value.replace(/\b(GPU|MIG)-[\da-f][\da-f-]*/gi, '$1-…');

export const environment = ({ env }: Subject): Items =>
  new Map(
    Object.entries(allowedEnvironment(env)).flatMap(([name, value]): [string, string][] =>
      name in schedulerVariables || deviceVariables.includes(name) ? [] : [[name, value || 'empty']],
    ),
  );

export const variableSince = (name: string): string | undefined =>
  variablesAddedIn020.some((added) => added === name) ? '0.2.0' : undefined;

/** In a job the scheduler sets the device variables, so they are not compared. The count of CUDA devices still is. */
export const visibleDevices = (subject: Subject): FactValue =>
  schedulerOf(subject)
    ? undefined
    : new Map(
        deviceVariables.flatMap((name): [string, string][] => {
          const value = subject.env[name];
          return value === undefined ? [] : [[name, withoutUuids(value) || 'empty']];
        }),
      );

function describeFramework({ version, cuda, otherAccelerator }: Framework): Value {
  const build = isKnown(cuda) ? (cuda ? `CUDA ${cuda}` : (known(otherAccelerator) ?? 'CPU only')) : 'unknown build';
  return mapReading(version, (text) => `${text} (${build})`);
}

export const frameworks = ({ snapshot }: Subject): FactValue =>
  mapReading(
    orNone(snapshot.frameworks, []),
    (all) => new Map(all.map((each) => [each.name, describeFramework(each)])),
  );

function librariesOf({ name, libraries }: Framework): [string, Value][] {
  // A build without CUDA needs none.
  if (!isKnown(libraries))
    return libraries.unavailable === 'not-supported' ? [] : [[`Libraries for ${name}`, libraries]];
  return libraries.map(({ soname, taken }) => [
    `${soname} for ${name}`,
    taken ? `${versionText(taken.version)} (${taken.foundVia})` : 'missing',
  ]);
}

export const frameworkLibraries = ({ snapshot }: Subject): FactValue =>
  mapReading(orNone(snapshot.frameworks, []), (all) => new Map(all.flatMap(librariesOf)));
