import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dllExporting } from '../test/formats/exports/files';
import { dll, elf, fatbin, library, staticArchive, zip } from '../test/formats/gpu-code/bytes';
import { loaderCache } from '../test/host/libraries/inventory';
import { demoWith, listOf, manyGpus, manyLibraries, manyProcesses } from '../test/support/large-inputs';
import { capped, cleanEnv, cli, costOf } from './measure';
import { report } from './report';

const MiB = 2 ** 20;
const modules = (count) => Buffer.concat(Array(count).fill(fatbin(['sm_80', 'sm_90'])));
const smallLibrary = library(['sm_90']);
const libraries = (count) => Object.fromEntries(listOf(count, (place) => [`in/${place}.so`, smallLibrary]));
const one = (make) => (size) => ({ in: make(size) });
const site = 'venv/lib/python3.12/site-packages';
const binary = ['binary', '@/in', '--arch', '90'];

/**
 * `files` gives the input of a size, by path below a folder that `args` calls @. That folder is also the root of the
 * host's files, and its file `log` is standard input. `sizes` are the usual one, the largest, and one past the limit
 * where there is one. Past its limit a file of the host is cut or called unreadable, and the command goes on.
 */
const readers = {
  'snapshot, GPUs': {
    args: ['doctor', '--from', '@/in'],
    files: one((count) => demoWith(manyGpus(count))),
    sizes: [8, 1024, 1025],
  },
  'snapshot, processes': {
    args: ['memory', '--from', '@/in'],
    files: one((count) => demoWith(manyProcesses(count))),
    sizes: [16, 16_384, 16_385],
  },
  'snapshot, libraries': {
    args: ['report', '--format', 'markdown', '--from', '@/in'],
    files: one((count) => demoWith(manyLibraries(count))),
    sizes: [60, 16_384, 16_385],
  },
  'snapshot, control characters': {
    args: ['report', '--include-private', '--from', '@/in'],
    files: one((count) => demoWith(manyProcesses(60, { command: `€${'\x7f'.repeat(count)}` }))),
    sizes: [100, 44_000, 45_000],
  },
  'diff, files': {
    args: ['diff', '@'],
    files: (count) =>
      Object.fromEntries(
        listOf(count, (place) => [`${place}.json`, demoWith(({ system }) => (system.kernelRelease = `6.${place}`))]),
      ),
    sizes: [20, 2000],
  },
  'check, config': {
    args: ['check', '--demo', '--config', '@/in'],
    files: one((bytes) => JSON.stringify({ feature: listOf(4, () => `${'memory,'.repeat(bytes / 28 - 1)}memory`) })),
    sizes: [280, MiB - 64, MiB + 64],
  },
  'explain, a log': {
    args: ['explain'],
    files: (bytes) => ({ log: Buffer.alloc(bytes, 'step 12 loss 0.53 lr 1e-4\n') }),
    sizes: [MiB, 64 * MiB],
  },
  'explain, an error on each line': {
    args: ['explain'],
    files: (bytes) => ({ log: Buffer.alloc(bytes, 'RuntimeError: CUDA error: out of memory\n') }),
    sizes: [MiB, 64 * MiB],
  },
  'binary, ELF modules': {
    args: binary,
    files: one((count) => elf({ '.nv_fatbin': modules(count) })),
    sizes: [500, 50_000],
  },
  'binary, PE modules': { args: binary, files: one((count) => dll(modules(count))), sizes: [500, 50_000] },
  'binary, archive members': {
    args: binary,
    files: one((count) => staticArchive(listOf(count, () => ['a.o/', smallLibrary]))),
    sizes: [200, 20_000],
  },
  'binary, ZIP members': { args: binary, files: one((count) => zip(libraries(count))), sizes: [100, 10_000] },
  'binary, inflated bytes': {
    args: binary,
    files: one((bytes) => zip({ 'a.so': elf({ '.data': Buffer.alloc(bytes), '.nv_fatbin': modules(1) }) })),
    sizes: [MiB, 300 * MiB, 500 * MiB],
  },
  'binary, folder': { args: binary, files: libraries, sizes: [100, 10_000] },
  'symbols, exports': {
    args: ['symbols', '*', '--libcuda', '@/in'],
    files: one((count) => dllExporting(listOf(count, (place) => `cu${'X'.repeat(100)}${place}`))),
    sizes: [740, 32_768, 32_769],
  },
  'host, loader cache': {
    args: ['libs'],
    files: (count) => ({
      'etc/ld.so.cache': loaderCache(listOf(count, (at) => ({ name: 'libcudart.so.12', path: `/none/${at}/a.so` }))),
    }),
    sizes: [1000, 290_000, 320_000],
  },
  'host, RECORD of a wheel': {
    args: ['libs', '--python', '@/venv'],
    files: (count) => ({
      'venv/pyvenv.cfg': 'version = 3.12.3\n',
      [`${site}/nvidia/cublas/lib/libcublas.so.12`]: smallLibrary,
      [`${site}/nvidia_cublas_cu12-12.8.dist-info/RECORD`]: listOf(count, (place) => `${place},,\n`).join(''),
    }),
    sizes: [10_000, 1_780_000, 1_800_000],
  },
  'host, kernel log': {
    args: ['doctor', '--passive'],
    files: (count) => ({
      'dev/kmsg': listOf(count, (at) => `4,1,1,-;NVRM: Xid (PCI:0000:${10 + (at % 89)}:00): ${at % 9973}, x\n`).join(
        '',
      ),
    }),
    sizes: [10_000, 1_500_000, 1_700_000],
  },
};

