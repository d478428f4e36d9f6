import { expect, it } from 'vitest';
import { wordedFor } from '../../src/diagnose/process-fixes';

const setting = (value) => ({ text: 'Change it', command: 'export A=b', change: { environment: { A: value } } });
const service = { pid: 7, starter: 'user-service', unit: 'my app.service' };

it('gives a service the line for its unit, whatever the value holds', () => {
  expect(wordedFor(service, setting('50% "b"\n'))).toMatchObject({
    text: expect.stringContaining('Environment="A=50%% \\"b\\"\\n" under [Service]'),
    command: "systemctl --user edit 'my app.service'",
  });
  expect(wordedFor(service, setting(null)).text).toContain('UnsetEnvironment=A');
});

it('sends what a kernel.json cannot do to the start of Jupyter', () => {
  expect(wordedFor({ pid: 7, starter: 'jupyter', unit: null }, setting(null)).text).toContain('what starts Jupyter');
});

it('leaves alone a fix that changes the machine', () => {
  const remedy = { text: 'Load it', command: 'sudo modprobe nvidia' };
  expect(wordedFor(service, remedy)).toEqual(remedy);
});
