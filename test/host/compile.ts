import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const built = new Map<string, Buffer>();

const sonameFlag = '-Wl,-soname,';
const anySoname = '@'.repeat(96);

/** `inputs` are libraries to link to, and `files` are others that the flags name. */
export function compile(source: string, flags: string[], inputs: Buffer[] = [], files = {}): Buffer {
  const soname = flags.find((flag) => flag.startsWith(sonameFlag))?.slice(sonameFlag.length);
  // Many libraries differ only in their sonames, so one is built for all. A version script would hash the name.
  if (!soname || Object.keys(files).length > 0) return compileExactly(source, flags, inputs, files);
  const nameless = flags.map((flag) => (flag.startsWith(sonameFlag) ? sonameFlag + anySoname : flag));
  const library = compileExactly(source, nameless, inputs, files);
  library.write(soname.padEnd(anySoname.length, '\0'), library.indexOf(anySoname));
  return library;
}

function compileExactly(source: string, flags: string[], inputs: Buffer[], files): Buffer {
  const key = JSON.stringify([source, flags, files, inputs.map((input) => input.toString('base64'))]);
  const cached = built.get(key);
  if (cached) return Buffer.from(cached);

  const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-cc-'));
  try {
    for (const [index, input] of inputs.entries()) writeFileSync(join(folder, `${index}.so`), input);
    const linked = inputs.length > 0 ? ['-Wl,--no-as-needed', ...inputs.map((_, index) => `./${index}.so`)] : [];
    for (const [name, text] of Object.entries({ ...files, 'source.c': source }))
      writeFileSync(join(folder, name), text);
    execFileSync('cc', ['-fPIC', '-pipe', '-o', 'output', 'source.c', ...linked, ...flags], { cwd: folder });
    built.set(key, readFileSync(join(folder, 'output')));
    return readFileSync(join(folder, 'output'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

interface LibraryOptions {
  text?: string;
  /** The JSON of a forward compatibility note. */
  note?: object;
  rpath?: string;
  runpath?: string;
  needs?: string[];
}

export function library(soname: string, { text = '', note, rpath, runpath, needs = [] }: LibraryOptions = {}): Buffer {
  const source = `int puts(const char *);\nint speak(void) { return puts(${JSON.stringify(text)}); }\n${note ? noteSource(note) : ''}`;
  const flags = ['-shared', `-Wl,-soname,${soname}`];
  if (rpath) flags.push(`-Wl,--disable-new-dtags,-rpath,${rpath}`);
  if (runpath) flags.push(`-Wl,--enable-new-dtags,-rpath,${runpath}`);
  return compile(
    source,
    flags,
    needs.map((name) => library(name)),
  );
}

function noteSource(note: object): string {
  const json = JSON.stringify(note);
  return `__attribute__((section(".note.cuda.fwd_compatibility"), aligned(4), used))
    static const struct { unsigned ownerSize, dataSize, type; char owner[20], data[${Math.ceil((json.length + 1) / 4) * 4}]; }
    note = { 19, ${json.length + 1}, 0, "NVIDIA Corporation", ${JSON.stringify(json)} };`;
}

/** Like NVIDIA's, it needs no library and imports no symbol. */
export function stubLibcuda(): Buffer {
  return compile('int cuInit(void) { return 34; }', ['-shared', '-nostdlib', '-Wl,-soname,libcuda.so.1']);
}

export function forOtherMachine(elf: Buffer): Buffer {
  const copy = Buffer.from(elf);
  copy.writeUInt16LE(process.arch === 'x64' ? 183 : 62, 18);
  return copy;
}

export function as32Bit(elf: Buffer): Buffer {
  const copy = Buffer.from(elf);
  copy[4] = 1;
  copy.writeUInt16LE(3, 18);
  return copy;
}

/** The headers of a DLL with one section of 512 bytes. */
export function dll(machine = 0x8664): Buffer {
  const bytes = Buffer.alloc(1024);
  bytes.write('MZ');
  bytes.writeUInt32LE(128, 60);
  bytes.write('PE', 128);
  bytes.writeUInt16LE(machine, 132);
  bytes.writeUInt16LE(1, 134);
  bytes.writeUInt16LE(240, 148);
  bytes.writeUInt16LE(0x2022, 150);
  bytes.writeUInt32LE(512, 392 + 16);
  bytes.writeUInt32LE(512, 392 + 20);
  return bytes;
}
