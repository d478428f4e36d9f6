import * as v from 'valibot';

const option = <Schema extends v.GenericSchema>(schema: Schema, words: string) =>
  v.optional(v.pipe(schema, v.description(words)));

const word = v.pipe(v.string(), v.regex(/^[^\0]+$/, 'it must not be empty or hold a NUL character'));

/** The CLI takes a longer number for the start of a UUID. */
const cudaIndex = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(999));

const library = option(word, "A file to use instead of the loader's choice.");

export const inspectOptions = v.strictObject({
  devices: option(
    v.array(v.union([cudaIndex, word])),
    'Only these GPUs: a CUDA index, "nvml:N", a UUID or its start, or a PCI address.',
  ),
  timeoutSeconds: option(
    v.pipe(v.number(), v.minValue(0.001), v.maxValue(86_400)),
    'Stop waiting after this long. The default is 30.',
  ),
  from: option(word, 'Answer from this snapshot file.'),
  demo: option(v.boolean(), 'Answer from the recorded machine that ships in the package.'),
  libcuda: library,
  libnvml: library,
});

export const diagnoseOptions = v.strictObject({
  ...inspectOptions.entries,
  passive: option(v.boolean(), 'Create no context on a GPU, which is safe on a busy node.'),
  ignore: option(v.array(word), 'The ids of findings that do not affect `ok`.'),
  python: option(word, 'The Python environment to examine: interpreter or folder.'),
  import: option(v.boolean(), 'Also import each framework and ask what it sees. It takes seconds.'),
  libcudart: library,
});

export type Options = v.InferOutput<typeof diagnoseOptions>;

export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const name = v.getDotPath(issue);
  if (name === null) return 'the options must be an object';
  return issue.type === 'strict_object' ? `there is no option ${name}` : `option ${name}: ${issue.message}`;
}

/** Each value is joined to its flag in one word, so that none can pass for another flag. */
export function flagsOf({ devices, timeoutSeconds, ...sameNamed }: Options): string[] {
  return Object.entries({ device: devices, timeout: timeoutSeconds, ...sameNamed }).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? `--${name}` : `--${name}=${value}`;
  });
}
