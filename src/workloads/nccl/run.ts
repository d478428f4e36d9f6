import { isKnown, notCollected, type Reading, unavailable } from '../../snapshot/reading';
import type { NcclSection, Snapshot } from '../../snapshot/schema';
import { rankLog } from '../../snapshot/schema/nccl';
import type { Run } from '../workload';
import { Hub } from './job/hub';
import { describeAddress, type Launch } from './job/launcher';
import { Lockstep, type OwnRank } from './job/lockstep';
import { LogFiles } from './job/log-files';
import type { Meeting } from './job/meeting';
import { Member } from './job/member';
import { runStages } from './job/stages';
import type * as stages from './probe';
import { demandsOf, type NcclRequest } from './request';

const soname = 'libnccl.so.2';

/** Every rank that still lives has its log at hand. */
const logSeconds = 2;

/** The copy that a framework of the Python environment gets, or else whichever the loader picks. */
function libraryToLoad({ libraries, system }: Snapshot, { libnccl }: NcclRequest): Reading<string> {
  if (system.platform !== 'linux') return unavailable('library-missing', 'NCCL exists only for Linux');
  if (libnccl) return libnccl;
  if (!isKnown(libraries)) return unavailable('not-collected', `libnccl was not looked for: ${libraries.detail}`);
  return libraries.copies.find((copy) => copy.soname === soname && copy.selectedBy.includes('python'))?.path ?? soname;
}

async function meet(launch: Launch, { toolVersion }: Snapshot, seconds: number): Promise<Meeting> {
  const job = [toolVersion, launch.rankCount, launch.jobId].join(' ');
  if (launch.rank > 0) {
    const member = new Member(launch, job);
    await member.join(seconds);
    return member;
  }
  const hub = new Hub(launch.rankCount);
  await hub.listen(launch.rendezvous, job);
  return hub;
}

/** Under a launcher, this process is one rank on the one selected GPU. Otherwise its ranks take the ready GPUs in turn. */
function placeRanks({ candidates }: Run, { launch, rankCount }: NcclRequest): Omit<OwnRank, 'stage'>[] {
  if (launch) return [{ rank: launch.rank, device: candidates[0] }];
  const ready = candidates.filter(({ ready }) => isKnown(ready));
  const length = ready.length > 0 ? (rankCount ?? ready.length) : 0;
  return Array.from({ length }, (_, rank) => ({ rank, device: ready[rank % ready.length] }));
}

export async function runRanks(run: Run, request: NcclRequest): Promise<NcclSection> {
  const { runner, snapshot, candidates, showProgress } = run;
  const { launch, largestBytes } = request;
  const leftOut = candidates.flatMap(({ cuda: { index }, ready }) =>
    launch || isKnown(ready) ? [] : { index, reason: ready },
  );
  const section: NcclSection = { launcher: null, ...demandsOf(request), leftOut, ranks: [], runs: [], stop: null };
  const places = placeRanks(run, request);
  if (places.length === 0) return section;

  // A GPU in exclusive mode has room for one context only.
  await runner.endProcess();
  const { timeoutSeconds } = runner.settings;
  const meeting = launch ? await meet(launch, snapshot, timeoutSeconds) : new Hub(places.length);
  const probes = places.map((place) => ({ ...place, runner: runner.another() }));
  const ownRanks = probes.map(({ runner, ...place }) => ({ ...place, stage: runner.stagesOf<typeof stages>('nccl') }));
  const logs = new LogFiles();
  const job = new Lockstep(meeting, ownRanks, logs, timeoutSeconds, showProgress);
  try {
    await runStages(job, section, {
      hostname: snapshot.system.hostname,
      nodeId: launch?.nodeId ?? '',
      library: libraryToLoad(snapshot, request),
      largestBytes,
    });
    // The logs are read before any rank is ended, of which the others would complain.
    const summaries = await job.share(rankLog, ({ rank }) => logs.read(rank, job.stop !== null), logSeconds);
    for (const [rank, record] of section.ranks.entries()) record.log = summaries[rank] ?? notCollected;
  } finally {
    await Promise.all(probes.map(({ runner }) => runner.endProcess()));
    logs.remove();
    await meeting.leave();
  }
  const { isCutOff } = meeting;
  const launcher = launch && {
    name: launch.name,
    ownRank: launch.rank,
    rendezvous: describeAddress(launch.rendezvous),
    isCutOff,
  };
  return { ...section, launcher: launcher ?? null, stop: job.stop };
}
