import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';

const pure = ['snapshot', 'cuda/tables'];

/** What each layer may import besides itself. */
const allowed = {
  snapshot: [],
  'cuda/tables': [],
  cuda: pure,
  host: ['snapshot'],
  probes: [...pure, 'cuda', 'host'],
  graph: ['snapshot'],
  collect: ['snapshot', 'gpus', 'graph'],
  observe: [...pure, 'collect'],
  gpus: pure,
  explain: pure,
  diagnose: [...pure, 'gpus', 'explain'],
  requirements: [...pure, 'gpus', 'diagnose'],
  symbols: [...pure, 'diagnose', 'explain'],
  diff: [...pure, 'gpus', 'diagnose'],
  render: ['snapshot'],
  documents: [...pure, 'diagnose', 'symbols'],
  api: ['collect'],
  views: [...pure, 'documents', 'gpus', 'graph', 'diagnose', 'explain', 'requirements', 'symbols', 'diff', 'render'],
  commands: [
    ...pure,
    'gpus',
    'graph',
    'diagnose',
    'explain',
    'requirements',
    'symbols',
    'diff',
    'render',
    'views',
    'collect',
    'observe',
  ],
};

const touchesTheMachine = ['cuda', 'host', 'probes', 'collect', 'observe', 'commands', 'api'];

const layerOf = (file) => Object.keys(allowed).find((layer) => file.startsWith(`${layer}/`) || file === layer);

const imports = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\(|require\()'([^']+)'/g)].map(([, name]) => ({
      file,
      name,
      layer: layerOf(file),
    })),
  );

it('imports point one way', () => {
  const againstTheLayers = imports
    .filter(({ name }) => name.startsWith('.') && !name.endsWith('package.json'))
    // Reading a binary runs no driver code, so it needs no probe.
    .filter(({ file, name }) => !(file === 'commands/run-binary.ts' && name.startsWith('../host/binaries/')))
    .filter(
      ({ file, name, layer }) =>
        ![layer, ...allowed[layer]].includes(layerOf(relative('.', join(dirname(file), name)))),
    );
  expect(imports.length).toBeGreaterThan(100);
  expect(againstTheLayers).toEqual([]);
});

it('only the CUDA layer imports koffi', () => {
  expect(new Set(imports.filter(({ name }) => name === 'koffi').map(({ layer }) => layer))).toEqual(new Set(['cuda']));
});

it('the pure layers do no input or output', () => {
  const usesNode = ({ name }) => name.startsWith('node:') && name !== 'node:path';
  expect(imports.filter((entry) => usesNode(entry) && !touchesTheMachine.includes(entry.layer))).toEqual([]);
});
