// A snapshot that release 0.1.0 saved must open in every command that takes --from.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { commands } from '../../src/commands';
import { library } from '../formats/gpu-code/bytes';
import { fileWith } from '../formats/gpu-code/support';
import { runCli, runJson } from '../support/cli';

const folder = 'test/fixtures/snapshots/format-1';

const verdicts = {
  'h100.json': { code: 0, status: 'ok' },
  'h100-old-compat.json': { code: 1, status: 'broken' },
};

/** These commands only show their own section of a snapshot, which `report --prove` adds. */
const isWorkload = (command) => ['bandwidth', 'burn', 'interop', 'nccl', 'selftest'].includes(command);

const operands = {
  binary: () => [fileWith(library(['sm_90']))],
  diff: (file) => [file],
};

describe.each(readdirSync(folder))('%s', (name) => {
  const file = `${folder}/${name}`;
  const saved = JSON.parse(readFileSync(file, 'utf8'));

  it('goes through report with no value dropped or changed', () => {
    expect(JSON.parse(runCli(['report', '--from', file], {}).stdout)).toMatchObject(saved);
  });

  const replaying = commands.filter(({ commonOptions }) => commonOptions.includes('--from'));
  it.each(replaying.map(({ name }) => name))('opens in %s', { tags: 'slow' }, (command) => {
    const { code, json } = runJson([command, ...(operands[command]?.(file) ?? []), '--from', file], {});
    if (isWorkload(command) && (!saved[command] || saved[command].unavailable)) {
      const message = `the section ${command} is missing from the snapshot; "report --prove" saves it`;
      expect({ code, error: json.error }).toEqual({ code: 2, error: { message } });
    } else if (command === 'diff') {
      expect({ code, same: json.same }).toEqual({ code: 0, same: true });
    } else {
      // No snapshot holds the export tables that `symbols` reads.
      const expected = command === 'symbols' ? { code: 0, status: 'unknown' } : verdicts[name];
      expect({ code, status: json.status }).toEqual(expected);
      expect(json.source).toMatchObject({ kind: 'snapshot', createdAt: saved.createdAt });
    }
  });
});
