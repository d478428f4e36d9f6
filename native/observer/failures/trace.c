// The file of a process's trace, and the texts and stacks in it. Each is stored once, however often it is seen.
#include "parts.h"
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

Trace *trace;

// By a hash of their content, and stacks also by a hash of how they lie in memory.
static Table texts, frames, stacks;
enum { MAX_REMEMBERED_STACKS = 1 << 17 };

void create_trace(void) {
  // After a fork, the parent's is still mapped.
  int is_late_fork = trace && (trace->called_init || trace->is_late_fork);
  texts = frames = stacks = (Table){0};
  trace = map_own_file(".trace", sizeof(Trace));
  if (trace) trace->text_bytes = trace->frame_count = 1, trace->is_late_fork = is_late_fork;
  else ADD_SHARED(current_run()->unrecorded_count, 1);
}

uint64_t nanoseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

int read_safely(void *to, const void *from, size_t bytes) {
  struct iovec here = {to, bytes}, there = {(void *)from, bytes};
  return process_vm_readv(getpid(), &here, 1, &there, 1, 0) == (ssize_t)bytes;
}

static int is_wanted(const char *variable) {
  for (const char *prefix = settings.variable_prefixes; *prefix;) {
    size_t length = strcspn(prefix, " ");
    if (strncmp(variable, prefix, length) == 0) return 1;
    prefix += length + (prefix[length] == ' ');
  }
  return 0;
}

// The loader reads its search path once, so a program's own change to it has no effect on that program.
static const char search_path[] = "LD_LIBRARY_PATH=";
static const char *first_search_path;

// The constructor of another library can start CUDA before ours has run.
__attribute__((constructor)) static void note_search_path(void) {
  static char is_noted;
  if (__atomic_test_and_set(&is_noted, __ATOMIC_RELAXED)) return;
  const char *value = getenv("LD_LIBRARY_PATH");
  first_search_path = value ? value - (sizeof search_path - 1) : NULL;
}

static char *append_variable(char *at, const char *variable) {
  return variable && at + strlen(variable) + 2 <= trace->variables + VARIABLE_BYTES ? stpcpy(at, variable) + 1 : at;
}

void save_variables(void) {
  WITH_RECORDS;
  if (!records) return;
  note_search_path();
  char *at = append_variable(trace->variables, first_search_path);
  for (char **variable = environ; variable && *variable; variable++) {
    if (is_wanted(*variable) && strncmp(*variable, search_path, sizeof search_path - 1) != 0) at = append_variable(at, *variable);
  }
  *at = 0;
}

Text text_of(const char *text) {
  uint64_t key = mixed(0, 0);
  size_t bytes = 0;
  while (text[bytes]) key = mixed(key, text[bytes++]);
  const Entry *known = table_find(&texts, key);
  if (known) return known->index;
  Text place = trace->text_bytes;
  if (place + bytes >= TEXT_BYTES) return trace->is_full = 1, 0;
  memcpy(trace->texts + place, text, bytes);
  trace->text_bytes += bytes + 1;
  table_put(&texts, (Entry){key, .index = place});
  return place;
}

// Gives 0 if there is no room.
Stack stack_of(Frame frame) {
  uint64_t key = mixed(mixed(mixed(mixed(mixed(0, frame.caller), frame.file), frame.function), frame.line), frame.address);
  const Entry *known = table_find(&frames, key);
  if (known) return known->index;
  Stack place = trace->frame_count;
  if (place == MAX_FRAMES || trace->is_full) return trace->is_full = 1, 0;
  trace->frames[place] = frame;
  RAISE(trace->frame_count);
  table_put(&frames, (Entry){key, .index = place});
  return place;
}

Stack known_stack(uint64_t key) {
  const Entry *known = table_find(&stacks, key);
  return known ? known->index : 0;
}

// A program that keeps compiling the same lines makes new keys without end.
void remember_stack(uint64_t key, Stack stack) {
  if (stacks.count == MAX_REMEMBERED_STACKS) table_clear(&stacks);
  table_put(&stacks, (Entry){key, .index = stack});
}
