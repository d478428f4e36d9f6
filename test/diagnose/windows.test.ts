import { expect, it } from 'vitest';
import { runtimesToTry } from '../../src/collect/follow-up';
import { diagnose } from '../../src/diagnose/engine';
import { topics } from '../../src/diagnose/rule';
import { commandLine, setVariable } from '../../src/diagnose/shell';
import { machineOf } from '../../src/machine';
import { describeEnding } from '../../src/snapshot/fault';
import { cuInitReturns, machine, withEnvironment } from './cases/machines';
import { adapter, onWindows, withAdapters } from './cases/platform/windows';
import { findingsOnWindows } from './windows-findings';

const summaryOf = (...changes) =>
  diagnose(machineOf(machine(onWindows, ...changes)), topics).map(({ id, severity }) => `${severity} ${id}`);

it('no finding on Windows gives advice for Linux', () => {
  const findings = findingsOnWindows();
  const forLinux =
    /sudo|\bexport |\bunset [A-Z]|&&|LD_|dmesg|ulimit|systemctl|kernel (module|says|log)|iommu=|\/(dev|proc|etc)\//;
  const advice = findings.flatMap(({ id, title, fix }) =>
    [title, ...fix.map(({ text, command }) => `${text}: ${command}`)].map((line) => `${id}: ${line}`),
  );
  expect(advice).toContain('nccl-library-missing: Run this under WSL 2, or on Linux: undefined');
  expect(new Set(findings.map(({ id }) => id)).size).toBeGreaterThan(30);
  expect([...new Set(advice.filter((line) => forLinux.test(line)))]).toEqual([]);
});

it.each([
  [{ problemCode: 22 }, ['info windows-gpu-not-started']],
  [{ problemCode: 43 }, ['warning windows-gpu-not-started']],
  [{ service: 'BasicDisplay' }, []],
])('a second GPU with %o does not fail a machine where CUDA works', (fields, expected) => {
  expect(summaryOf(withAdapters(adapter(), adapter(fields)))).toEqual(expected);
});

it('a stopped second GPU does not take the blame for a variable', () => {
  const adapters = withAdapters(adapter(), adapter({ problemCode: 43 }));
  const [first] = summaryOf(adapters, withEnvironment({ CUDA_VISIBLE_DEVICES: '-1' }), cuInitReturns(100));
  expect(first).toBe('error visible-devices-hides-gpus');
});

it("PhysX's old runtime is not tried", () => {
  const paths = [
    'C:\\Program Files (x86)\\NVIDIA Corporation\\PhysX\\Common\\cudart64_65.dll',
    'C:\\a\\cudart64_12.dll',
  ];
  const copies = paths.map((path) => ({ name: 'libcudart', kind: 'toolkit', path, selectedBy: ['system'] }));
  expect(runtimesToTry({ libraries: { copies } })).toEqual([paths[1]]);
});

it('PowerShell gets outside text as text', () => {
  expect(commandLine('win32', ['C:\\a b\\python.exe', '-m', 'pip', 'jax[cuda12]', "it's", '1e3', 'a,b'])).toBe(
    "& 'C:\\a b\\python.exe' -m pip 'jax[cuda12]' 'it''s' '1e3' 'a,b'",
  );
  expect(setVariable('win32', 'A', '$x\n"')).toBe('$env:A = "`$x$([char]0xa)`""');
});

it.each([
  [0xc0000005, null, 'access violation, 0xC0000005'],
  [0xe06d7363, null, 'exception, 0xE06D7363'],
  [3, null, 'exit code 3'],
  [null, 'SIGBUS', 'SIGBUS'],
])('an ending of %s or %s is called "%s"', (code, signal, expected) => {
  expect(describeEnding(code, signal)).toBe(expected);
});
