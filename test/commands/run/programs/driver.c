// A libcuda whose kernels run late, and fail as those of a real H100 did with driver 580. Without dumps a fault stops
// the queue. With them the queue goes on, only a later kernel waits for the dump, and the error comes after that.
// FAKE_DUMPS is the folder of the dumps that it writes. Built with -DDEBUGGER, this is the library that announces them.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef DEBUGGER
void announce(const char *text) { fwrite(text, 1, strlen(text), stderr); }

void start(void) { ((int (*)(void))dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuGetExportTable"))(); }

// The real one frees at exit what the driver's event thread may still use.
__attribute__((constructor)) static void crash_at_exit(void) { if (getenv("FAKE_BUSY_AT_EXIT")) atexit(abort); }
#else

typedef struct {
  const char *kernel;
  uintptr_t argument;
  void (*host_function)(void);
} Work;

typedef struct {
  Work items[1 << 16];
  size_t count;
} Queue;

static Queue queue, *capture;
static uint64_t capture_id, held;
static void *capturing_stream;
static int is_capture_broken, error, late_error, dumps_are_on, dump_flags, has_context;
static _Atomic int is_debugger_starting;
static const char *late_dump;
static char dump_path[1024], pipe_path[1024];
static char log_text[4096];

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static void unlock(int *unused) { (void)unused, pthread_mutex_unlock(&mutex); }
#define LOCKED __attribute__((cleanup(unlock))) int lock = pthread_mutex_lock(&mutex)
#define IN_CONTEXT \
  LOCKED;          \
  if (late_error && !late_dump) error = late_error; \
  if (error) return error

static int refuse(int status, char *reason) {
  size_t used = strlen(log_text);
  snprintf(log_text + used, sizeof log_text - used, "[now][%1$lu][CUDA][E] %2$s\n[now][%1$lu][CUDA][E] Returning it\n", pthread_self(), reason);
  return status;
}

static int is(const char *a, const char *b) { return a && strcmp(a, b) == 0; }

static void *load_debugger(void) {
  char path[4096];
  Dl_info self;
  dladdr(load_debugger, &self);
  snprintf(path, sizeof path, "%.*s/libcudadebugger.so.1", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname);
  void *library = dlopen(path, RTLD_LAZY);
  if (getenv("FAKE_CRASH_BEFORE_DUMP")) raise(SIGSEGV);
  return library;
}

static void write_dump(const char *name) {
  char path[4096], bytes[65536];
  void (*announce)(const char *) = dlsym(load_debugger(), "announce");
  announce(getenv("FAKE_NOTICE") ?: "Starting GPU coredump generation, and so on\n");
  if ((dump_flags & 47) != 47) puts("a dump with memory");
  snprintf(path, sizeof path, "%s/%s", getenv("FAKE_DUMPS"), name);
  int from = open(path, O_RDONLY), to = open(dump_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  for (ssize_t count; (count = read(from, bytes, sizeof bytes)) > 0 && write(to, bytes, count) > 0;) {}
  close(from), close(to);
  late_dump = NULL;
  if (getenv("FAKE_CRASH_AFTER_DUMP")) raise(SIGSEGV);
}

static void *write_dump_later(void *name) {
  ((void (*)(void))dlsym(load_debugger(), "start"))();
  usleep(200000);
  LOCKED;
  is_debugger_starting = 0;
  return write_dump(name), NULL;
}

static void fault(const char *dump, int status) {
  if (!dumps_are_on) error = status;
  else if (!late_error) late_dump = dump, late_error = status == 710 ? 719 : status;
  // A thread that asserts stays where it is.
  if (!late_dump || status != 710) return;
  if (!getenv("FAKE_NO_DELAY")) return write_dump(dump);
  // The real library crashes on a launch while it starts.
  load_debugger(), is_debugger_starting = 1;
  pthread_create(&(pthread_t){0}, NULL, write_dump_later, (void *)dump);
}

static void spin(void) {
  int pipe = open(pipe_path, O_RDONLY | O_NONBLOCK);
  for (int waited = 0; waited < 2000 && !error; waited++, usleep(10000)) {
    if (read(pipe, &(char){0}, 1) == 1) write_dump("stuck"), error = 719;
  }
}

static int run_queue(void) {
  for (Work *work = queue.items; work < queue.items + queue.count && !error; work++) {
    if (work->kernel && late_dump) write_dump(late_dump);
    if (work->host_function) work->host_function();
    if (is(work->kernel, "cuda_inspect_guard") && work->argument && *(int *)work->argument) error = late_error;
    if (is(work->kernel, "_Z10wild_storePfl") && work->argument) fault("wild-store", 700);
    if (is(work->kernel, "_Z15misaligned_readPfi")) fault("misaligned", 716);
    if (is(work->kernel, "_Z9assertingi")) fault("assertion", 710);
    if (is(work->kernel, "_Z4slowx")) spin();
    if (is(work->kernel, "ncclDevKernel_AllReduce")) puts("sent to the other ranks");
  }
  queue.count = 0;
  return error;
}

static int submit(void *stream, Work work) {
  Queue *target = capture && stream == capturing_stream ? capture : &queue;
  if (target == capture && is_capture_broken) return 901;
  if (target->count == sizeof queue.items / sizeof work) run_queue();
  target->items[target->count++] = work;
  if (getenv("FAKE_NO_DELAY")) run_queue();
  return 0;
}

int cuDriverGetVersion(int *version) { return *version = atoi(getenv("FAKE_VERSION") ?: "13000"), 0; }
int cuInit(void) { return is(getenv("CUDA_VISIBLE_DEVICES"), "") ? 100 : 0; }
int cuGetExportTable(void) { return 0; }
int cuCtxSetCurrent(void) { return has_context = 1, 0; }
int cuCtxGetCurrent(uintptr_t *context) { return *context = 7, 0; }
int cuCtxGetId(void *context, uint64_t *id) { return *id = (uintptr_t)context, 0; }
int cuCtxGetDevice(int *device) { return *device = 0, has_context ? 0 : refuse(201, "No context"); }
int cuStreamGetCtx(void *stream, uintptr_t *context) { return (void)stream, *context = 7, 0; }
int cuStreamGetFlags(void *stream, unsigned *flags) { return (void)stream, *flags = 0, 0; }
int cuDeviceGetUuid(char *uuid) { return memset(uuid, 0xab, 16), 0; }
int cuMemHostRegister_v2(void) { return 0; }
int cuMemHostGetDevicePointer_v2(void **address, void *page) { return *address = page, 0; }
int cuMemGetInfo_v2(uint64_t *free, uint64_t *total) { return *total = 80ULL << 30, *free = (60ULL << 30) - held, 0; }

int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
  IN_CONTEXT;
  if (capture) return is_capture_broken = 1, refuse(900, "API call conflicts with a stream capture sequence");
  if (held + bytes > 60ULL << 30) return refuse(2, "No memory");
  return *address = held += bytes, 0;
}

// An image is a kernel's name, unless it is real code, which is never for this GPU.
int cuLibraryLoadData(const void **library, const void *image) { return *library = image, 0; }
int cuLibraryGetKernel(const char **kernel, const char *library, const char *name) {
  if (strstr(library, ".target sm_120")) return refuse(209, "No device code available for GPU ISA 90");
  return *kernel = strdup(name), 0;
}

#ifndef OLD_DRIVER
int cuLogsDumpToMemory(void *from, char *text) { return (void)from, strcpy(text, log_text), 0; }
int cuKernelGetName(const char **name, const char *kernel) { return *name = kernel, 0; }

int cuCoredumpSetAttributeGlobal(int setting, void *value) {
  if (setting == 1) dumps_are_on = *(_Bool *)value;
  if (setting == 4 && mkfifo(pipe_path, 0600) != 0) return 1;
  if (setting == 5 || setting == 6) strcpy(setting == 5 ? dump_path : pipe_path, value);
  if (setting == 7) dump_flags = *(int *)value;
  return 0;
}
#endif

int cuLaunchKernel(const char *kernel, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned rows,
                   unsigned layers, unsigned shared, void *stream, uintptr_t **arguments, void *extra) {
  if (is_debugger_starting) raise(SIGSEGV);
  IN_CONTEXT;
  if (x * y * z * rows * layers == 0 || shared || extra) return 1;
  if (threads > 1024) return refuse(1, "Requested block size exceeds device maximum 1024");
  return submit(stream, (Work){kernel, arguments ? *arguments[0] : 0, NULL});
}

int cuLaunchHostFunc(void *stream, void (*function)(void)) { IN_CONTEXT; return submit(stream, (Work){.host_function = function}); }
int cuStreamSynchronize(void) { IN_CONTEXT; return run_queue(); }
int cuCtxSynchronize(void) { IN_CONTEXT; return run_queue(); }
int cuMemcpyDtoH_v2(void) { IN_CONTEXT; return run_queue(); }
int cuMemFree_v2(void) { IN_CONTEXT; return run_queue(); }
int cuEventRecord(void) { IN_CONTEXT; return 0; }
int cuEventSynchronize(void) { IN_CONTEXT; return run_queue(); }
int cuStreamQuery(void) {
  IN_CONTEXT;
  for (size_t at = 0; at < queue.count; at++) if (is(queue.items[at].kernel, "_Z4slowx")) return 600;
  return run_queue();
}

int cuStreamBeginCapture_v2(void *stream) {
  IN_CONTEXT;
  capture = calloc(1, sizeof *capture), capturing_stream = stream, is_capture_broken = 0, capture_id++;
  return 0;
}

int cuStreamGetCaptureInfo(void *stream, int *state, uint64_t *id) {
  LOCKED;
  return *state = capture && stream == capturing_stream, *id = capture_id, 0;
}

int cuStreamEndCapture(void *stream, Queue **graph) {
  IN_CONTEXT;
  (void)stream, *graph = capture, capture = NULL;
  return is_capture_broken ? 901 : 0;
}

int cuGraphInstantiateWithFlags(Queue **executable, Queue *graph) { return *executable = memcpy(malloc(sizeof *graph), graph, sizeof *graph), 0; }

int cuGraphLaunch(Queue *graph, void *stream) {
  IN_CONTEXT;
  for (size_t at = 0; at < graph->count; at++) submit(stream, graph->items[at]);
  return 0;
}

// The longest list of arguments that a call has.
int cuTensorMapEncodeIm2col(long *sum, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m, long n) {
  return *sum = a + b + c + d + e + f + g + h + i + j + k + l + m + 1000 * n, 0;
}
#endif
