import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import type { Toolkit } from './nvidia-files';

export interface Assertion {
  /** What the code says, in words that find the row. */
  claim: string;
  condition: string;
  /** A name that is meant as the export, even where the header has made it a macro for a newer one. */
  symbol?: string;
}

// These macros make the headers declare every export under its own name, legacy ones included.
const commonIncludes = `
#include <stddef.h>
#include <stdint.h>
namespace observer {
#include "${resolve('native/observer/driver.h')}"
}
#define __CUDA_API_VERSION_INTERNAL
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <cuda.h>
#include <cudaProfiler.h>
#include <cuda_runtime_api.h>
#include <nvml.h>
#include <signal.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include "${resolve('test/real/abi-traits.hpp')}"
`;

export class Headers {
  private readonly flags: string[];
  private readonly text: string;
  private readonly names: Set<string>;
  private readonly includes: string;

  constructor({ headers }: Toolkit, moreIncludes = '') {
    this.includes = commonIncludes + moreIncludes;
    this.flags = ['-x', 'c++', '-std=c++17', '-w', '-isystem', headers];
    const options = { input: this.includes, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
    this.text = execFileSync('c++', [...this.flags, '-E', '-P', '-'], options);
    this.names = new Set(this.text.match(/\w+/g));
  }

  /** Whether this is a function, type or enumerator here. Macros do not count. */
  declares(name: string): boolean {
    return this.names.has(name);
  }

  /** The names in the enum that has this one. */
  enumeratorsBeside(member: string): string[] {
    const body = new RegExp(`enum[^{};]*\\{([^{}]*\\b${member}\\b[^{}]*)\\}`).exec(this.text)?.[1] ?? '';
    return body.split(',').flatMap((enumerator) => enumerator.match(/\w+/) ?? []);
  }

  /** Compiles the assertions, and gives the claims of those that fail. */
  refute(assertions: Assertion[]): string[] {
    if (assertions.length === 0) throw new Error('there is nothing to check');
    const source = [
      this.includes,
      ...assertions.flatMap(({ symbol }) => (symbol ? `#undef ${symbol}` : [])),
      '#line 1 "assertions"',
      ...assertions.map(({ condition }) => `static_assert(${condition});`),
    ].join('\n');
    const compiler = spawnSync('c++', [...this.flags, '-fsyntax-only', '-'], {
      input: source,
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C' },
    });
    const failedLines = [...compiler.stderr.matchAll(/^assertions:(\d+):(?:\d+:)? error/gm)].map(([, line]) => line);
    if (compiler.status !== 0 && failedLines.length === 0) throw new Error(compiler.stderr);
    return [...new Set(failedLines.map((line) => assertions[Number(line) - 1].claim))];
  }
}
