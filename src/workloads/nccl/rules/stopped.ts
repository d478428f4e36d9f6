import { withVersion } from '../../../diagnose/evidence';
import type { Detection } from '../../../diagnose/rule';
import { chooseInterface } from '../../../explain/meanings/libraries/nccl';
import { known } from '../../../snapshot/reading';
import type { NcclSection } from '../../../snapshot/schema';
import { byRank, isLibraryAbsent, nameRanks } from '../failures';
import { layoutOf, routesOf } from '../figures';
import { causeOf } from './cause';
import { asRemedies, ncclRule } from './nccl-rule';

export const ncclRankAbsent = ncclRule(
  'nccl-rank-absent',
  {
    meaning: "A rank of the launcher's job did not reach rank 0 in time, so NCCL was not tried.",
    causes: [
      'It was not started, ended early, or is slow to start.',
      "Rank 0's name leads elsewhere on that node, or a firewall blocks the port.",
      "The launcher's variables are set in a shell that is no rank of a running job.",
    ],
    actions: ["Read that rank's own output.", 'Give --rendezvous, a longer --timeout, or --local.'],
  },
  (section) => {
    const cause = causeOf(section);
    if (cause?.kind !== 'absent') return undefined;
    const { launcher, ranks } = section;
    const expected = `By the variables of ${launcher?.name}, ${ranks.length} ranks meet at ${known(launcher?.rendezvous) ?? 'rank 0'}`;
    return {
      title: `The job is without ${nameRanks(cause.ranks)}`,
      evidence: [...cause.evidence, ...(launcher ? [expected] : [])],
      fix: [
        { text: "Read that rank's own output. If it is only slow to start, give a longer --timeout" },
        { text: 'Give --rendezvous a host and a port at which every node reaches rank 0' },
        { text: 'Outside a running job, test this node alone', command: 'cuda-inspect nccl --local' },
      ],
    };
  },
);

export const ncclLibraryMissing = ncclRule(
  'nccl-library-missing',
  {
    meaning: 'NCCL was to be tested, and libnccl is not found or does not load.',
    causes: [
      'NCCL is not part of the driver or the toolkit. It mostly comes as a wheel, in an environment that is not active.',
      'The file is damaged, is no NCCL, or needs a library that is missing.',
    ],
    actions: ['Name the environment with --python, or the file with --libnccl.'],
  },
  (section, { snapshot }) => {
    const cause = causeOf(section);
    const isAbsent = cause?.failures.every(isLibraryAbsent);
    if (cause?.kind !== 'library' || (isAbsent && !section.isRequired)) return undefined;
    if (snapshot.system.platform !== 'linux')
      return {
        title: 'NCCL exists only for Linux',
        evidence: [],
        fix: [{ text: 'Run this under WSL 2, or on Linux' }],
      };
    const copies = known(snapshot.libraries)?.copies.filter(({ name }) => name === 'libnccl') ?? [];
    const unused = copies.filter(({ selectedBy, defect }) => selectedBy.length === 0 && !defect).slice(0, 3);
    return {
      title: `libnccl ${isAbsent ? 'is not found' : 'does not load'}, on ${nameRanks(cause.ranks)}`,
      evidence: [...cause.evidence, ...unused.map((copy) => `Off the loader's path lies ${withVersion(copy)}`)],
      fix: [
        { text: "Name your program's environment with --python, or its libnccl.so.2 with --libnccl" },
        {
          text: `${isAbsent ? 'Install' : 'Reinstall'} NCCL: the wheel nvidia-nccl-cu12 or -cu13, or the package libnccl2`,
        },
      ],
    };
  },
);

export const ncclRankDied = ncclRule(
  'nccl-rank-died',
  {
    meaning: 'The process of a rank ended in the middle of the test. The other ranks would have waited for it.',
    causes: [
      'SIGKILL: a limit on memory, the scheduler or a person ended it.',
      'SIGBUS: /dev/shm is full, or libnccl is cut short.',
      'Any other signal: a bug in NCCL, a plugin or the driver.',
    ],
    actions: ["Read the kernel's log and the scheduler's on that node.", 'Try another release of NCCL with --libnccl.'],
  },
  (section) => {
    const cause = causeOf(section);
    if (cause?.kind !== 'died') return undefined;
    const endedBy = (pattern: RegExp) => cause.failures.some(({ reason }) => pattern.test(reason.detail));
    const text = endedBy(/SIGKILL|SIGTERM|connection broke/)
      ? "See in the kernel's log and the scheduler's whether a limit on memory or time ended it"
      : endedBy(/SIGBUS/)
        ? 'See whether /dev/shm is full, or the file of libnccl is cut short'
        : 'Try another release of NCCL with --libnccl, and NCCL_NET_PLUGIN=none';
    return { title: `The test of NCCL lost ${nameRanks(cause.ranks)}`, evidence: cause.evidence, fix: [{ text }] };
  },
);

function suspectOfHang({ stop, runs, ranks }: NcclSection): { title: string } & Pick<Detection, 'fix'> {
  const isFirstCollective = stop?.stage === 'all-reduce' && runs.length === 0;
  const spansNodes = layoutOf(ranks).nodeCount > 1;
  const retries = ranks.some(({ log }) => known(log)?.isRetrying);
  if (retries || (stop?.stage === 'init' && spansNodes))
    return {
      title: 'NCCL hangs as it connects, likely through a wrong interface or a firewall',
      fix: asRemedies([chooseInterface]),
    };
  if (isFirstCollective && routesOf(ranks).some((route) => /^P2P|GDRDMA$/.test(route))) {
    return {
      // NCCL makes its connections only now, so between nodes the network is as likely.
      title: `NCCL's first collective hangs, likely through ${spansNodes ? 'a wrong interface, a firewall, ' : ''}ACS or the IOMMU`,
      fix: [
        ...asRemedies(spansNodes ? [chooseInterface] : []),
        {
          text: 'Try the copies between GPUs without NCCL, which also reads both settings',
          command: 'cuda-inspect peers --verify',
        },
        { text: 'See whether it works with NCCL_P2P_DISABLE=1 and NCCL_NET_GDR_LEVEL=0' },
      ],
    };
  }
  return {
    title: 'The test of NCCL did not finish in time',
    fix: asRemedies([
      'Run this again with a longer --timeout, in case it is only slow',
      spansNodes ? chooseInterface : 'Look for an Xid with "cuda-inspect doctor"',
    ]),
  };
}

export const ncclHangs = ncclRule(
  'nccl-hangs',
  {
    meaning: 'A stage of the test of NCCL had not ended at the deadline, and no rank gave a reason.',
    causes: [
      'At the start: an interface that is up and leads nowhere, or a firewall.',
      'In the first collective: ACS or the IOMMU blocks traffic between GPUs, or between a GPU and an adapter.',
      'Later: a link or a GPU has failed, or is very slow.',
    ],
    actions: [chooseInterface, 'Run `cuda-inspect peers --verify` on each node.'],
  },
  (section) => {
    const cause = causeOf(section);
    if (cause?.kind !== 'hang') return undefined;
    const interfaces = section.ranks.flatMap(({ log }, rank): [number, string][] => {
      const name = known(known(log)?.interface);
      return name && section.runs.length === 0 ? [[rank, `NCCL chose the interface ${name}`]] : [];
    });
    const explained = cause.clue ? [cause.clue.meaning] : [];
    return { ...suspectOfHang(section), evidence: [...cause.evidence, ...explained, ...byRank(section, interfaces)] };
  },
);
