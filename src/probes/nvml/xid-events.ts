import { type Bound, bind } from '../../cuda/ffi/bind';
import type { Library } from '../../cuda/ffi/library';
import { nvmlEventRows, xidEventType } from '../../cuda/nvml/event-rows';
import { NvmlStatus } from '../../cuda/tables/status';
import { field, isKnown, mapReading, type Reading } from '../../snapshot/reading';

/** A GPU that has failed can raise events without end. */
const mostAtOnce = 64;

/** The Xids that the driver raises for one GPU from now on. It leaves some out that the kernel log has, such as 13. */
export class XidEvents {
  private readonly nvml: Bound<typeof nvmlEventRows>;
  private readonly set: Reading<bigint>;

  constructor(library: Library, device: bigint) {
    this.nvml = bind(library, nvmlEventRows);
    this.set = mapReading(field(this.nvml.createEventSet(), 'set'), (set) =>
      mapReading(this.nvml.registerEvents({ device, types: xidEventType, set }), () => set),
    );
  }

  /** The codes of those that have come since the last call. */
  take(): Reading<number[]> {
    return mapReading(this.set, (set) => {
      const codes: number[] = [];
      while (codes.length < mostAtOnce) {
        const answer = this.nvml.waitForEvent({ set, milliseconds: 0 });
        if (!isKnown(answer)) return answer.status === NvmlStatus.Timeout || codes.length > 0 ? codes : answer;
        codes.push(Number(answer.event.eventData));
      }
      return codes;
    });
  }
}
