import type { Remedy } from '../../../diagnose/rule';
import { enlargeSharedMemory } from '../../../diagnose/rules/container/shm-too-small';
import type { Explanation } from '../../../explain/explanation';
import * as causes from '../../../explain/meanings/libraries/nccl-causes';
import type { Machine } from '../../../machine';
import { nameRanks } from '../failures';
import { causeOf } from './cause';
import { asRemedies, ncclRule } from './nccl-rule';

/** The names by which `explain` knows the messages that have a rule of their own. */
const withOwnRule = new Set<string>();

function loggedRule<Id extends string>(
  id: Id,
  title: string,
  about: Explanation,
  { message = id, fix }: { message?: string; fix?: (machine: Machine) => Remedy[] } = {},
) {
  withOwnRule.add(message);
  return ncclRule(id, about, (section, machine) => {
    const cause = causeOf(section);
    if (cause?.kind !== 'logged' || cause.clue?.name !== message) return undefined;
    const remedies = fix?.(machine) ?? asRemedies(about.actions);
    return { title: `${title}, on ${nameRanks(cause.ranks)}`, evidence: cause.evidence, fix: remedies };
  });
}

export const loggedRules = [
  loggedRule(
    'nccl-shm-exhausted',
    'NCCL ran out of room in /dev/shm',
    {
      meaning: 'NCCL could not create or extend a segment in /dev/shm, through which the ranks of a node talk.',
      causes: ['/dev/shm is small, as in a container, or ended jobs have filled it.'],
      actions: ['Give the job a /dev/shm of 1 GB or more.'],
    },
    { message: 'shm-too-small', fix: (machine) => [enlargeSharedMemory(machine)] },
  ),
  loggedRule('nccl-no-interface', 'NCCL finds no network interface to use', causes.noInterface),
  loggedRule('nccl-cannot-connect', 'NCCL cannot connect to another rank', causes.cannotConnect),
  loggedRule('nccl-cannot-register-memory', 'InfiniBand will not pin memory for NCCL', causes.cannotRegisterMemory),
  loggedRule('nccl-gid-index-wrong', 'The adapter refuses the address of a RoCE connection', causes.gidIndexWrong),
  loggedRule('nccl-nvls-failed', 'NCCL cannot set up NVLink multicast', causes.nvlsFailed),
  loggedRule('nccl-duplicate-gpu', 'NCCL finds two ranks on one GPU', causes.duplicateGpu),
] as const;

const tryAnother = 'Try another release of NCCL with --libnccl, and run with the NCCL_ variables unset.';

export const ncclStageFailed = ncclRule(
  'nccl-stage-failed',
  {
    meaning: 'A call failed on a rank of `nccl`, for a reason that has no finding of its own.',
    causes: ["The finding quotes the call and NCCL's warnings, and explains them where it can."],
    actions: [tryAnother],
  },
  (section) => {
    const cause = causeOf(section);
    const isUntold = cause?.kind === 'logged' && !withOwnRule.has(cause.clue?.name ?? '');
    if (!cause || !(isUntold || cause.kind === 'refused')) return undefined;
    const { clue, evidence, ranks } = cause;
    const otherwise = [
      section.stop?.stage === 'meeting'
        ? 'Run "cuda-inspect doctor" where that rank runs, and see that the job asks for a GPU there'
        : tryAnother,
    ];
    return {
      title: `The test of NCCL failed on ${nameRanks(ranks)}`,
      evidence: clue ? [...evidence, clue.meaning] : evidence,
      fix: asRemedies(clue?.actions.length ? clue.actions : otherwise),
    };
  },
);
