import { join } from 'node:path';
import { isUnavailable, known, unavailable } from '../../snapshot/reading';
import type { Framework, PythonEnvironment } from '../../snapshot/schema';
import { compareVersions, majorOf } from '../../snapshot/version';
import type { HostContext } from '../context';
import { isFile } from '../files';
import type { Examiner } from '../packages/examiner';
import type { Base } from '../packages/extension';
import type { Package } from '../packages/installed';
import { installerOf } from '../python/installer';
import { lacksAvx } from '../system/processor';
import { cupy } from './cupy';
import { jax } from './jax';
import { importInFiles } from './linker';
import { damageAmong, oldestRequired } from './metadata';
import { onnxruntime } from './onnxruntime';
import { type FrameworkReader, notStated } from './reader';
import { tensorflow } from './tensorflow';
import { torch } from './torch';

const readers = [torch, jax, tensorflow, cupy, onnxruntime];

const doesNotApply = unavailable('not-supported', 'does not apply to this build');
const onlyOnLinux = unavailable('not-supported', 'the libraries that it needs are examined only on Linux');

/** The published wheels of JAX, and of TensorFlow from 1.6 on, are compiled with AVX. */
const needsAvx = (name: string, wheel: Package | undefined) =>
  name === 'jax' || (name === 'tensorflow' && compareVersions(wheel?.version ?? '0', '1.6') >= 0);

/** Each framework that the environment has, with the site folder that Python would import it from. */
export function locateFrameworks(
  host: HostContext,
  python: PythonEnvironment,
): { reader: FrameworkReader; site: string }[] {
  return readers.flatMap((reader) => {
    const site = python.sitePackages.find((folder) =>
      [reader.marker, reader.oldMarker].some((marker) => marker && isFile(host, join(folder, marker))),
    );
    return site ? { reader, site } : [];
  });
}

/** Frameworks are read from their files alone, since an import takes seconds, and can crash or hang. */
function importsOfFrameworks(examiner: Examiner) {
  const { host, python, installed } = examiner;
  const wheels = installed.all.filter(({ top }) => !top);
  return locateFrameworks(host, python).map(({ reader, site }) => {
    const build = reader.read({ host, python, site, wheels });
    const packages = installed.all.filter(
      ({ name, root }) =>
        (reader.packages.test(name) || name === reader.name) && (root === site || name !== build.wheel?.name),
    );
    let imported: ReturnType<typeof importInFiles> | undefined;
    const importOnce = () => {
      if (build.needs && host.platform === 'linux') imported ??= importInFiles(examiner, build.needs);
      return imported;
    };
    return { name: reader.name, build, packages, importOnce };
  });
}

/** What each framework has loaded by the time that another package's code is loaded. */
export function readBases(examiner: Examiner): Map<string, Base> {
  return new Map(
    importsOfFrameworks(examiner).map(({ name, build, packages, importOnce }) => [
      name,
      { process: () => importOnce()?.process, cuda: known(build.cuda) ?? undefined, packages },
    ]),
  );
}

/** `parts` are the packages that make up the frameworks. */
export function readFrameworks(examiner: Examiner): { frameworks: Framework[]; parts: Package[] } {
  const { host, python, disk } = examiner;
  const imports = importsOfFrameworks(examiner);
  const frameworks = imports.map(({ name, build, packages, importOnce }): Framework => {
    const imported = importOnce();
    const { wheel, needs, mainLibraries = [] } = build;
    const installer = installerOf(host, python, wheel);
    const damage = damageAmong(host, mainLibraries, installer);
    const nearby = () =>
      packages.flatMap(({ nativeFiles }) => nativeFiles.flatMap(({ path }) => disk.entry(path) ?? []));
    const linkage = imported && examiner.linkageOf(imported.process, imported.sonames, nearby);
    // A package may have an extra for each of several major releases.
    const oldestOf = (component: string) =>
      oldestRequired(wheel, new RegExp(`^nvidia-${component}(?:-cu${majorOf(known(build.cuda) ?? '')})?$`));
    const libraries = linkage?.libraries.map((library) => {
      const component = disk.rowOf(library.soname)?.components?.find((each) => each !== 'cudnn');
      return {
        ...library,
        isOpenedLater: imported?.later.includes(library.soname) || undefined,
        oldest: component && (oldestOf(component) ?? build.oldest?.[component]),
      };
    });
    const cudnn = build.cudnn ?? oldestOf('cudnn') ?? notStated('the cuDNN that it needs');
    return {
      name,
      version: build.version ?? wheel?.version ?? notStated('its version'),
      cuda: build.cuda,
      otherAccelerator: build.otherAccelerator ?? null,
      package: wheel?.name ?? notStated('its package'),
      installer,
      damage: known(damage) ?? linkage?.damage,
      rivalry: build.rivalry ?? null,
      lacksAvx: needsAvx(name, wheel) && installer !== 'conda' ? lacksAvx(host) : undefined,
      cudnn: wheel && needs ? cudnn : doesNotApply,
      libraries: isUnavailable(damage) ? damage : (libraries ?? (needs ? onlyOnLinux : doesNotApply)),
      undefinedSymbol: linkage?.undefinedSymbol,
      gpuCode: build.gpuCode?.() ?? doesNotApply,
      libdevice: build.libdevice ?? doesNotApply,
    };
  });
  return { frameworks, parts: imports.flatMap(({ packages }) => packages) };
}
