// What `run` records of one process, as src/observe/trace/layout.ts reads it. Every number has 64 bits.
#pragma once
#include "../records.h"

enum { MAX_LAUNCHES = 8192, MAX_CAPTURED = 16384, MAX_OLDER = 8192 };
enum { MAX_STREAMS = 512, MAX_THREADS = 256, MAX_FRAMES = 49152 };
enum { TEXT_BYTES = 3 << 20, REASON_BYTES = 512, VARIABLE_BYTES = 32768 };

// A place in `texts`, where 0 holds the empty text.
typedef uint64_t Text;
// The place in `frames` of a stack's innermost frame, or 0 for no stack.
typedef uint64_t Stack;

// A frame of Python has a function and a line. A native one has the address of its return within its file.
typedef struct {
  Stack caller;
  Text file, function;
  uint64_t line, address;
} Frame;

typedef struct {
  Stack stack;
  // Where a thread waits for the backward pass that this one works on.
  Stack served_stack;
} Origin;

// Sizes hold x in their low half, then y and z in 16 bits each.
typedef struct {
  Text name;
  uint64_t grid, block, shared_bytes;
} Kernel;

typedef struct {
  Kernel kernel;
  Origin origin;
  // The stream's id, and 0 for a launch that was captured.
  uint64_t stream;
  // A graph's launch has no kernel. `capture` is the capture that made it, or that took this launch; 0 for none.
  uint64_t is_graph, capture;
} Launch;

// Stands for every launch from one place that left the ring before it was seen to end. It has no sizes.
typedef struct {
  Launch launch;
  uint64_t last_number;
} OlderLaunch;

// A stream's id tells its place, modulo MAX_STREAMS. Launches are numbered from 1, in the order of their return.
// All of a stream's up to `finished` are known to have ended.
typedef struct {
  uint64_t id, key, handle, context, last_launch, finished, guarded;
} Stream;

typedef struct {
  uint64_t id;
  // The call that it is in, or the last one if `is_inside` is 0.
  Text call;
  uint64_t is_inside, call_count, poll_count, python_state;
  Origin origin;
} Thread;

enum ErrorKind { FAULT, OUT_OF_MEMORY, REFUSED_LAUNCH, NO_KERNEL_IMAGE, BROKEN_CAPTURE, FAILED_START, ERROR_KINDS };

typedef struct {
  // The status is written last, and is 0 while there has been no such error.
  uint64_t status, time, thread_id;
  char thread_name[16];
  Text call;
  Origin origin;
  // Also under Python, to tell which library made the call.
  Stack native_stack;
  Kernel kernel;
  // How often that thread has launched since, what it was given, and whether the very thing that failed has worked.
  uint64_t went_on, bytes_since, was_retried;
  uint64_t has_uuid;
  unsigned char uuid[16];
  uint64_t requested_bytes, held_bytes, free_bytes, total_bytes;
  uint64_t capturing_thread_id;
  // The driver's log of this call.
  char reason[REASON_BYTES];
} Error;

// Why the driver does or does not write a dump. src/commands/run/limits.ts has the words for each.
enum Dumps { NOT_ASKED, ENABLED, USER_SETTINGS, OTHER_TOOL, OLD_DRIVER, NO_DEBUGGER_LIBRARY, UNDER_MPS, FILE_LIMIT, REFUSED };

typedef struct {
  uint64_t has_log, dumps, dump_due_time, dump_time, is_full;
  // Whether it called cuInit, and whether it is a fork of a process that had.
  uint64_t called_init, is_late_fork;
  uint64_t progress_count, launch_count, captured_count, stream_count, thread_count, frame_count, text_bytes;
  Error errors[ERROR_KINDS];
  Thread threads[MAX_THREADS];
  Stream streams[MAX_STREAMS];
  // The variables that `Settings.variable_prefixes` selects, each ended by a NUL.
  char variables[VARIABLE_BYTES];
  // Both are rings.
  Launch launches[MAX_LAUNCHES], captured[MAX_CAPTURED];
  // By a hash. The last one that found no room there is `lost`.
  OlderLaunch older[MAX_OLDER], lost;
  Frame frames[MAX_FRAMES];
  char texts[TEXT_BYTES];
} Trace;
