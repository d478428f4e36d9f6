import { plural } from '../../diagnose/evidence';
import { shortNameOf } from '../../graph/analysis';
import type { Folded, Step } from '../../graph/fold';
import { at, type Demangled, type Dimensions, type Operation } from '../../graph/graph';
import { shapeKey } from '../../graph/identity';
import type { Total } from '../../graph/memory';
import { formatBytes } from '../../snapshot/bytes';
import { isKnown } from '../../snapshot/reading';

export const number = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many?: string): string => plural(count, one, many, number(count));

export const kindText = (kind: string): string => kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const sizeText = ({ bytes }: Total): string => (isKnown(bytes) ? formatBytes(bytes) : 'size unknown');

export function workText({ kind, subject }: Operation, demangled: Demangled): string {
  if (kind === 'kernel') return shortNameOf(subject, demangled);
  return `[${`${kindText(kind)} ${subject}`.trim()}]`;
}

const dimensionsText = (sizes: Dimensions) => sizes.join('×').replace(/(×1)+$/, '');

/** `8×10 / 384 / 224.5 KiB` is the grid, the block and the dynamic shared memory. */
export function shapeText({ launch, bytes, isPageable, traits }: Operation, isExact = false): string {
  const size = (count: number) => (isExact ? `${number(count)} B` : formatBytes(count));
  const shared = launch?.sharedBytes ? ` / ${size(launch.sharedBytes)}` : '';
  return [
    ...(launch ? [`${dimensionsText(launch.grid)} / ${dimensionsText(launch.block)}${shared}`] : []),
    ...(bytes === undefined ? [] : [size(bytes)]),
    ...(isPageable ? ['pageable'] : []),
    ...traits,
  ].join(', ');
}

/** Says so where the nodes that were put together are not all alike. */
export function shapesText(operations: Operation[]): string {
  const [first] = operations;
  const count = new Set(operations.map(shapeKey)).size;
  if (!first || count === 1) return first ? shapeText(first) : '';
  return `${number(count)} different ${first.kind === 'kernel' ? 'shapes' : 'sizes'}`;
}

export function stepText({ operations, branches }: Step, demangled: Demangled): string {
  const [first] = operations;
  return `${branches > 1 ? `${number(branches)} side by side: ` : ''}${first ? workText(first, demangled) : ''}`;
}

export const shapeTitle = 'Grid / block / shared';

/** `18 nodes × 48`, of the block that opens at this step and depth. */
export function blockTitle({ steps }: Folded, first: number, depth: number): string {
  const block = at(at(steps, first).blocks, depth);
  let nodes = 0;
  for (let step = first; steps[step]?.blocks[depth] === block; step++) {
    const { branches, blocks } = at(steps, step);
    nodes += blocks.slice(depth + 1).reduce((product, { count }) => product * count, branches);
  }
  return `${counted(nodes, 'node')} × ${number(block.count)}${block.areIndependent ? ', side by side' : ''}`;
}
