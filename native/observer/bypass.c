// Notices a process that goes past the wrappers, which must not read as "it made no graphs". They serve one libcuda at
// a time, so a second one gets tripwires: a forked worker or a killed process runs no exit handler that could ask it.
#include "parts.h"
#include <string.h>

typedef int (*Entrance)(void *, void *, void *, void *, void *);

static __thread const void *caller;
static __thread int is_call_from_inside;

void note_bypass(void) {
  static char is_noted;
  if (current_run() && !__atomic_test_and_set(&is_noted, __ATOMIC_RELAXED)) ADD_SHARED(current_run()->bypass_count, 1);
}

// On WSL and under remoting layers, the watched libcuda itself passes each call on to a second one.
static void look_for_caller(const Image *image) {
  if (contains(image, caller)) is_call_from_inside = is_driver(image) || contains(image, look_for_caller);
}

static void note_call_from(const void *address) {
  caller = address, is_call_from_inside = 0;
  each_image(look_for_caller);
  if (!is_call_from_inside) note_bypass();
}

// Every use of a driver starts with one of these calls. None has more than five arguments.
#define ENTRANCES(X) X(cuInit) X(cuGetProcAddress) X(cuGetProcAddress_v2)

#define TRIPWIRE(name)                                                      \
  static Entrance second_##name;                                            \
  static int tripwire_##name(void *a, void *b, void *c, void *d, void *e) { \
    note_call_from(__builtin_return_address(0));                            \
    return second_##name(a, b, c, d, e);                                    \
  }
ENTRANCES(TRIPWIRE)

static void set_tripwire(const Image *image, ElfW(Sym) * symbol, Entrance *second, Entrance tripwire) {
  void *function = (void *)(image->loaded->dlpi_addr + symbol->st_value);
  // A symbol that leads elsewhere has a wrapper or a tripwire already.
  if (!contains(image, function)) return;
  // There is only one of each tripwire, so a third libcuda is taken to be in use.
  if (*second) return note_bypass();
  *second = function;
  if (!overwrite(image, &symbol->st_value, (uintptr_t)tripwire - image->loaded->dlpi_addr)) *second = NULL;
}

void watch_if_second_driver(const Image *image) {
  EACH_DRIVER_FUNCTION(image, symbol) {
#define SET(name) \
  if (strcmp(image->names + symbol->st_name, #name) == 0) set_tripwire(image, symbol, &second_##name, tripwire_##name);
    ENTRANCES(SET)
  }
}

static enum Start seen_start;

// By the time of our exit a driver may have shut down, and then it says so even if cuInit had failed.
static void ask_if_started(const Image *image) {
  EACH_DRIVER_FUNCTION(image, symbol) {
    if (strcmp(image->names + symbol->st_name, "cuDeviceGetCount") != 0) continue;
    int count, status = ((int (*)(int *))unwrapped(image, symbol))(&count);
    if (status == 0 || (status == DEINITIALIZED && seen_start == NOT_SEEN)) note_bypass();
  }
}

void look_for_unseen_start(enum Start seen) {
  seen_start = seen;
  if (seen != SUCCEEDED) each_image(ask_if_started);
}
