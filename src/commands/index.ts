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

/** Every command. The order is that of the sections of a report, and of the commands under each heading of the help. */
export const commands: CommandDefinition[] = [
  doctor,
  check,
  devices,
  memory,
  top,
  versions,
  libs,
  recommend,
  binary,
  symbols,
  run,
  explain,
  pools,
  ...graph,
  burn,
  nccl,
  peers,
  bandwidth,
  selftest,
  interop,
  report,
  diff,
  completion,
];
