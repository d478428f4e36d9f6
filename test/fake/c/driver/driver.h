// What the files of the fake driver share.
#pragma once
#include "calls.h"
#include "profile.h"
#include <stddef.h>
#include <stdint.h>

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_INITIALIZED = 3, INVALID_DEVICE = 101, INVALID_IMAGE = 200 };
enum { INVALID_CONTEXT = 201, OPERATING_SYSTEM = 304, ILLEGAL_STATE = 401, NOT_FOUND = 500 };
enum { CAPTURE_UNSUPPORTED = 900, CAPTURE_INVALIDATED = 901 };

int check_ordinal(int ordinal);
const Section *device_of(int ordinal);
// NO_GPU for an ordinal that is not valid.
int gpu_at(int ordinal);
// The ordinal of the current context's device, or -1.
int current_device(void);

#define BEGIN_DEVICE_CALL(ordinal) \
  BEGIN_CALL(gpu_at(ordinal));     \
  TRY(check_ordinal(ordinal))

#define BEGIN_CONTEXT_CALL()            \
  BEGIN_CALL(gpu_at(current_device())); \
  if (current_device() < 0) return INVALID_CONTEXT

// Holds the driver's one lock until the end of the block.
#define LOCKED __attribute__((cleanup(unlock_driver), unused)) int lock = lock_driver()
int lock_driver(void);
void unlock_driver(int *lock);

// The variant for per-thread default streams: the same work at another address.
#define PER_THREAD_VARIANT(name, parameters, ...) \
  EXPORT int name##_ptsz parameters { return name(__VA_ARGS__); }

typedef struct {
  enum { KERNEL, MEMSET, COPY_TO_DEVICE, COPY_TO_HOST, MEM_ALLOC, MEM_FREE } kind;
  void *to;
  const void *from;
  size_t size;
  unsigned value, grid, block;
  const char *kernel;
} Work;

typedef struct {
  Work *nodes;
  size_t count;
  int device;
} Graph;

typedef struct {
  int device;
  Graph *capture;
} Stream;

// The default streams are 0, 1 and 2.
static inline int is_created(const Stream *stream) { return (uintptr_t)stream > 2; }
static inline int is_capturing(const Stream *stream) { return is_created(stream) && stream->capture; }

// Does the work at once, or adds it to the graph that the stream is capturing.
int submit(Stream *stream, Work work);
void perform(const Work *work);
// Fails, and spoils every capture under way, unless this thread has relaxed its capture mode.
int check_no_capture(void);

int launch_burn(const char *kernel, unsigned block_count, void **arguments);

void release_pools_to_threshold(void);
void change_graph_memory(int device, int64_t bytes);
