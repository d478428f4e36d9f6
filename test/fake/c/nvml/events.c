// Xid events. A GPU's "xidEvents" in the profile is all that it has raised, so a test adds to that list to raise one.
#include "nvml.h"

enum { TIMEOUT = 10, XID_EVENT = 8, MAX_EVENTS = 64 };

typedef struct { Handle device; size_t taken; } EventSet;
typedef struct { Handle device; uint64_t type, code; unsigned instances[2]; } Event;

static size_t raised(Handle device, int64_t *codes) {
  return parse_numbers(text_of(device_of(device), "xidEvents") ?: "", codes, MAX_EVENTS);
}

EXPORT int nvmlEventSetCreate(EventSet **set) {
  BEGIN_SYSTEM_CALL(NO_GPU);
  *set = calloc(1, sizeof **set);
  return 0;
}

EXPORT int nvmlDeviceRegisterEvents(Handle handle, uint64_t types, EventSet *set) {
  BEGIN_DEVICE_CALL(handle);
  if (types != XID_EVENT) return NOT_SUPPORTED;
  *set = (EventSet){handle, raised(handle, (int64_t[MAX_EVENTS]){0})};
  return 0;
}

EXPORT int nvmlEventSetWait_v2(EventSet *set, Event *event, unsigned milliseconds __attribute__((unused))) {
  BEGIN_LIVE_CALL(set->device);
  int64_t codes[MAX_EVENTS];
  if (raised(set->device, codes) <= set->taken) return TIMEOUT;
  *event = (Event){set->device, XID_EVENT, codes[set->taken++], {-1, -1}};
  return 0;
}
