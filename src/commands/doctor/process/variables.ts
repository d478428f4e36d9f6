import { allowedEnvironment } from '../../../snapshot/environment';
import type { DoctorProcess } from '../schema';

type Variables = Readonly<Record<string, string | undefined>>;

/** These choose programs and modules. A snapshot has no need of them. */
const alsoShown = ['PATH', 'PYTHONPATH', 'PYTHONHOME', 'PYTHONNOUSERSITE', 'LD_AUDIT'];

const shownOf = (variables: Variables): Variables => ({
  ...allowedEnvironment(variables),
  ...Object.fromEntries(alsoShown.map((name) => [name, variables[name]])),
});

/** Only variables that are known by name to bear on CUDA. Any other may be a secret. */
export function differingVariables(itsVariables: Variables): DoctorProcess['differingVariables'] {
  const [its, ours] = [shownOf(itsVariables), shownOf(process.env)];
  return Object.keys({ ...its, ...ours })
    .filter((name) => its[name] !== ours[name])
    .sort()
    .map((name) => ({ name, value: its[name] ?? null, ours: ours[name] ?? null }));
}

/** The variables that steer Node or cuda-inspect are about the probe itself, so the process has no say in them. */
export function forProbes(itsVariables: Variables): Variables {
  return Object.fromEntries([
    ...Object.entries(itsVariables).filter(([name]) => !/^(?:NODE|CUDA_INSPECT)_/.test(name)),
    ...Object.entries(process.env).filter(([name]) => name.startsWith('CUDA_INSPECT_')),
  ]);
}
