import { describe, expect, it } from 'vitest';
import { diagnose } from '../../src/diagnose/engine';
import { loadDiagnosis } from '../../src/diagnose/engine/load';
import { rules } from '../../src/diagnose/engine/rules';
import { topics } from '../../src/diagnose/rule';
import { machineOf } from '../../src/machine';
import { parseSnapshot } from '../../src/snapshot/parse';
import { machine } from './cases/machines';
import { severities } from './cases/programs.cases';

/**
 * Each file exports `cases`: `{ id, fires, lookAlike, says? }`. `fires` and `lookAlike` give snapshots, and `says`
 * is text or a pattern that the finding must have. A rule may have several cases.
 */
const cases = Object.values(import.meta.glob('./cases/**/*.cases.ts', { eager: true })).flatMap((file) => file.cases);

/** Through the schema, so that no case describes a machine that a probe could not report. */
const findingsOn = (snapshot) =>
  diagnose(machineOf(parseSnapshot(JSON.stringify(snapshot), 'the case')), [...topics, 'interop']);

const textOf = ({ title, evidence, fix }) =>
  [title, ...evidence, ...fix.flatMap(({ text, command }) => [text, command ?? ''])].join('\n');

it('the healthy recorded machine has no warning and no error', () => {
  expect(findingsOn(machine()).filter(({ severity }) => severity !== 'info')).toEqual([]);
});

it('every rule has a case, and an id of its own', () => {
  expect([...new Set(cases.map(({ id }) => id))].sort()).toEqual(rules.map(({ id }) => id).sort());
});

it('the order of the rules changes only on purpose', async () => {
  await expect(rules.map(({ id }) => `${id}\n`).join('')).toMatchFileSnapshot('./rule-order.txt');
});

it('what a rule depends on comes before it in the order', () => {
  const earlier = new Set();
  const late = [];
  for (const { id, severity, dependsOn, detect } of rules) {
    late.push(...dependsOn.filter((dependency) => !earlier.has(dependency)).map((dependency) => [id, dependency]));
    earlier.add(id);
    // A rule's cases show which failures it can explain.
    for (const { fires } of cases.filter((each) => each.id === id)) {
      const [found] = [detect(machineOf(fires()), { has: () => false })].flat();
      for (const failure of found.explains ?? []) earlier.add(failure);
      if ((found.severity ?? severity) === 'error' && found.deviceUuids?.length > 0) earlier.add('gpu-error');
      if (found.packages?.length > 0) earlier.add('package');
    }
  }
  expect(late).toEqual([]);
});

describe.each(cases)('$id', ({ id, fires, lookAlike, says }) => {
  it('is the first finding on its machine', () => {
    const findings = findingsOn(fires());
    expect(findings.map((finding) => finding.id).slice(0, 1)).toEqual([id]);
    expect(textOf(findings[0])).not.toMatch(/undefined|NaN|\[object/);
    if (says) expect(textOf(findings[0])).toMatch(says);
  });

  it('is told the same by the few rules that a listing loads, as far as it is about the driver', async () => {
    const failing = machineOf(fires());
    expect((await loadDiagnosis(['driver']))(failing)).toEqual(diagnose(failing, ['driver']));
  });

  it('is silent on a look-alike', () => {
    expect(findingsOn(lookAlike()).map((finding) => finding.id)).not.toContain(id);
  });
});

it("a failing runtime is an error where Python chose it, and a warning where it is only the system's", () => {
  const severityIfFails = (place) =>
    findingsOn(
      machine(({ runtimes }) =>
        Object.assign(runtimes[place], { deviceUuids: { unavailable: 'crashed', detail: 'x' } }),
      ),
    )[0].severity;
  expect([0, 1].map(severityIfFails)).toEqual(['warning', 'error']);
});

it.each(severities)('%s is a warning only where it stands in the way', (id, ...machines) => {
  const severityOn = (make) => findingsOn(make()).find((finding) => finding.id === id)?.severity;
  expect(machines.map(severityOn)).toEqual(['warning', 'info']);
});
