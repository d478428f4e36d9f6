// Has the driver write a small dump at a kernel's fault, and gives the program the status that it gets without one.
// The settings go through the driver's API, so the program's variables stay as they are.
#include "parts.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

char dumps_are_on, launches_block;

// The driver writes through our descriptor, which holds even if the folder is gone. Until then the file has one byte.
static int dump_file = -1;
enum { HIGH_DESCRIPTOR = 173 };
static char usual_path[1024];

static int has_variable(const char *prefix, const char *part) {
  for (char **variable = environ; variable && *variable; variable++) {
    const char *found = strncmp(*variable, prefix, strlen(prefix)) == 0 ? strstr(*variable, part) : NULL;
    if (found && found <= strchrnul(*variable, '=')) return 1;
  }
  return 0;
}

static int is_set(const char *name) {
  const char *value = getenv(name);
  return value && *value && strcmp(value, "0") != 0;
}

int is_traced(void) {
  char status[1024] = "";
  int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (file >= 0) (void)!read(file, status, sizeof status - 1), close(file);
  return strstr(status, "TracerPid:\t") && !strstr(status, "TracerPid:\t0");
}

static int has_debugger_library(void) {
  static const char name[] = "libcudadebugger.so.1";
  char path[PATH_BYTES + sizeof name];
  Dl_info driver;
  if (!dladdr(real.cuInit, &driver) || !realpath(driver.dli_fname, path)) return 0;
  strcpy(strrchr(path, '/') + 1, name);
  return access(path, R_OK) == 0;
}

static enum Dumps obstacle(void) {
  struct rlimit limit;
  int version = 0;
  if (!settings.takes_dumps) return NOT_ASKED;
  if (trace->dumps == USER_SETTINGS || has_variable("CUDA_", "COREDUMP") || is_set("CUDA_DEVICE_WAITS_ON_EXCEPTION")) return USER_SETTINGS;
  if (is_traced() || has_variable("CUDA_", "INJECTION") || has_variable("NV", "INJECTION")) return OTHER_TOOL;
  if (real.cuDriverGetVersion(&version) != 0 || version < 12050) return OLD_DRIVER;
  if (!has_debugger_library()) return NO_DEBUGGER_LIBRARY;
  // There, a dump ends every client of the server.
  if (getenv("CUDA_MPS_PIPE_DIRECTORY") || access("/tmp/nvidia-mps/control", F_OK) == 0) return UNDER_MPS;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return FILE_LIMIT;
  return is_set("CUDA_DISABLE_PTX_JIT") || is_set("CUDA_DISABLE_JIT") ? REFUSED : ENABLED;
}

typedef int Setter(int, void *, size_t *);

static int set_text(Setter *set, int setting, char *text) { return set(setting, text, &(size_t){strlen(text) + 1}) == 0; }
static int set_flags(Setter *set, int flags) { return set(DUMP_FLAGS, &flags, &(size_t){sizeof flags}) == 0; }
static int set_switch(Setter *set, int setting, _Bool is_on) { return set(setting, &is_on, &(size_t){sizeof is_on}) == 0; }

// Guards go on, since a context that exists keeps the settings that it was made with.
void disable_dumps(Setter *set, enum Dumps why) {
  if (trace->dumps != NOT_ASKED || !trace->called_init) trace->dumps = why;
  if (dump_file < 0) return;
  // The program may go through its settings one by one, and only the first finds ours.
  static Setter *last_reset;
  if (why == USER_SETTINGS && set == last_reset) return;
  last_reset = set;
  set_switch(set, DUMP_ON_EXCEPTION, 0);
  set_flags(set, 0);
  set_text(set, DUMP_FILE, usual_path);
}

static int apply_settings(void) {
  Setter *set = real.cuCoredumpSetAttributeGlobal;
  char path[PATH_BYTES + 64];
  real.cuCoredumpGetAttributeGlobal(DUMP_FILE, usual_path, &(size_t){sizeof usual_path});
  snprintf(path, sizeof path, "/proc/self/fd/%d", dump_file);
  if (!set_flags(set, DUMP_WITHOUT_MEMORY | DUMP_WITHOUT_ABORT) || !set_text(set, DUMP_FILE, path)) return 0;
  if (!set_switch(set, DUMP_ON_EXCEPTION, 1)) return 0;
  if (settings.dumps_on_request && set_text(set, DUMP_PIPE, own_path(path, ".pipe"))) set_switch(set, DUMP_ON_REQUEST, 1);
  return 1;
}

