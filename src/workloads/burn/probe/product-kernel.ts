import type { Instruction } from './instructions';
import { addingSteps, header, headerBytes, layoutOf, stepCount, threadsPerBlock } from './layout';

/** So many cycles stand between two branches, which makes the branch cost under 1%. */
export const cyclesPerRound = 2;

const upTo = (count: number) => Array.from({ length: count }, (_, place) => place);
const registers = (name: string, first: number, count: number) =>
  upTo(count)
    .map((place) => `%${name}${first + place}`)
    .join(', ');

/** How an instruction gets B, and how it is issued. */
interface Style {
  declarations: string[];
  loadB: string[];
  steps(steps: number[]): string[];
}

function inRegisters(instruction: Instruction): Style {
  const { name, suffix, shape, tiles } = instruction;
  const { aCount, bCount, bOffset, registerBytes, wordBytes } = layoutOf(instruction);
  const [down, across] = tiles;
  const list = (...place: Parameters<typeof registers>) =>
    name === 'fma' ? registers(...place) : `{${registers(...place)}}`;
  const multiply = (step: number, row: number, column: number) => {
    const a = list('a', step * aCount + row * shape.a.registerCount, shape.a.registerCount);
    const b = list('b', step * bCount + column * shape.b.registerCount, shape.b.registerCount);
    const d = list('d', (row * across + column) * shape.d.registerCount, shape.d.registerCount);
    return `${name}.${suffix} ${d}, ${a}, ${b}, ${d};`;
  };
  // Back and forth, so that each instruction shares an operand with the one before, and need not read it again.
  const columnAt = (row: number, place: number) => (row % 2 === 0 ? place : across - 1 - place);
  const step = (number: number) =>
    upTo(down).flatMap((row) => upTo(across).map((place) => multiply(number, row, columnAt(row, place))));
  return {
    declarations: [`.reg .b${8 * wordBytes} %b<${stepCount * bCount}>;`],
    loadB: upTo(stepCount * bCount).map(
      (place) => `ld.global.b${8 * wordBytes} %b${place}, [%own+${bOffset + place * registerBytes}];`,
    ),
    steps: (steps) => steps.flatMap(step),
  };
}

/** B lies in blocks of 8 columns by 16 bytes. The next block along k is 128 bytes on, and the next 8 columns 256. */
const strides = `0x${(((256n >> 4n) << 32n) | ((128n >> 4n) << 16n)).toString(16)}`;

/** wgmma reads B from shared memory, where its unswizzled layout is the one that B's registers have for mma.sync. */
function inSharedMemory(instruction: Instruction): Style {
  const { type, name, suffix } = instruction;
  const { aCount, bCount, bOffset, sumCount, registerBytes } = layoutOf(instruction);
  const stepBytes = bCount * registerBytes;
  // Add to D; for floats, leave the signs of A and B; for 16 bits, do not transpose B.
  const settings = type === 'int8' ? '1' : type === 'fp16' || type === 'bf16' ? '1, 1, 1, 0' : '1, 1, 1';
  const multiply = (step: number) =>
    `${name}.${suffix} {${registers('d', 0, sumCount)}}, {${registers('a', step * aCount, aCount)}}, %matrix${step}, ${settings};`;
  return {
    declarations: [`.reg .b64 %matrix<${stepCount}>, %from;`, '.reg .b32 %to, %word, %start;'],
    loadB: [
      'mov.u32 %start, tile;',
      'mad.lo.u32 %to, %thread, 4, %start;',
      'mad.wide.u32 %from, %thread, 4, %operands;',
      ...upTo((stepCount * stepBytes) / (4 * threadsPerBlock)).flatMap((place) => [
        `ld.global.b32 %word, [%from+${bOffset + place * 4 * threadsPerBlock}];`,
        `st.shared.b32 [%to+${place * 4 * threadsPerBlock}], %word;`,
      ]),
      'fence.proxy.async;',
      'bar.sync 0;',
      'bfe.u32 %start, %start, 4, 14;',
      'cvt.u64.u32 %from, %start;',
      `or.b64 %from, %from, ${strides};`,
      ...upTo(stepCount).map((step) => `add.u64 %matrix${step}, %from, ${(step * stepBytes) >> 4};`),
    ],
    steps: (steps) => [
      'wgmma.fence.sync.aligned;',
      ...steps.map(multiply),
      'wgmma.commit_group.sync.aligned;',
      'wgmma.wait_group.sync.aligned 0;',
    ],
  };
}

