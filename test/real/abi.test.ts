import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { fn, type Row } from '../../src/cuda/ffi/bind';
import { input, out, outText, outVersioned } from '../../src/cuda/ffi/parameters';
import { handle, int, partialStruct, size, struct, uint, uuid } from '../../src/cuda/ffi/types';
import { processConstants } from '../../src/cuda/process';
import { runtimeRowsByMajor } from '../../src/cuda/runtime/rows';
import * as nvmlEnums from '../../src/cuda/tables/nvml-enums';
import { type StatusApi, statusNames } from '../../src/cuda/tables/status';
import { Headers } from './abi-compiler';
import {
  attributeConstants,
  type Constant,
  constantAssertions,
  healthConstants,
  namedConstants,
  nvmlEnumConstants,
  statusConstants,
} from './abi-constants';
import { allRows, exportedStructs, rowsFor } from './abi-rows';
import { layoutAssertions, signatureAssertions, uncheckedStructs } from './abi-signatures';
import { describeReal } from './describe-real';
import { nvidiaFiles, toolkits } from './nvidia-files';

const apis: StatusApi[] = ['driver', 'runtime', 'nvml'];
const namesOf = (constants: Constant[]) => constants.map(([name]) => name);

function missingExports(library: string, rows: Row[]): string[] {
  const listing = execFileSync('nm', ['-D', '--defined-only', library], { encoding: 'utf8' });
  const exported = new Set(listing.match(/(?<= [TW] )\w+/g));
  expect(rows).not.toEqual([]);
  return rows.flatMap(({ symbols }) => symbols).filter((symbol) => !exported.has(symbol));
}

