import type { CommandDefinition } from '../cli/definition';
import { bandwidth } from './bandwidth';
import { binary } from './binary';
import { burn } from './burn';
import { check } from './check';
import { completion } from './completion';
import { devices } from './devices';
import { diff } from './diff';
import { doctor } from './doctor';
import { explain } from './explain';
import { graph } from './graph';
import { interop } from './interop';
import { libs } from './libs';
import { memory } from './memory';
import { nccl } from './nccl';
import { peers } from './peers';
import { pools } from './pools';
import { recommend } from './recommend';
import { report } from './report';
import { run } from './run';
import { selftest } from './selftest';
import { symbols } from './symbols';
import { top } from './top';
import { versions } from './versions';

/** Every command, in the order of the help and of the sections of a report. */
export const commands: CommandDefinition[] = [
  doctor,
  check,
  devices,
  memory,
  top,
  versions,
  libs,
  recommend,
  run,
  explain,
  binary,
  peers,
  bandwidth,
  burn,
  nccl,
  selftest,
  symbols,
  interop,
  pools,
  ...graph,
  report,
  diff,
  completion,
];
