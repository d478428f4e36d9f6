// With dumps on, a fault no longer stops the GPU's queue. A kernel whose last act is a wild store counts as finished, and
// the wait for it returns success some 50 ms before the driver writes its dump. Only a later kernel is held up until
// the dump is written, and it then runs on. So before anything through which the program could learn that work has
// ended, we launch a kernel of one thread: the guard. It is held up in the same way, then finds a flag set, and
// stays until the driver ends the context. The wait fails as it would have alone, and nothing behind it runs.
#include "parts.h"
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

// It gives up after five seconds, as in a context that the driver does not end.
static const char guard_source[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
                                   ".visible .entry cuda_inspect_guard(.param .u64 flag) {\n"
                                   "  .reg .u64 address, now, end; .reg .u32 value; .reg .pred is_clear, is_early;\n"
                                   "  ld.param.u64 address, [flag];\n"
                                   "  setp.eq.u64 is_clear, address, 0;\n"
                                   "  @is_clear ret;\n"
                                   "  mov.u64 end, %globaltimer;\n"
                                   "  add.u64 end, end, 5000000000;\n"
                                   "stay:\n"
                                   "  ld.volatile.global.u32 value, [address];\n"
                                   "  setp.eq.u32 is_clear, value, 0;\n"
                                   "  @is_clear ret;\n"
                                   "  mov.u64 now, %globaltimer;\n"
                                   "  setp.lt.u64 is_early, now, end;\n"
                                   "  @is_early bra stay;\n"
                                   "  ret;\n"
                                   "}\n";

uint64_t ended_context_count;
static void *guard;
static int guards_under_way;

// A flag is a page of ours that one context has mapped. It is found by the context's id, which is never used again.
enum { MAX_FLAGS = 256 };
static struct { uint64_t context_id; uint32_t *page; Address address; } flags[MAX_FLAGS];
static unsigned flag_count;

// A library's kernel can be launched in any context.
int load_guard(void) {
  void *library;
  return real.cuLibraryLoadData(&library, guard_source, NULL, NULL, 0, NULL, NULL, 0) == 0 &&
         real.cuLibraryGetKernel(&guard, library, "cuda_inspect_guard") == 0;
}

// Without a flag a guard only holds the wait up, and status_as_alone does the rest.
static Address flag_of(void *context) {
  uint64_t id;
  if (real.cuCtxGetId(context, &id) != 0) return 0;
  for (unsigned at = 0; at < MAX_FLAGS && at < PEEK(flag_count); at++) {
    if (__atomic_load_n(&flags[at].context_id, __ATOMIC_ACQUIRE) == id + 1) return flags[at].address;
  }
  unsigned place = PEEK(flag_count) < MAX_FLAGS ? ADD_SHARED(flag_count, 1) - 1 : MAX_FLAGS;
  if (place >= MAX_FLAGS) return 0;
  void *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CAPTURE_SAFE;
  if (page != MAP_FAILED && real.cuMemHostRegister_v2(page, getpagesize(), MAP_ON_DEVICE) == 0 &&
      real.cuMemHostGetDevicePointer_v2(&flags[place].address, page, 0) == 0)
    POKE(flags[place].page, page);
  __atomic_store_n(&flags[place].context_id, id + 1, __ATOMIC_RELEASE);
  return flags[place].address;
}

void set_guard_flags(uint32_t value) {
  for (unsigned at = 0; at < MAX_FLAGS; at++) if (PEEK(flags[at].page)) POKE(*flags[at].page, value);
}

int has_several_contexts(void) { return PEEK(flag_count) > 1; }

static int launch_guard(void *stream, void *context) {
  // A graph's launch may name a stream of another context than the current one.
  if ((Word)stream > PER_THREAD && real.cuStreamGetCtx(stream, &context) != 0) return INVALID_HANDLE;
  int is_elsewhere = context != current_context();
  if (is_elsewhere && real.cuCtxPushCurrent_v2(context) != 0) return INVALID_HANDLE;
  if (PEEK(is_debugger_starting)) wait_for_debugger();
  Address flag = flag_of(context);
  int status = real.cuLaunchKernel(guard, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&flag}, NULL);
  if (is_elsewhere) real.cuCtxPopCurrent_v2(&context);
  return status;
}

