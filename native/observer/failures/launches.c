// The last launches with their lines, and those that went into graphs.
#include "parts.h"
#include <string.h>

// The names of kernels, by handle.
static Table names;
// The capture that made each graph, and each executable, by handle.
static Table captures;

static const LaunchConfig *config_of(const Passage *call) {
  static const LaunchConfig none;
  return (const LaunchConfig *)call->arguments[0] ?: &none;
}

void *configured_stream(const Passage *call) { return config_of(call)->stream; }

static uint64_t packed(unsigned x, unsigned y, unsigned z) {
  return x | (uint64_t)(y > 0xffff ? 0xffff : y) << 32 | (uint64_t)(z > 0xffff ? 0xffff : z) << 48;
}

typedef struct {
  Text text;
  // NCCL hands results to other processes without a call that the program makes.
  int is_collective;
} Name;

// A handle is a function's or a library's kernel's. Drivers before 12.3 name neither.
RARE static Name learn_name(Word handle) {
  const char *text = NULL;
  if (handle && real.cuFuncGetName(&text, (void *)handle) != 0 && real.cuKernelGetName(&text, (void *)handle) != 0) text = NULL;
  WITH_RECORDS;
  if (!records) return (Name){0};
  Name name = {text ? text_of(text) : 0, text && memmem(text, strnlen(text, 16), "nccl", 4)};
  table_put(&names, (Entry){handle, .index = name.text, .references = name.is_collective});
  return name;
}

HOT Name name_of(Word handle) {
  {
    WITH_RECORDS;
    const Entry *known = records ? table_find(&names, handle) : NULL;
    if (known) return (Name){known->index, known->references};
  }
  return learn_name(handle);
}

Kernel kernel_asked_for(const Passage *call) { return (Kernel){.name = name_of(SUBJECT(call)).text}; }

HOT Kernel launched_kernel(const Passage *call, Text name) {
  const Word *words = call->arguments;
  if (call->role->job == LAUNCH_GRAPH) return (Kernel){0};
  if (call->role->job == LAUNCH)
    return (Kernel){name, packed(words[1], words[2], words[3]), packed(words[4], words[5], words[6]), (unsigned)words[7]};
  const LaunchConfig *config = config_of(call);
  const unsigned *grid = config->grid, *block = config->block;
  return (Kernel){name, packed(grid[0], grid[1], grid[2]), packed(block[0], block[1], block[2]), config->shared_bytes};
}

void before_launch(Passage *call) {
  // A framework evicts the ring from the cache between launches. This brings the next place back while the driver works.
  const Launch *next = &trace->launches[PEEK(trace->launch_count) % MAX_LAUNCHES];
  __builtin_prefetch(next, 1), __builtin_prefetch(&next->capture, 1);
  void *stream = stream_of(call);
  Name name = call->role->job == LAUNCH_GRAPH ? (Name){0} : name_of(SUBJECT(call));
  call->kernel = launched_kernel(call, name.text);
  call->origin = origin_of(call);
  call->capture = capture_of(stream);
  call->context = current_context();
  if (!PEEK(dumps_are_on) || call->capture) return;
  prepare_guard(stream, call->context);
  if (name.is_collective) guard_streams(stream, call->context);
}

RARE static void add_captured(Launch launch) {
  const Launch *last = &trace->captured[(trace->captured_count - 1) % MAX_CAPTURED];
  if (memcmp(last, &launch, sizeof launch) == 0) return;
  trace->captured[trace->captured_count % MAX_CAPTURED] = launch;
  RAISE(trace->captured_count);
}

static int is_finished(uint64_t stream_id, uint64_t number) {
  const Stream *stream = &trace->streams[stream_id % MAX_STREAMS];
  return number == 0 || (stream->id == stream_id && stream->finished >= number);
}

__attribute__((noinline)) static void keep_as_older(Launch launch, uint64_t number) {
  launch.kernel = (Kernel){.name = launch.kernel.name};
  uint64_t hash = mixed(mixed(mixed(launch.kernel.name, launch.origin.stack), launch.origin.served_stack), launch.stream + launch.capture);
  for (int tries = 0; tries < 16; tries++) {
    OlderLaunch *place = &trace->older[(hash + tries) % MAX_OLDER];
    if (memcmp(&place->launch, &launch, sizeof launch) != 0 && !is_finished(place->launch.stream, place->last_number)) continue;
    *place = (OlderLaunch){launch, number};
    return;
  }
  trace->lost = (OlderLaunch){launch, number};
}

static void add_launch(const Passage *call, Launch launch) {
  WITH_RECORDS;
  // What follows a fault is not to blame for it.
  if (!records || PEEK(trace->dump_time) || trace->errors[FAULT].status) return;
  if (call->capture) return launch.capture = call->capture, add_captured(launch);
  const Entry *graph = launch.is_graph ? table_find(&captures, SUBJECT(call)) : NULL;
  Stream *stream = claim_stream(stream_of(call), call->context);
  launch.stream = stream->id, launch.capture = graph ? graph->owner : 0;
  Launch *place = &trace->launches[trace->launch_count % MAX_LAUNCHES];
  uint64_t oldest = trace->launch_count < MAX_LAUNCHES ? 0 : trace->launch_count + 1 - MAX_LAUNCHES;
  if (!is_finished(place->stream, oldest)) keep_as_older(*place, oldest);
  *place = launch;
  RAISE(trace->launch_count);
  stream->last_launch = trace->launch_count, stream->context = (Word)call->context;
}

int after_launch(Passage *call) {
  add_launch(call, (Launch){call->kernel, call->origin, .is_graph = call->role->job == LAUNCH_GRAPH});
  // Alone, such a launch would itself return its kernel's fault.
  if (launches_block && !call->capture && guard_streams(stream_of(call), call->context))
    return status_as_alone(call, real.cuStreamSynchronize(stream_of(call)));
  return 0;
}

void after_graph_call(const Passage *call) {
  WITH_RECORDS;
  if (!records) return;
  if (call->role->job == END_CAPTURE) {
    if (SUBJECT(call)) table_put(&captures, (Entry){*(Word *)SUBJECT(call), .owner = call->capture});
    return;
  }
  const Entry *graph = table_find(&captures, SUBJECT(call));
  table_put(&captures, (Entry){*(Word *)call->arguments[0], .owner = graph ? graph->owner : 0});
}

// The driver gives a handle out again, and the next owner must not inherit what was known of this one.
void forget_graph(const Passage *call) {
  WITH_RECORDS;
  if (records) table_remove(&captures, table_find(&captures, SUBJECT(call)));
}

void forget_kernel_names(void) {
  WITH_RECORDS;
  if (records) table_clear(&names);
}

void forget_launches(void) { names = captures = (Table){0}; }
