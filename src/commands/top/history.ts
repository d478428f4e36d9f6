import { explainXid } from '../../explain/meanings/xid';
import { silenceOf } from '../../inspection/silence';
import { type Gpu, type Instance, identityOf } from '../../machine/gpu';
import { allProcesses, byPid } from '../../machine/processes';
import type { Subject } from '../../render/view';
import { field, known, mapReading, type Reading, type Unavailable, unavailable } from '../../snapshot/reading';
import type { GpuProcess } from '../../snapshot/schema';
import { type Moment, momentOf, type Utilization } from './notes';
import type { XidEvent } from './schema';

/** Enough for the notes' window at five samples a second, which is as often as the counters change. */
const mostMoments = 64;
const shortestMomentSeconds = 0.19;
const mostEventsShown = 3;

/** All that is remembered of one GPU. */
export interface Track {
  /** The GPU as it last answered, or as it is if it never has. */
  gpu: Gpu;
  readAt: string | null;
  /** Why the figures are old, if they are. */
  silence: Unavailable | undefined;
  /** By the UUID of the GPU, and of each of its instances. */
  moments: Map<string | undefined, Moment[]>;
  momentAt: number;
  /** The latest event of each code, and how many there were. */
  xids: Map<number, { latest: XidEvent; count: number }>;
  /** Whether the last sample listened for Xids. A count that can no longer rise would pass for a quiet GPU. */
  isListening: Reading<true>;
}

export function processesOf({ nvml, instances }: Gpu): Reading<GpuProcess[]> {
  const migInstances = instances.map((instance) => ({ processes: field(instance.nvml, 'processes') }));
  return mapReading(allProcesses({ processes: field(nvml, 'processes'), migInstances }), (list) =>
    list.toSorted(byPid),
  );
}

const notListed = unavailable('not-found', 'NVML no longer lists it');
const notListening = unavailable('not-collected', 'Xids are counted only while top keeps running');

/** What `top` has seen so far, in a fixed amount of memory. */
export class History {
  tracks: Track[] = [];
  /** The latest events, for a view that is drawn over. */
  recentEvents: XidEvent[] = [];
  private untold: XidEvent[] = [];
  private lastReason: Unavailable | undefined;

  /** A count of Xids means nothing for a single frame. */
  constructor(private readonly countsXids: boolean) {}

  add({ machine, gpus }: Subject): void {
    const time = machine.snapshot.createdAt;
    const former = new Map(this.tracks.filter(({ readAt }) => readAt).map((track) => [known(track.gpu.uuid), track]));
    const present = gpus.map((gpu) => {
      const uuid = known(gpu.uuid);
      const track: Track = (uuid && former.get(uuid)) || {
        gpu,
        readAt: null,
        silence: undefined,
        moments: new Map(),
        momentAt: Number.NEGATIVE_INFINITY,
        xids: new Map(),
        isListening: notListening,
      };
      former.delete(uuid);
      this.addXids(track, gpu, time);
      const isGone = track.readAt && known(field(track.gpu.nvml, 'reachable')) && !known(field(gpu.nvml, 'reachable'));
      track.silence = silenceOf(gpu) ?? (isGone ? notListed : undefined);
      if (track.silence) track.moments.clear();
      else this.addFigures(track, gpu, time);
      return track;
    });
    const absent = [...former].flatMap(([uuid, track]) => (uuid ? track : []));
    const devices = field(machine.snapshot.nvml, 'devices');
    for (const track of absent) {
      track.silence = Array.isArray(devices) ? notListed : devices;
      track.moments.clear();
    }
    const indexOf = ({ gpu }: Track) => known(identityOf(gpu).nvmlIndex) ?? Number.MAX_SAFE_INTEGER;
    // Without NVML the host's files name the GPUs, perhaps by their address alone.
    const isTwin = ({ gpu }: Track) =>
      !known(gpu.uuid) && absent.some((track) => track.gpu.pciBusId === gpu.pciBusId || !known(gpu.pciBusId));
    this.tracks = [...present.filter((track) => !isTwin(track)), ...absent].sort((a, b) => indexOf(a) - indexOf(b));
  }

  /** No GPU has present figures. One that was silent already keeps its own reason. */
  markOld(reason: Unavailable): void {
    for (const track of this.tracks) {
      if (!track.silence || track.silence === this.lastReason) track.silence = reason;
      track.moments.clear();
    }
    this.lastReason = reason;
  }

  /** The events since the last call. */
  takeEvents(): XidEvent[] {
    return this.untold.splice(0);
  }

  private addFigures(track: Track, gpu: Gpu, time: string): void {
    Object.assign(track, { gpu, readAt: time });
    const now = process.uptime();
    const elapsed = now - track.momentAt;
    if (elapsed < shortestMomentSeconds && track.moments.size > 0) return;
    track.momentAt = now;
    const extended = ({ uuid, nvml }: Gpu | Instance, utilization?: Utilization): [string | undefined, Moment[]] => {
      const moment = momentOf(field(nvml, 'activity'), utilization, known(field(nvml, 'processes')) ?? [], elapsed);
      const earlier = track.moments.get(known(uuid)) ?? [];
      // Nothing is known of the time before the first utilisation.
      if (moment && earlier.length === 0 && !known(field(nvml, 'activity'))) moment.seconds = 0.1;
      return [known(uuid), moment ? [...earlier.slice(1 - mostMoments), moment] : []];
    };
    const utilization = known(field(gpu.nvml, 'utilization'));
    track.moments = new Map([extended(gpu, utilization), ...gpu.instances.map((instance) => extended(instance))]);
  }

  private addXids(track: Track, gpu: Gpu, time: string): void {
    const codes = field(gpu.nvml, 'xidEvents');
    if (this.countsXids) track.isListening = Array.isArray(codes) || codes;
    for (const code of known(codes) ?? []) {
      const { meaning = null, culprit = null } = explainXid(code) ?? {};
      const { uuid: deviceUuid, nvmlIndex } = identityOf(gpu);
      const latest: XidEvent = { time, kind: 'xid', deviceUuid, nvmlIndex, code, meaning, culprit };
      track.xids.set(code, { latest, count: (track.xids.get(code)?.count ?? 0) + 1 });
      this.untold.push(latest);
      const others = this.recentEvents.filter((event) => event.code !== code || event.deviceUuid !== deviceUuid);
      this.recentEvents = [...others, latest].slice(-mostEventsShown);
    }
  }
}
