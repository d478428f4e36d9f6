import { readFileSync } from 'node:fs';
import { emptySnapshot } from '../../src/collect/draft';
import { parseSnapshot } from '../../src/snapshot/parse';

const { peers, topology, peerCopies, bandwidth, selftest, interop, ...withoutProofs } = JSON.parse(
  readFileSync('test/fixtures/snapshots/format-1/h100.json', 'utf8'),
);
const recorded = JSON.stringify(parseSnapshot(JSON.stringify(withoutProofs), 'the recording'));

/** The recorded H100, healthy and before any proof, as a fresh copy that `change` may alter. */
export function recordedSnapshot(change = (_snapshot) => {}) {
  const snapshot = JSON.parse(recorded);
  change(snapshot);
  return snapshot;
}

/** The recorded H100 with no section but `system`, for a test that would spend its time redacting the others. */
export function bareSnapshot(changes = {}) {
  const { system, createdAt } = recordedSnapshot();
  return { ...emptySnapshot({ overrides: {} }), createdAt, system: { ...system, ...changes } };
}

/** The path of every value in a JSON tree. */
export function pathsIn(value, path = []) {
  const children = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  return children.flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

export function setAt(root, path, value) {
  const parent = path.slice(0, -1).reduce((node, key) => node?.[key], root);
  if (typeof parent === 'object' && parent !== null) parent[path.at(-1)] = value;
}
