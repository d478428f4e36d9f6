import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { snapshotVersion } from '../../src/snapshot/format';
import { parseSnapshot } from '../../src/snapshot/parse';
import { runJson } from '../support/cli';

const folder = 'test/fixtures/snapshots';

/** Saved on a real H100, with only the UUID replaced. Users hold such files, so these are never edited. */
const digests = {
  'format-1/h100.json': '28a76c407905056f',
  'format-1/h100-old-compat.json': 'c0cc38f93fb860e7',
};

const replay = (command, file) => runJson([...command.split(' '), '--from', `${folder}/${file}`], {});

it('has a fixture of each format version', () => {
  const versions = Array.from({ length: snapshotVersion }, (_, place) => `format-${place + 1}`);
  expect(readdirSync(folder).sort()).toEqual(versions.sort());
});

describe.each(Object.keys(digests))('%s', (file) => {
  const text = readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r\n', '\n');

  it('is as it was saved', () => {
    expect(createHash('sha256').update(text).digest('hex').slice(0, 16)).toBe(digests[file]);
  });

  it('opens with every value', () => {
    expect(parseSnapshot(text, file)).toMatchObject(JSON.parse(text));
  });
});

it('finds the healthy machine of format 1 healthy', () => {
  expect(replay('check --strict --min-memory 79GiB --feature graphs', 'format-1/h100.json')).toMatchObject({
    code: 0,
    json: { status: 'ok', findings: [] },
  });
});

it('names the fault in the broken machine of format 1, with the fix that was tried', () => {
  const command = 'export LD_LIBRARY_PATH=/usr/local/nvidia/lib64:/usr/local/nvidia/lib';
  expect(replay('doctor', 'format-1/h100-old-compat.json')).toMatchObject({
    code: 1,
    json: { status: 'broken', findings: [{ id: 'compat-older-than-host', fix: [{ command, verified: true }] }] },
  });
});
