import { launchRows } from '../../../cuda/driver/launch-rows';
import { bind } from '../../../cuda/ffi/bind';
import { expect, must, stop } from '../../../probes/gpu/must';
import { busyIfNoRoom } from '../../../probes/gpu/no-room';
import type { Workbench } from '../../../probes/gpu/workbench';
import { reasonOf } from '../../../snapshot/reading';
import { didNotRun, type Load, nothingWrong } from './load';
import { type Pattern, patterns, sumOf } from './patterns';
import sweepPtx from './sweep.ptx';

/** One launch covers a block. */
const largestBlock = 2 ** 30;
const smallestBlock = 2 ** 25;
/** What is left for a display, and for the driver. */
const spare = { bytes: 2 ** 29, share: 0.01 };
const tallyWords = 4;
const flagCount = 1024;

/** Writes patterns to the free memory and reads them back. Each pass covers all of it, so no cache can answer. */
export class MemoryLoad implements Load {
  readonly wrong = nothingWrong();
  readonly gpuSeconds = 0;
  private readonly kernel: bigint;
  private readonly grid: number[];
  private readonly tally: bigint;
  private readonly blocks: [start: bigint, end: bigint][] = [];
  private readonly patterns = patterns();
  private held: Pattern | undefined;
  private next = this.patterns.next().value;
  private place = 0;
  private passCount = 0;

  constructor(
    private readonly bench: Workbench,
    mostBytes = Infinity,
  ) {
    this.kernel = bench.compile(sweepPtx, 'burn_memory');
    this.grid = [6 * (bench.attribute('MULTIPROCESSOR_COUNT') ?? 1)];
    this.tally = bench.cuda.allocate({ bytes: 8 * tallyWords + 4 * flagCount }).address;
    const { free, total } = bench.cuda.getMemoryInfo();
    this.allocate(Math.min(free - Math.max(spare.bytes, spare.share * total), mostBytes));
    if (this.blocks.length === 0) stop('busy', 'there is no free memory to test');
  }

  advance(): void {
    const { bench, held, next } = this;
    const [start, end] = this.blocks[this.place] ?? [0n, 0n];
    bench.cuda.fill({ to: this.tally, value: 0, count: 2 * tallyWords + flagCount });
    // Fresh memory is mostly zeros. The first pass is not checked, but it is slow if every thread finds a difference.
    const settings = [held ?? { step: 0n, offset: 0n }, next].flatMap(({ step, offset }) => [step, offset]);
    bench.launch(this.kernel, [start, end, this.tally, ...settings], { grid: this.grid, block: [256] });
    const words = bench.read(this.tally, 2 * tallyWords + flagCount);
    if (held) this.check(words, sumOf(held, start, end));
    if (++this.place < this.blocks.length) return;
    this.place = 0;
    if (held) this.passCount++;
    this.held = next;
    this.next = this.patterns.next().value;
  }

  finish(): void {
    for (const [address] of this.blocks) this.bench.cuda.free({ address });
  }

  get hasDoneEnough(): boolean {
    return this.passCount >= 2;
  }

  get work() {
    const testedBytes = this.blocks.reduce((sum, [start, end]) => sum + Number(end - start), 0);
    return { testedBytes, passCount: this.passCount };
  }

  private allocate(wanted: number): void {
    const { allocate } = bind(this.bench.session.library, launchRows);
    for (let left = wanted, bytes = largestBlock; bytes >= smallestBlock; ) {
      const block = bytes <= left ? busyIfNoRoom(allocate({ bytes }), 'a block') : undefined;
      if (!block || reasonOf(block) === 'busy') {
        bytes /= 2;
        continue;
      }
      const { address } = must(block);
      this.blocks.push([address, address + BigInt(bytes)]);
      left -= bytes;
    }
  }

  private check(words: Uint32Array, expectedSum: bigint): void {
    const [sum = 0n, wrongCount = 0n, address = 0n, bits = 0n] = new BigUint64Array(words.buffer, 0, tallyWords);
    if (wrongCount === 0n) {
      expect(sum === expectedSum, sum === 0n ? didNotRun : "the sum of what the kernel read is not the host's");
      return;
    }
    const { wrong } = this;
    wrong.count += Number(wrongCount);
    wrong.detail ??= `the bits 0x${bits.toString(16)} of the word at 0x${address.toString(16)}`;
    const readers = [...words.subarray(2 * tallyWords).entries()].flatMap(([id, flag]) => (flag ? id : []));
    wrong.multiprocessors = [...new Set([...wrong.multiprocessors, ...readers])];
  }
}