void enable_dumps(void) {
  if ((trace->dumps = obstacle()) != ENABLED) return;
  int file = open_own_file(".dump", O_RDWR | O_CREAT | O_EXCL);
  // A program that puts a file of its own at a number that it chooses would otherwise get the dump in that file.
  dump_file = fcntl(file, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  if (file >= 0) close(file);
  if (dump_file < 0 || write(dump_file, "", 1) != 1 || !load_guard() || !apply_settings())
    return disable_dumps(real.cuCoredumpSetAttributeGlobal, REFUSED);
  launches_block = is_set("CUDA_LAUNCH_BLOCKING");
  POKE(dumps_are_on, 1);
}

void note_dump(void) {
  if (PEEK(trace->dump_time)) return;
  POKE(trace->dump_time, nanoseconds());
  set_guard_flags(1);
}

// It also holds for a driver whose notice has other words.
int has_dump_begun(void) {
  off_t bytes = PEEK(trace->dump_time) ? -1 : lseek(dump_file, 0, SEEK_END);
  if (bytes == 0 || bytes > 1) note_dump();
  return PEEK(trace->dump_time) != 0;
}

static int status_of_exception(uint32_t exception) {
  static const short statuses[] = {[4] = 715, [5] = 700, [6] = 716, [7] = 717, [8] = 718, [9] = 714, [10] = 700, [12] = 710, [14] = 700};
  return exception < sizeof statuses / sizeof *statuses ? statuses[exception] : 0;
}

#define READ_DUMP(value, offset) (pread(dump_file, &(value), sizeof(value), offset) == sizeof(value))

// The first exception in the table of multiprocessors. src/formats/core-dump reads all the rest.
static int status_in_dump(void) {
  enum { MULTIPROCESSOR_TABLE = 0x8000000b, EXCEPTION_AT = 8 };
  Elf64_Ehdr header;
  Elf64_Shdr section;
  if (!READ_DUMP(header, 0) || !READ_DUMP(section, header.e_shoff)) return 0;
  for (uint64_t at = 0, count = header.e_shnum ?: section.sh_size; at < count; at++) {
    if (!READ_DUMP(section, header.e_shoff + at * sizeof section)) return 0;
    if (section.sh_type != MULTIPROCESSOR_TABLE || section.sh_entsize <= EXCEPTION_AT) continue;
    uint32_t exception;
    for (uint64_t row = 0; row < section.sh_size && READ_DUMP(exception, section.sh_offset + row + EXCEPTION_AT); row += section.sh_entsize)
      if (exception) return status_of_exception(exception);
  }
  return 0;
}

int is_fault(int status) {
  static const short statuses[] = {214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721};
  for (size_t at = 0; at < sizeof statuses / sizeof *statuses; at++) if (status == statuses[at]) return 1;
  return 0;
}

// The driver ends the context a moment after the dump. Until it has, later calls would work that fail alone. Gives 0 for
// a context that lives on and need not be the one that faulted.
static int wait_for_fault(void) {
  static char has_waited;
  for (int tries = 0; tries < 2000 && !PEEK(has_waited); tries++) {
    int status = real.cuCtxSynchronize();
    if (is_fault(status)) return status;
    nanosleep(&(struct timespec){0, 1000000}, NULL);
  }
  POKE(has_waited, 1);
  return has_several_contexts() ? 0 : LAUNCH_FAILED;
}

// After a dump the driver reports an assertion as a failed launch.
int status_as_alone(const Passage *call, int status) {
  static int status_of_fault;
  if (!PEEK(dumps_are_on)) return status;
  enum Job job = call->role->job;
  int shows_work = job == FINISH || job == POLL || job == FINISH_EVENT || job == POLL_EVENT || (job == MAY_WAIT && call->role->is_guarded);
  if (!(status == 0 ? shows_work : is_fault(status)) || !has_dump_begun()) return status;
  if (status == 0 && !(status = wait_for_fault())) return 0;
  if (!PEEK(status_of_fault)) {
    // The faulty context has ended, and the guards of others may go.
    set_guard_flags(0);
    POKE(status_of_fault, status_in_dump() ?: status);
  }
  return PEEK(status_of_fault);
}

void forget_dumps(void) {
  if (dump_file >= 0) close(dump_file);
  dump_file = -1, dumps_are_on = is_debugger_starting = 0;
}