export const productKernelName = ({ type }: Instruction) => `burn_${type}`;

/** Every warp makes the same product. The kernel judges nothing: it writes its sums, and the host compares them. */
export function productKernel(instruction: Instruction): string {
  const { aCount, sumCount, registerBytes, warpBytes, wordBytes } = layoutOf(instruction);
  const style = instruction.name === 'wgmma' ? inSharedMemory(instruction) : inRegisters(instruction);
  const word = `b${8 * wordBytes}`;
  const round = upTo(cyclesPerRound * stepCount).map((place) => (addingSteps + place) % stepCount);
  return [
    `.version ${instruction.ptxVersion}`,
    `.target ${instruction.target}`,
    '.address_size 64',
    '.extern .shared .align 128 .b8 tile[];',
    `.visible .entry ${productKernelName(instruction)}(`,
    '.param .u64 operands, .param .u64 results, .param .u32 rounds, .param .u32 number)',
    `.maxntid ${threadsPerBlock}, 1, 1 .minnctapersm 1`,
    '{',
    `.reg .${word} %a<${stepCount * aCount}>, %d<${sumCount}>;`,
    '.reg .b32 %thread, %lane, %warp, %block, %left, %number, %processor;',
    '.reg .b64 %operands, %results, %own, %clock0, %clock1, %time0, %time1;',
    '.reg .pred %again;',
    ...style.declarations,
    'ld.param.u64 %operands, [operands];',
    'ld.param.u64 %results, [results];',
    'ld.param.u32 %left, [rounds];',
    'ld.param.u32 %number, [number];',
    'mov.u32 %thread, %tid.x;',
    'and.b32 %lane, %thread, 31;',
    `mad.wide.u32 %own, %lane, ${wordBytes}, %operands;`,
    ...upTo(stepCount * aCount).map((place) => `ld.global.${word} %a${place}, [%own+${place * registerBytes}];`),
    ...style.loadB,
    ...upTo(sumCount).map((place) => `mov.${word} %d${place}, 0;`),
    'mov.u64 %time0, %globaltimer;',
    'mov.u64 %clock0, %clock64;',
    ...style.steps(upTo(addingSteps)),
    'round:',
    '.pragma "nounroll";',
    ...style.steps(round),
    'sub.u32 %left, %left, 1;',
    'setp.ne.u32 %again, %left, 0;',
    '@%again bra.uni round;',
    'mov.u64 %clock1, %clock64;',
    'mov.u64 %time1, %globaltimer;',
    'sub.u64 %clock1, %clock1, %clock0;',
    'sub.u64 %time1, %time1, %time0;',
    'mov.u32 %block, %ctaid.x;',
    `mad.lo.u32 %warp, %block, ${threadsPerBlock}, %thread;`,
    'shr.u32 %warp, %warp, 5;',
    `mad.wide.u32 %results, %warp, ${warpBytes}, %results;`,
    'mov.u32 %processor, %smid;',
    `st.global.b32 [%results+${header.launchNumber}], %number;`,
    `st.global.b32 [%results+${header.multiprocessor}], %processor;`,
    `st.global.b64 [%results+${header.clocks}], %clock1;`,
    `st.global.b64 [%results+${header.nanoseconds}], %time1;`,
    `mad.wide.u32 %own, %lane, ${wordBytes}, %results;`,
    ...upTo(sumCount).map((place) => `st.global.${word} [%own+${headerBytes + place * registerBytes}], %d${place};`),
    'ret;',
    '}',
    '',
  ].join('\n');
}
