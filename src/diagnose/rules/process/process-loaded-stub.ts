import { restart } from '../../process-fixes';
import { rule } from '../../rule';

export const processLoadedStub = rule({
  id: 'process-loaded-stub',
  severity: 'error',
  step: 'driver-library',
  topic: 'process',
  dependsOn: ['stub-libcuda'],
  about: {
    meaning: 'The process that --pid names has loaded a link-time stub, in which every call fails.',
    causes: ['A stubs folder is in its LD_LIBRARY_PATH, or in the RPATH of the program or of a library.'],
    actions: ['Take the folder out, and restart the process.'],
  },
  detect({ snapshot: { system } }) {
    const copies = system.process?.copies ?? [];
    const stubs = copies.filter(({ kind }) => kind === 'stub');
    if (!system.process || stubs.length === 0) return undefined;
    return {
      title: `Process ${system.process.pid} has loaded a link-time stub`,
      // Even beside the real libcuda, whatever asks for the soname may get the stub.
      severity: stubs.some(({ name }) => name === 'libcuda') ? 'error' : 'warning',
      evidence: stubs.map(({ path }) => `${path} is a stub`),
      fix: [{ text: "Take its folder out of the process's LD_LIBRARY_PATH or RPATH" }, restart(system.process)],
      follows: ['stub-libcuda'],
    };
  },
});
