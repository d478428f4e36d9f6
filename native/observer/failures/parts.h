// What the parts that serve `run` ask of each other.
#pragma once
#include "../parts.h"
#include "roles.h"
#include "trace.h"

typedef uintptr_t Word;

// One call of the program to the driver, on its way through.
typedef struct {
  const char *symbol;
  Text text;
  const Role *role;
  int default_stream;
  const Word *arguments;
  // The caller's stack pointer.
  const Word *caller;
  Thread *thread;
  Origin origin;
  // The last launch that had returned when the call began.
  uint64_t launches_before;
  // The capture that the call's stream was in.
  uint64_t capture;
  // Only for a launch.
  void *context;
  Kernel kernel;
} Passage;

#define SUBJECT(call) (call)->arguments[(call)->role->subject]

HOT int is_launch(enum Job job) { return job == LAUNCH || job == LAUNCH_CONFIGURED || job == LAUNCH_GRAPH; }

HOT uint64_t mixed(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return (hash ^ hash >> 29) | 1ULL << 63;
}

// trace.c. The trace is null until the first call, and for ever if there is no room.
extern Trace *trace;
void create_trace(void);
uint64_t nanoseconds(void);
void save_variables(void);
// Reads memory that may have been unmapped. Gives 0 then.
int read_safely(void *to, const void *from, size_t bytes);
// The caller of these holds the records' lock.
Text text_of(const char *text);
Stack stack_of(Frame frame);
Stack known_stack(uint64_t key);
void remember_stack(uint64_t key, Stack stack);

// threads.c
extern __thread Thread *own_thread;
RARE Thread *add_thread(void);
// Null where nothing can be recorded, as in a call that interrupts the observer.
HOT Thread *this_thread(void) { return holds_lock ? NULL : own_thread ?: add_thread(); }
Origin origin_of(const Passage *call);
void forget_threads(void);

// python-stack.c
void *python_state(void);
Stack python_stack(void *state);
int is_in_backward_pass(void *state);

// native-stack.c
Stack native_stack(const Word *caller);

// streams.c. A null stream stands for the whole context.
#define EACH_STREAM(stream) for (Stream *stream = trace->streams; stream < trace->streams + trace->stream_count; stream++)
void *stream_of(const Passage *call);
uint64_t capture_of(void *stream);
Stream *claim_stream(void *handle, void *context);
Stream *find_stream(void *handle, void *context);
void before_stream_call(Passage *call);
int after_stream_call(const Passage *call, int status);
void forget_streams(void);

// launches.c
void *configured_stream(const Passage *call);
Kernel kernel_asked_for(const Passage *call);
void before_launch(Passage *call);
int after_launch(Passage *call);
void after_graph_call(const Passage *call);
void forget_graph(const Passage *call);
void forget_kernel_names(void);
void forget_launches(void);

// errors.c
extern char has_errors;
void note_failure(const Passage *call, int status);
void note_success(const Passage *call);

// kernel-images.c
void note_loaded(const Passage *call);
void save_image_of(const Passage *call);
void forget_images(void);

// dumps.c
extern char dumps_are_on, launches_block;
// Whether a status is one that a kernel's fault leaves on every later call.
int is_fault(int status);
void enable_dumps(void);
void disable_dumps(int (*set)(int, void *, size_t *), enum Dumps why);
int status_as_alone(const Passage *call, int status);
int is_traced(void);
void note_dump(void);
int has_dump_begun(void);
void forget_dumps(void);

// debugger.c
extern char is_debugger_starting;
RARE void wait_for_debugger(void);

// guard.c
extern uint64_t ended_context_count;
int load_guard(void);
void prepare_guard(void *stream, void *context);
// A null context stands for all of them. Gives how many guards it launched.
int guard_streams(void *stream, void *context);
void wait_for_guards(void);
// A guard stays while its flag is not 0.
void set_guard_flags(uint32_t value);
int has_several_contexts(void);
void forget_guards(void);