function costAt({ args, files, sizes }, size) {
  const folder = mkdtempSync(join(tmpdir(), 'cuda-inspect-bench-'));
  try {
    for (const [name, content] of Object.entries({ log: '', ...files(size) })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    const stdin = openSync(join(folder, 'log'), 'r');
    // A busy machine must not turn the measurement into a refusal at the deadline.
    const command = cli(...args.map((word) => word.replace('@', folder)), '--timeout', '600');
    const cost = costOf(
      size === sizes[1] ? command : capped(command),
      { PATH: cleanEnv.PATH, CUDA_INSPECT_ROOT: folder },
      stdin,
    );
    closeSync(stdin);
    return cost;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const described = ({ cpuMs, megabytes, code }) =>
  `${(cpuMs / 1000).toFixed(1)} s ${megabytes.toFixed(0)} MB exit ${code}`;

/** Ten times the input may cost twelve times as much, where quadratic work would cost a hundred. Times are CPU's. */
export function benchReaders() {
  for (const [name, reader] of Object.entries(readers)) {
    const [usualSize, largestSize, pastSize] = reader.sizes;
    const sizes = [usualSize, 10 * usualSize, Math.round(largestSize / 10), largestSize];
    const costs = sizes.map((size) => costAt(reader, size));
    if (costs.some(({ code }) => code > 1)) throw new Error(`${name} was refused: ${costs.map(described).join(', ')}`);
    const [usual, tenfold, tenth, largest] = costs;
    const growthOf = (figure) => Math.max(tenfold[figure] / usual[figure], largest[figure] / tenth[figure]);
    const figures = `usual ${described(usual)}, ten times ${described(tenfold)}, largest ${described(largest)}`;
    report(`${name}: time for ten times the input`, growthOf('cpuMs'), 12, ' ×', figures);
    report(`${name}: memory for ten times the input`, growthOf('megabytes'), 10, ' ×');
    report(`${name}: largest process`, largest.megabytes, 1000, ' MB');
    if (pastSize === undefined) continue;
    const past = costAt(reader, pastSize);
    report(`${name}: time past the limit / within it`, past.cpuMs / largest.cpuMs, 2, ' ×', described(past));
  }
}
