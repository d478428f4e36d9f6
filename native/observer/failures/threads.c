// Each thread's place in the trace, and the line of the program that a call comes from.
#include "parts.h"
#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread Thread *own_thread;
// Stands in where the trace has no place left.
static __thread Thread unlisted;
static __thread int works_for_autograd;
static char is_trace_tried;

static Thread *free_place(void) {
  if (trace->thread_count < MAX_THREADS) return &trace->threads[trace->thread_count++];
  for (Thread *thread = trace->threads; thread < trace->threads + MAX_THREADS; thread++) {
    if (syscall(SYS_tgkill, getpid(), thread->id, 0) != 0) return thread;
  }
  return &unlisted;
}

Thread *add_thread(void) {
  int error = errno;
  WITH_RECORDS;
  if (records && !is_trace_tried) is_trace_tried = 1, create_trace();
  if (records && trace) {
    char name[17] = "";
    prctl(PR_GET_NAME, name);
    works_for_autograd = strncmp(name, "pt_autograd", 11) == 0;
    own_thread = free_place();
    *own_thread = (Thread){.id = syscall(SYS_gettid)};
  }
  errno = error;
  return own_thread;
}

#define EACH_PYTHON_THREAD(thread)                                                               \
  for (Thread *thread = trace->threads; thread < trace->threads + PEEK(trace->thread_count); thread++) \
    if (PEEK(thread->python_state))

// PyTorch runs a backward pass on threads of its own while the caller sleeps. If only one thread is in such a call, it
// is the one that is served, and its frames stand still until this thread has finished.
static Stack served_stack(void) {
  static __thread uint64_t calls_seen;
  static __thread Stack stack;
  uint64_t calls = 0;
  EACH_PYTHON_THREAD(thread) calls += PEEK(thread->call_count);
  if (calls == calls_seen) return stack;
  calls_seen = calls;
  void *served = NULL;
  EACH_PYTHON_THREAD(thread) {
    void *state = (void *)PEEK(thread->python_state);
    if (state == served || !is_in_backward_pass(state)) continue;
    if (served) return stack = 0;
    served = state;
  }
  return stack = served ? python_stack(served) : 0;
}

Origin origin_of(const Passage *call) {
  void *state = python_state();
  if (!works_for_autograd) POKE(call->thread->python_state, (Word)state);
  Origin origin = {state ? python_stack(state) : 0, works_for_autograd ? served_stack() : 0};
  if (!origin.stack && !origin.served_stack) origin.stack = native_stack(call->caller);
  return origin;
}

void forget_threads(void) { own_thread = NULL, is_trace_tried = 0; }
