import { kernelRows } from '../../../cuda/driver/execution-rows';
import { cu } from '../../../cuda/tables/family-constants';
import { expect } from '../../../probes/gpu/must';
import type { Workbench } from '../../../probes/gpu/workbench';
import { median } from '../../../snapshot/collections';
import type { Products } from '../../../snapshot/schema';
import { formats } from './formats';
import type { Instruction } from './instructions';
import { addingSteps, header, headerBytes, layoutOf, stepCount, threadsPerBlock, warpsPerBlock } from './layout';
import { didNotRun, type Load, nothingWrong } from './load';
import { newProblem, type Problem } from './problem';
import { cyclesPerRound, productKernel, productKernelName } from './product-kernel';

/** Long beside the host's check of one launch, and far from a display's watchdog. */
const launchNanoseconds = 40e6;
/** The first launches are short, until the speed is known. The limits also hold against a timer that is wrong. */
const roundLimits = { first: 256, growth: 64, most: 200_000 };
/** A run of days keeps the speeds of its last launches. */
const keptSpeeds = 4096;

interface Slot {
  operands: bigint;
  results: bigint;
  done: bigint;
}

interface Launch {
  slot: Slot;
  number: number;
  rounds: number;
  sums: Problem['sums'];
}

/** Multiplies matrices on every multiprocessor. The host checks each launch while the next one runs. */
export class ProductLoad implements Load {
  readonly wrong = nothingWrong();
  private readonly layout: ReturnType<typeof layoutOf>;
  private readonly kernel: bigint;
  private readonly stream: bigint;
  private readonly blockCount: number;
  private readonly sharedBytes: number;
  private readonly slots: [Slot, Slot];
  private readonly results: Buffer;
  private readonly multiprocessors = new Set<number>();
  private readonly speeds: number[] = [];
  private readonly total = { operations: 0, clocks: 0, nanoseconds: 0 };
  private rounds = roundLimits.first;
  /** Fresh memory may still hold the results of an earlier load, which must not pass for this one's. */
  private number = Math.ceil(Math.random() * 2 ** 30);
  private running: Launch | undefined;

  constructor(
    private readonly bench: Workbench,
    private readonly instruction: Instruction,
  ) {
    const { cuda } = bench;
    this.layout = layoutOf(instruction);
    this.kernel = bench.compile(productKernel(instruction), productKernelName(instruction));
    this.blockCount = bench.attribute('MULTIPROCESSOR_COUNT') ?? 0;
    // A block that takes all the shared memory has its multiprocessor to itself, so each of them gets one.
    this.sharedBytes = bench.attribute('MAX_SHARED_MEMORY_PER_BLOCK_OPTIN') ?? 0;
    const attribute = cu.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    bench.calls(kernelRows).setKernelAttribute({ kernel: this.kernel, attribute, value: this.sharedBytes });
    this.stream = cuda.createStream({ flags: cu.CU_STREAM_NON_BLOCKING }).stream;
    this.results = Buffer.alloc(this.blockCount * warpsPerBlock * this.layout.warpBytes);
    const newSlot = () => ({
      operands: cuda.allocate({ bytes: this.layout.operandBytes }).address,
      results: cuda.allocate({ bytes: this.results.length }).address,
      done: cuda.createEvent({ flags: cu.CU_EVENT_BLOCKING_SYNC | cu.CU_EVENT_DISABLE_TIMING }).event,
    });
    this.slots = [newSlot(), newSlot()];
  }

  advance(): void {
    const earlier = this.running;
    this.running = this.launch();
    if (earlier) this.check(earlier);
  }

  finish(): void {
    if (this.running) this.check(this.running);
    for (const address of this.slots.flatMap(({ operands, results }) => [operands, results]))
      this.bench.cuda.free({ address });
  }

  get hasDoneEnough(): boolean {
    return this.speeds.length >= 5;
  }

  get gpuSeconds(): number {
    return this.total.nanoseconds / 1e9;
  }

  get work(): Products {
    const { operations, clocks, nanoseconds } = this.total;
    return {
      instruction: this.instruction.name,
      operations,
      operationsPerClock: median(this.speeds),
      megahertz: nanoseconds > 0 ? (1000 * clocks) / nanoseconds : 0,
      multiprocessorCount: this.multiprocessors.size,
    };
  }

  private launch(): Launch {
    const { bench, stream, rounds, sharedBytes } = this;
    const number = ++this.number;
    const slot = number % 2 === 0 ? this.slots[0] : this.slots[1];
    const { operands, sums } = newProblem(this.instruction);
    bench.cuda.copyToDevice({ to: slot.operands, from: operands, bytes: operands.length });
    // The copy may return once the values are staged, and our stream does not wait for the default one.
    bench.cuda.synchronizeStream({ stream: 0n });
    const sizes = { grid: [this.blockCount], block: [threadsPerBlock], sharedBytes, stream };
    bench.launch(this.kernel, [slot.operands, slot.results, rounds, number], sizes);
    bench.cuda.recordEvent({ event: slot.done, stream });
    return { slot, number, rounds, sums };
  }

  private check({ slot, number, rounds, sums }: Launch): void {
    const { results, layout, total } = this;
    this.bench.cuda.synchronizeEvent({ event: slot.done });
    this.bench.cuda.copyToHost({ to: results, from: slot.results, bytes: results.length });
    const expected = Buffer.from(sums.buffer);
    const slowest = { clocks: 1, nanoseconds: 1 };
    for (let start = 0; start < results.length; start += layout.warpBytes) {
      expect(results.readUInt32LE(start + header.launchNumber) === number, didNotRun);
      const multiprocessor = results.readUInt32LE(start + header.multiprocessor);
      this.multiprocessors.add(multiprocessor);
      const actual = results.subarray(start + headerBytes, start + layout.warpBytes);
      if (!actual.equals(expected)) this.countWrong(actual, sums, multiprocessor);
      for (const key of ['clocks', 'nanoseconds'] as const)
        slowest[key] = Math.max(slowest[key], Number(results.readBigUInt64LE(start + header[key])));
    }
    const operations = (addingSteps + rounds * cyclesPerRound * stepCount) * layout.operationsPerStep;
    if (this.speeds.push(operations / slowest.clocks) > keptSpeeds) this.speeds.shift();
    total.operations += operations * this.blockCount;
    total.clocks += slowest.clocks;
    total.nanoseconds += slowest.nanoseconds;
    const growth = Math.min(launchNanoseconds / slowest.nanoseconds, roundLimits.growth);
    this.rounds = Math.min(Math.ceil(rounds * growth), roundLimits.most);
  }

  /** By value, since a sum of 0 may have either sign. */
  private countWrong(bytes: Buffer, sums: Problem['sums'], multiprocessor: number): void {
    const { wrong } = this;
    const actual = new formats[this.instruction.type].Sums(Uint8Array.from(bytes).buffer);
    const countBefore = wrong.count;
    for (let place = 0; place < sums.length; place++) {
      if (actual[place] === sums[place]) continue;
      wrong.count++;
      wrong.detail ??= `${actual[place]} in place of ${sums[place]}`;
    }
    if (wrong.count > countBefore && !wrong.multiprocessors.includes(multiprocessor))
      wrong.multiprocessors.push(multiprocessor);
  }
}
