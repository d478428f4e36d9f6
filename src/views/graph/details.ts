import type { Analysis } from '../../graph/analysis';
import { copiesByDirection, totalOf } from '../../graph/memory';
import { type Block, type Cell, cell, fields, table } from '../../render/blocks';
import { formatBytes } from '../../snapshot/bytes';
import { notesOn } from './notes';
import { outlineBlocks } from './outline';
import { counted, kindText, number, shapesText, shapeTitle, sizeText } from './words';

const topKernels = 8;
const outlineRoom = 34;

function facts(analysis: Analysis): [string, Cell][] {
  const { nodeCount, edgeCount, nodeKinds, depth, width, graph } = analysis;
  const kinds = [...nodeKinds].map(([kind, count]) => `${number(count)} ${kindText(kind)}`);
  const nested = nodeCount - graph.ids.length;
  const rows: [string, Cell][] = [
    ['Nodes', `${number(nodeCount)}${nested > 0 ? ` (${number(nested)} in bodies)` : ''}: ${kinds.join(', ')}`],
    ['Shape', `${counted(edgeCount, 'edge')}, depth ${number(depth)}, width ${number(width)}`],
  ];
  const copies = copiesByDirection(analysis).map((copied) => `${sizeText(copied)} ${copied.direction}`.trim());
  if (copies.length > 0) rows.push(['Copies', copies.join(', ')]);
  if (nodeKinds.has('memset')) rows.push(['Sets', cell(totalOf(analysis, 'memset').bytes, formatBytes)]);
  if (nodeKinds.has('memAlloc')) rows.push(['Allocates', cell(totalOf(analysis, 'memAlloc').bytes, formatBytes)]);
  return rows;
}

function kernelTable({ kernels }: Analysis, verbose: boolean): Block {
  const shown = verbose ? kernels : kernels.slice(0, topKernels);
  const title = shown.length < kernels.length ? `Kernel (top ${shown.length} of ${number(kernels.length)})` : 'Kernel';
  return table(
    [{ title: 'Count', align: 'right' }, { title, whenTight: 'cut' }, { title: shapeTitle }],
    shown.map(({ count, shortName, uses }) => [
      number(count),
      shortName,
      uses[0]?.[0].launch ? shapesText(uses.map(([use]) => use)) : { text: 'not in a plain dump', tone: 'faint' },
    ]),
  );
}

export function detailBlocks(analysis: Analysis, extraFacts: [string, Cell][], verbose: boolean): Block[] {
  if (analysis.nodeCount === 0) return [fields([['Nodes', 'none: the graph is empty'], ...extraFacts])];
  const notes = notesOn(analysis).map(({ text }) => text);
  return [
    fields([...facts(analysis), ...extraFacts]),
    ...(analysis.kernels.length > 0 ? [kernelTable(analysis, verbose)] : []),
    ...outlineBlocks(analysis, verbose ? Infinity : outlineRoom),
    ...notes.map((text): Block => ({ kind: 'text', text: `! ${text}`, tone: 'warning' })),
  ];
}
