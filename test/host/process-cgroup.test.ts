import { expect, it } from 'vitest';
import { mayRestrictDevices } from '../../src/host/process/gpu-access';

const login = '0::/user.slice/user-1000.slice/session-3.scope';
const job = '0::/system.slice/slurmstepd.scope/job_7';

it.each([
  [job, login, true],
  [job, `${job}7`, true],
  ['0::/system.slice/train.service', login, true],
  ['5:devices:/slurm/uid_1000/job_7\n0::/', '5:devices:/user.slice\n0::/', true],
  [job, job, false],
  [job, `${job}/step_0`, false],
  ['0::/user.slice/user-1000.slice/session-9.scope', login, false],
  ['0::/user.slice/user-1000.slice/user@1000.service/app.slice/jupyter.service', login, false],
  ['5:devices:/\n4:memory:/a', '5:devices:/\n4:memory:/b', false],
])('whether %j may restrict devices more than %j is %s', (its, ours, expected) => {
  expect(mayRestrictDevices(its, ours)).toBe(expected);
});
