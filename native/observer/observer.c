// A library that is preloaded into a wrapped program, and wraps some calls of the driver that the program loads.
// It only records: src/observe reads and judges.
#include "parts.h"
#include <errno.h>
#include <stdlib.h>

static enum Start start;
static char is_forked;

void forget_closed_driver(void) {
  forget_calls();
  forget_entrances();
  forget_stream_pools();
  if (!PEEK(own_records)) return;
  WITH_RECORDS;
  if (records) forget_pool_handles(records);
}

static void take_last_samples(void) {
  if (!PEEK(own_records)) return;
  if (!is_attached()) forget_closed_driver();
  WITH_RECORDS;
  if (!records || records->exited) return;
  sample_all(records);
  records->exited = 1;
}

// Exit handlers run in reverse, and the driver and the runtime shut down in theirs. So ours is registered after
// cuInit, and again at the first allocation, when the runtime has started too.
void sample_at_exit(void) {
  static char is_registered;
  if (!__atomic_test_and_set(&is_registered, __ATOMIC_RELAXED)) atexit(take_last_samples);
}

static int started(int status) {
  if (PEEK(start) != SUCCEEDED) POKE(start, status == 0 ? SUCCEEDED : FAILED);
  static char was_called;
  int is_first = !__atomic_test_and_set(&was_called, __ATOMIC_RELAXED);
  if (is_first) report_if_shut_out();
  WITH_RECORDS;
  if (records) records->init_status = status;
  if (records && is_first) atexit(take_last_samples);
  return status;
}

// A runtime gives up on NVIDIA's stub at its first call, and never gets as far as cuInit.
static int note_if_stub(int status) { return status == STUB_LIBRARY ? started(status) : status; }

void look_for_unseen_stub(void) {
  if (PEEK(start) != NOT_SEEN || !current_run() || !has_opened_stub()) return;
  started(STUB_LIBRARY);
  note_unseen_failed_start(STUB_LIBRARY);
}

static int swap_function(int status, const char *name, void **function, uint64_t flags) {
  if (status != 0 || !*function || !current_run()) return note_if_stub(status);
  *function = entrance_for(name, *function, wrapper_for(name, *function), (flags & PER_THREAD) != 0);
  return status;
}

START_CALLS(WRAPPER)

static void start_afresh_in_child(void) {
  is_forked = 1;
  forget_records();
  forget_accounts();
  forget_graphs();
  start_trace_afresh();
  forget_plain_memory();
  forget_stream_pools();
}

// What pthread_atfork calls in glibc. It is weak so that a descendant that is built for musl can still start.
__attribute__((weak)) int __register_atfork(void (*before)(void), void (*parent)(void), void (*child)(void), void *owner);

__attribute__((constructor)) static void on_load(void) {
  int error = errno;
  start_attaching();
  if (current_run()) ADD_SHARED(current_run()->loads, 1);
  if (__register_atfork) __register_atfork(NULL, NULL, start_afresh_in_child, NULL);
  errno = error;
}

// A forked child is not asked: it may have been born with the loader's lock taken.
__attribute__((destructor)) static void on_unload(void) {
  if (is_forked || !current_run()) return;
  look_for_unseen_stub();
  look_for_unseen_start(PEEK(start));
}

// AddressSanitizer refuses to start behind a preloaded library. ASAN_OPTIONS says the same, but a script may replace it.
EXPORT const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
