// The driver writes a dump with its debugger library, inside the program's process. That library expects the process to
// abort afterwards. These keep it from changing a program that goes on.
#include "parts.h"
#include <stdio.h>
#include <string.h>
#include <time.h>

char is_debugger_starting;

static int are_dumps_ours(void) { return PEEK(dumps_are_on) && PEEK(trace->dumps) == ENABLED; }

// The driver's debugger library announces a dump on standard error while the GPU stands still. That is the moment to
// stop the guards, and the line is not one that the program prints alone.
size_t write_for_debugger(const void *text, size_t size, size_t count, FILE *stream) {
  static const char notice[] = "Starting GPU coredump generation";
  if (!are_dumps_ours() || stream != stderr || size * count < sizeof notice - 1 || memcmp(text, notice, sizeof notice - 1) != 0)
    return fwrite(text, size, count, stream);
  note_dump();
  return count;
}

int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);

// The driver's event thread can still be inside that library after the program has had its error. The library's exit
// handlers would free what the thread uses, and the program would crash on its way out. So they are not registered.
int register_for_debugger(void (*handler)(void *), void *argument, void *owner) {
  return are_dumps_ours() ? 0 : __cxa_atexit(handler, argument, owner);
}

void note_debugger_loaded(void) {
  static char was_seen;
  if (__atomic_test_and_set(&was_seen, __ATOMIC_RELAXED) || !are_dumps_ours()) return;
  // No dump is due before the first launch, or when it is cuda-gdb that asks for the library.
  if (PEEK(trace->launch_count) && !is_traced()) POKE(trace->dump_due_time, nanoseconds()), POKE(is_debugger_starting, 1);
}

// The library follows every launch from its loading on, and crashes on one that comes before it has begun the dump.
// Calls that are already inside the driver cannot be held, so this makes the crash rarer and no more.
void wait_for_debugger(void) {
  uint64_t end = PEEK(trace->dump_due_time) + 15000000000;
  while (!has_dump_begun() && nanoseconds() < end) nanosleep(&(struct timespec){0, 1000000}, NULL);
  if (!has_dump_begun()) POKE(trace->dump_due_time, 0);
  POKE(is_debugger_starting, 0);
}