describeReal("the bindings against NVIDIA's headers and libraries", () => {
  const releases = toolkits.map((toolkit) => ({ ...toolkit, declared: new Headers(toolkit) }));
  const newest = releases[releases.length - 1].declared;

  describe.each(releases)('CUDA $release', ({ declared, major, stubLibcuda, stubNvml, compatLibcuda }) => {
    const isDeclared = ([name]: Constant) => declared.declares(name);

    it.each(apis)('agrees with the signatures, structs and version words of the %s rows', (api) => {
      const assertions = rowsFor(api, major).flatMap((row) =>
        row.symbols
          .filter((symbol) => declared.declares(symbol))
          .flatMap((symbol) => signatureAssertions(api, symbol, row)),
      );
      expect(declared.refute(assertions)).toEqual([]);
    });

    it('agrees with the structs that no row takes directly', () => {
      expect(declared.refute(exportedStructs.flatMap(layoutAssertions))).toEqual([]);
    });

    it('agrees with the status tables and named constants', () => {
      const constants = [...apis.flatMap(statusConstants).filter(isDeclared), ...namedConstants];
      expect(declared.refute(constantAssertions(constants))).toEqual([]);
    });

    it('agrees with the attribute ids, and lacks only later ones', () => {
      const later = attributeConstants
        .filter((constant) => !isDeclared(constant))
        .map(([name, id]) => ({ claim: `${name} came later`, condition: `${id} >= CU_DEVICE_ATTRIBUTE_MAX` }));
      expect(declared.refute([...constantAssertions(attributeConstants.filter(isDeclared)), ...later])).toEqual([]);
    });

    it("agrees with NVML's enums", () => {
      expect(Object.keys(nvmlEnumConstants).sort()).toEqual(Object.keys(nvmlEnums).sort());
      expect(declared.refute(constantAssertions(Object.values(nvmlEnumConstants).flat()))).toEqual([]);
    });

    it('exports every driver and NVML symbol', () => {
      expect(missingExports(stubLibcuda, rowsFor('driver', major))).toEqual([]);
      expect(missingExports(compatLibcuda, rowsFor('driver', major))).toEqual([]);
      expect(missingExports(stubNvml, rowsFor('nvml', major))).toEqual([]);
    });
  });

  it.each(Object.values(nvidiaFiles))('finds every runtime symbol in libcudart $release', ({ libcudart, major }) => {
    expect(missingExports(libcudart, rowsFor('runtime', major))).toEqual([]);
  });

  it('finds every symbol in a header of its release, but for those of runtime 11', () => {
    const unchecked = allRows.flatMap(({ row, major }) => {
      const candidates = releases.filter((release) => (major ?? release.major) === release.major);
      return row.symbols
        .filter((symbol) => !candidates.some(({ declared }) => declared.declares(symbol)))
        .map((symbol) => ({ symbol, major }));
    });
    expect(unchecked).toEqual([{ symbol: 'cudaGetDeviceProperties', major: 11 }]);
  });

  it('checks every struct that the source defines', () => {
    // The graphics APIs and NCCL have headers and tests of their own.
    const sources = import.meta.glob(['../../src/**/*.ts', '!**/cuda/graphics/**', '!**/cuda/nccl/**'], {
      query: '?raw',
      import: 'default',
      eager: true,
    });
    const assertions = [
      ...allRows.flatMap(({ api, row }) => signatureAssertions(api, row.symbols[0], row)),
      ...exportedStructs.flatMap(layoutAssertions),
    ];
    expect(uncheckedStructs(Object.values(sources), assertions)).toEqual([]);
  });

  // The size and offset are those in the layout tests that bindgen made from the 11.8 headers for
  // github.com/coreylowman/cudarc, src/runtime/sys/sys_11080.rs.
  it("finds runtime 11's cudaGetDeviceProperties to be 12.9's legacy export with a smaller struct", () => {
    const row = runtimeRowsByMajor[11].getProperties;
    const refuted = releases[0].declared.refute(signatureAssertions('runtime', row.symbols[0], row));
    expect(refuted).toEqual(['cudaDeviceProp has 728 bytes']);
  });

  it.each(apis)('has exactly the %s statuses of the newest header', (api) => {
    // This one marks the start of a range, and no call returns it.
    const inHeader = newest.enumeratorsBeside(statusNames[api][0]).filter((name) => name !== 'cudaErrorApiFailureBase');
    expect(namesOf(statusConstants(api)).sort()).toEqual(inHeader.sort());
  });

  it("agrees with the newest header on recovery actions and the fabric's health", () => {
    expect(newest.refute(constantAssertions(healthConstants))).toEqual([]);
  });

  it('has every attribute id of the newest header', () => {
    const ids = attributeConstants.map(([, id]) => id);
    const assertions = newest
      .enumeratorsBeside('CU_DEVICE_ATTRIBUTE_MAX')
      .filter((name) => name !== 'CU_DEVICE_ATTRIBUTE_MAX' && !namesOf(attributeConstants).includes(name))
      .map((name) => ({ claim: `${name} is an alias`, condition: ids.map((id) => `${name} == ${id}`).join(' || ') }));
    expect(newest.refute(assertions)).toEqual([]);
  });

  it("agrees with the system's headers on the process constants", () => {
    expect(newest.refute(constantAssertions(Object.entries(processConstants)))).toEqual([]);
  });

  describe('refutes a wrong row', () => {
    const device = input(handle);
    const wrongRows: [mistake: string, api: StatusApi, row: Row, refuted: string][] = [
      [
        'the legacy export taken for the current one',
        'driver',
        fn('cuDeviceTotalMem', { bytes: out(size), device: input(int) }),
        'cuDeviceTotalMem argument 1 points to uint64_t',
      ],
      ['a missing parameter', 'driver', fn('cuInit', {}), 'cuInit takes 0'],
      ['a spare parameter', 'nvml', fn('nvmlInit_v2', { flags: input(uint) }), 'nvmlInit_v2 takes 1'],
      [
        'a value for a pointer',
        'driver',
        fn('cuDeviceGetCount', { count: input(int) }),
        'cuDeviceGetCount argument 1 is int32_t',
      ],
      [
        'a signed length',
        'nvml',
        fn('nvmlDeviceGetName', { device, name: outText(96, int) }),
        'nvmlDeviceGetName argument 3 is int32_t',
      ],
      [
        'members in the wrong order',
        'nvml',
        fn('nvmlDeviceGetMemoryInfo', {
          device,
          memory: out(struct('nvmlMemory_t', { total: size, used: size, free: size })),
        }),
        'nvmlMemory_t.used is at 8',
      ],
      [
        'a signed member',
        'nvml',
        fn('nvmlDeviceGetUtilizationRates', {
          device,
          rates: out(struct('nvmlUtilization_t', { gpu: int, memory: uint })),
        }),
        'nvmlUtilization_t.gpu is int32_t',
      ],
      [
        'a wrong version word',
        'nvml',
        fn('nvmlDeviceGetMemoryInfo_v2', {
          device,
          memory: outVersioned(struct('nvmlMemory_v2_t', { version: uint, total: size }), 2),
        }),
        'nvmlMemory_v2 is 0x2000010',
      ],
      [
        "another release's struct",
        'runtime',
        fn('cudaGetDeviceProperties', {
          properties: out(partialStruct('cudaDeviceProp', 1032, { uuid: { offset: 256, type: uuid } })),
          device: input(int),
        }),
        'cudaDeviceProp has 1032 bytes',
      ],
      [
        "another API's function",
        'driver',
        fn('cudaGetDeviceCount', { count: out(int) }),
        'cudaGetDeviceCount returns a CUresult that fits an int',
      ],
    ];

    it.each(wrongRows)('with %s', (_, api, row, refuted) => {
      expect(newest.refute(signatureAssertions(api, row.symbols[0], row))).toContain(refuted);
    });
  });

  it('refutes a wrong or misspelt constant, and no other', () => {
    const constants: Constant[] = [
      ['CUDA_ERROR_NO_DEVICE', 101],
      ['CUDA_ERROR_STUB_LIBRARY', 34],
      ['CUDA_ERROR_NO_DEVICES', 100],
    ];
    expect(newest.refute(constantAssertions(constants))).toEqual([
      'CUDA_ERROR_NO_DEVICE is 101',
      'CUDA_ERROR_NO_DEVICES is 100',
    ]);
  });
});
