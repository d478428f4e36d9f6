import type { Explanation } from '../explanation';

/** A rule has seen the machine, and its meaning may state more than a message shows. */
const shownByMessage: Partial<Record<string, string>> = {
  'framework-cpu-build': 'The installed build of a framework has no CUDA in it.',
  'container-toolkit-missing': "The container engine cannot give a GPU to containers: it lacks NVIDIA's runtime.",
  'container-without-gpu': "This container was given neither a GPU nor the host's driver.",
  'container-capability-missing':
    "Some of the driver's libraries were not found. A container gets only those that it asks for.",
  'shm-too-small': 'The processes share data through /dev/shm, and it has too little room.',
  'build-tool-missing': 'Code had to be compiled, and a compiler, headers or another tool was not found.',
  'libcuda-not-linkable': 'The name libcuda.so, which linkers and Triton ask for, was not found.',
  'module-missing-for-kernel': 'There is no nvidia module for this release of Linux.',
  'image-requires-newer-cuda': 'The image asks for a newer CUDA than the driver offers.',
};

/** The sentences that tell how severe `doctor` holds a finding to be. */
const severity = /\. (?:It is|They are|A fatal one is|A folder that is merely gone is) an? (?:error|warning|note)\b.*/;

/** A finding's explanation, for a log that may come from any machine. */
export function asSuggested(id: string, explanation: Explanation): Explanation {
  return { ...explanation, meaning: shownByMessage[id] ?? explanation.meaning.replace(severity, '.') };
}
