import type { Library } from '../../cuda/ffi/library';
import type { Owner } from '../../host/system/processes';
import type { Reading } from '../../snapshot/reading';
import { ActivityMeters } from './activity';
import { XidEvents } from './xid-events';

/** What a probe keeps from one request to the next, to tell what happened between them. */
export class Watch {
  readonly meters: ActivityMeters;
  private readonly events = new Map<number, XidEvents>();
  private owners = new Map<number, Owner>();
  private formerOwners = new Map<number, Owner>();

  constructor(private readonly library: Library) {
    this.meters = new ActivityMeters(library);
  }

  /** Finding out whose a process is can take hundreds of reads, so a brief request reuses the last answer. */
  beginRequest(isBrief: boolean): void {
    this.formerOwners = isBrief ? this.owners : new Map();
    this.owners = new Map();
  }

  ownerOf(pid: number, describe: () => Owner): Owner {
    const owner = this.owners.get(pid) ?? this.formerOwners.get(pid) ?? describe();
    this.owners.set(pid, owner);
    return owner;
  }

  /** A GPU that has just been lost gives no handle, yet its last Xid may be waiting. */
  takeXids(index: number, device: Reading<bigint>): Reading<number[]> {
    let events = this.events.get(index);
    if (!events) {
      if (typeof device !== 'bigint') return device;
      events = new XidEvents(this.library, device);
      this.events.set(index, events);
    }
    return events.take();
  }
}