// The driver loads a kernel at its first launch in a context, and may wait then for all that runs there. So the first
// guard comes before the program's first launch. A context that cannot run it takes no dumps.
void prepare_guard(void *stream, void *context) {
  // A handle stands for the same context until one has ended.
  static __thread uint64_t last_seen;
  static uint64_t prepared[MAX_FLAGS];
  uint64_t id, seen = mixed(PEEK(ended_context_count), (Word)context);
  if (seen == last_seen || real.cuCtxGetId(context, &id) != 0) return;
  last_seen = seen;
  if (__atomic_exchange_n(&prepared[id % MAX_FLAGS], id + 1, __ATOMIC_RELAXED) == id + 1) return;
  int status = launch_guard(stream, context);
  if (status != 0 && status != INVALID_HANDLE && !is_fault(status)) disable_dumps(real.cuCoredumpSetAttribute, REFUSED);
}

// The legacy stream waits for most others, so it stands for the whole context.
static int is_meant(const Stream *stream, const Stream *named, void *handle, void *context) {
  if ((Word)handle > LEGACY) return stream == named;
  return !context || stream->context == (Word)context;
}

// Takes the next stream from `*place` on that has had a launch since its last guard.
static int take_unguarded(void *handle, void *context, size_t *place, Stream *taken) {
  WITH_RECORDS;
  if (!records) return 0;
  const Stream *named = (Word)handle > LEGACY ? find_stream(handle, context) : NULL;
  for (; *place < trace->stream_count; ++*place) {
    Stream *stream = &trace->streams[*place];
    if (stream->guarded == stream->last_launch || !is_meant(stream, named, handle, context)) continue;
    *taken = *stream;
    // Another thread's default stream has no handle here, and the legacy stream waits for it.
    if (!named && stream->handle == PER_THREAD) taken->handle = LEGACY;
    ADD_SHARED(guards_under_way, 1);
    return 1;
  }
  return 0;
}

// It counts only now, or another thread could pass a guard that is not yet in the queue.
static void mark_guarded(size_t place, const Stream *taken) {
  WITH_RECORDS;
  Stream *stream = &trace->streams[place];
  if (records && stream->id == taken->id) stream->guarded = larger(stream->guarded, taken->last_launch);
}

static uint64_t unguarded_on_legacy_stream(void *context) {
  WITH_RECORDS;
  const Stream *legacy = records ? find_stream((void *)LEGACY, context) : NULL;
  return legacy && legacy->guarded != legacy->last_launch ? legacy->last_launch : 0;
}

// A blocking stream's work waits for the legacy stream's, so its end shows that that has ended too.
static void inherit_from_legacy_stream(void *handle, void *context) {
  uint64_t last_launch = unguarded_on_legacy_stream(context);
  unsigned stream_flags;
  if (!last_launch || capture_of(handle) || real.cuStreamGetFlags(handle, &stream_flags) != 0 || stream_flags & NON_BLOCKING) return;
  WITH_RECORDS;
  Stream *stream = records ? claim_stream(handle, context) : NULL;
  if (stream) stream->last_launch = larger(stream->last_launch, last_launch);
}

int guard_streams(void *handle, void *context) {
  if (!PEEK(dumps_are_on)) return 0;
  if ((Word)handle > LEGACY) inherit_from_legacy_stream(handle, context);
  int count = 0;
  Stream taken;
  for (size_t place = 0; take_unguarded(handle, context, &place, &taken); place++) {
    if (!capture_of((void *)taken.handle)) {
      count += launch_guard((void *)taken.handle, (void *)taken.context) == 0;
      mark_guarded(place, &taken);
    }
    ADD_SHARED(guards_under_way, -1);
  }
  return count;
}

void wait_for_guards(void) {
  while (PEEK(guards_under_way)) sched_yield();
}

void forget_guards(void) { guards_under_way = flag_count = 0; }
