import { fn } from '../ffi/bind';
import { input, out } from '../ffi/parameters';
import { handle, struct, uint, uint64 } from '../ffi/types';

const eventData = struct('nvmlEventData_t', {
  device: handle,
  eventType: uint64,
  eventData: uint64,
  gpuInstanceId: uint,
  computeInstanceId: uint,
});

/** nvmlEventTypeXidCriticalError. */
export const xidEventType = 8n;

export const nvmlEventRows = {
  createEventSet: fn('nvmlEventSetCreate', { set: out(handle) }),
  registerEvents: fn('nvmlDeviceRegisterEvents', { device: input(handle), types: input(uint64), set: input(handle) }),
  waitForEvent: fn('nvmlEventSetWait_v2', { set: input(handle), event: out(eventData), milliseconds: input(uint) }),
};
