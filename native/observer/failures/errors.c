// Keeps one failed call of each kind that can end a program, and notes whether the program got over it.
#include "parts.h"
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

char has_errors;
static uint64_t capturing_thread_id;

// Keeps what the driver logged during this thread's last failed call. Each line is "[time][thread][CUDA][E] text", and
// a call's last one only repeats its status.
static void take_last_reason(char *log, char *reason) {
  char thread[32], pending[REASON_BYTES] = "", *rest;
  snprintf(thread, sizeof thread, "][%lu][", (unsigned long)pthread_self());
  for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    const char *text = strstr(line, thread) ? strstr(line, "] ") : NULL;
    if (!text) continue;
    if (strncmp(text += 2, "Returning ", 10) == 0) strcpy(reason, pending), pending[0] = 0;
    else if (strlen(pending) + strlen(text) + 2 <= REASON_BYTES) strcat(strcat(pending, text), "\n");
  }
}

static void read_reason(char *reason) {
  // The most that the log holds. Driver 575 crashes if it is given less.
  enum { LOG_BYTES = 25600 };
  char *log = mmap(NULL, LOG_BYTES + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (log == MAP_FAILED) return;
  if (real.cuLogsDumpToMemory(NULL, log, &(size_t){LOG_BYTES}, 0) == 0) POKE(trace->has_log, 1), take_last_reason(log, reason);
  munmap(log, LOG_BYTES + 1);
}

static int is_work(enum Job job) { return is_launch(job) || job == ALLOCATE || job == ALLOCATE_ROWS; }

// ERROR_KINDS stands for a status that healthy programs get too.
static enum ErrorKind kind_of(enum Job job, int status) {
  if (job == START || status == STUB_LIBRARY) return FAILED_START;
  if (status == NOT_INITIALIZED && trace->is_late_fork && is_work(job)) return FAILED_START;
  if (is_fault(status)) return FAULT;
  if (status == NO_MEMORY) return OUT_OF_MEMORY;
  if (status == NO_BINARY || status == UNSUPPORTED_PTX_VERSION) return NO_KERNEL_IMAGE;
  if (status >= CAPTURE_UNSUPPORTED && status <= CAPTURE_WRONG_THREAD) return job == ASK_CAPTURE ? ERROR_KINDS : BROKEN_CAPTURE;
  return is_launch(job) && status != DEINITIALIZED ? REFUSED_LAUNCH : ERROR_KINDS;
}

static uint64_t bytes_held_on(const Records *records, int device) {
  uint64_t bytes = 0;
  for (const Account *account = accounts; account < accounts + records->account_count; account++) {
    const AccountRecord *record = account->record;
    if (account->device == device) bytes += larger(record->held_bytes, record->is_destroyed ? 0 : record->reserved);
  }
  return bytes;
}

static uint64_t bytes_asked_by(const Passage *call) {
  enum Job job = call->role->job;
  return job == ALLOCATE ? SUBJECT(call) : job == ALLOCATE_ROWS ? SUBJECT(call) * call->arguments[call->role->subject + 1] : 0;
}

// The first fault, and the first call to break a capture, cause the errors that follow them.
static int is_echo(enum ErrorKind kind) {
  const Error *earlier = &trace->errors[kind];
  return PEEK(earlier->status) && (kind == FAULT || (kind == BROKEN_CAPTURE && !earlier->went_on));
}

RARE static void record(const Passage *call, enum ErrorKind kind, int status) {
  enum Job job = call->role->job;
  Error error = {.time = nanoseconds(), call->thread->id, .call = call->text, .requested_bytes = bytes_asked_by(call)};
  // Our own calls below would add to it.
  if (kind != FAULT) read_reason(error.reason);
  prctl(PR_GET_NAME, error.thread_name);
  error.origin = origin_of(call);
  error.native_stack = native_stack(call->caller);
  error.capturing_thread_id = PEEK(capturing_thread_id);
  error.kernel = job == GET_FUNCTION ? kernel_asked_for(call) : call->kernel;
  int device = kind == FAILED_START ? NO_DEVICE : current_device();
  error.has_uuid = device != NO_DEVICE && read_uuid(error.uuid, device);
  if (kind == OUT_OF_MEMORY) {
    CAPTURE_SAFE;
    if (!WOULD_SPOIL_CAPTURE) real.cuMemGetInfo_v2(&error.free_bytes, &error.total_bytes);
  }
  if (kind == NO_KERNEL_IMAGE) save_image_of(call);
  save_variables();

  WITH_RECORDS;
  if (!records || is_echo(kind)) return;
  if (job == GET_NAMED_KERNEL && call->arguments[2]) error.kernel.name = text_of((const char *)call->arguments[2]);
  if (kind == OUT_OF_MEMORY) sample_all(records), error.held_bytes = bytes_held_on(records, device);
  trace->errors[kind] = error;
  __atomic_store_n(&trace->errors[kind].status, status, __ATOMIC_RELEASE);
  POKE(has_errors, 1);
}

void note_failure(const Passage *call, int status) {
  enum ErrorKind kind = kind_of(call->role->job, status);
  if (kind != ERROR_KINDS && !is_echo(kind)) record(call, kind, status);
}

// The call was not seen, so it has no name and no stack.
void note_unseen_failed_start(int status) {
  Thread *thread = settings.traces_failures ? this_thread() : NULL;
  if (!thread) return;
  save_variables();
  WITH_RECORDS;
  if (!records) return;
  Error *error = &trace->errors[FAILED_START];
  *error = (Error){.time = nanoseconds(), thread->id};
  prctl(PR_GET_NAME, error->thread_name);
  __atomic_store_n(&error->status, status, __ATOMIC_RELEASE);
  POKE(has_errors, 1);
}

static int is_same_again(enum ErrorKind kind, const Error *error, const Passage *call) {
  enum Job job = call->role->job;
  if (kind == FAILED_START) return job == START;
  if (kind == BROKEN_CAPTURE) return job == END_CAPTURE;
  if (kind == OUT_OF_MEMORY && error->requested_bytes) return bytes_asked_by(call) >= error->requested_bytes;
  if (kind == OUT_OF_MEMORY || !error->kernel.name) return call->text == error->call;
  return is_launch(job) && call->kernel.name == error->kernel.name;
}

void note_success(const Passage *call) {
  enum Job job = call->role->job;
  if (job == BEGIN_CAPTURE) POKE(capturing_thread_id, call->thread->id);
  if (!PEEK(has_errors)) return;
  WITH_RECORDS;
  for (enum ErrorKind kind = FAULT + 1; records && kind < ERROR_KINDS; kind++) {
    Error *error = &trace->errors[kind];
    if (!error->status || error->was_retried) continue;
    error->was_retried = is_same_again(kind, error, call);
    // Until a broken capture has been ended, work that succeeds shows nothing.
    if (kind == BROKEN_CAPTURE) error->went_on += job == BEGIN_CAPTURE || (is_work(job) && !PEEK(open_captures));
    else if (call->thread->id == error->thread_id) error->went_on += is_launch(job), error->bytes_since += bytes_asked_by(call);
  }
}
