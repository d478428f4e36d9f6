// NCCL for ranks that are separate processes on the fake driver, whose device memory is the process's own.
// They exchange data through a file in FAKE_NCCL_FOLDER. FAKE_NCCL_FAULT is "RANK CALL ACTION", where the action is
// hang, kill, wrong, nothing, or a status with the warning to log. FAKE_NCCL_ROUTE is what follows "via" in the log.
#include "calls.h"
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { INVALID_ARGUMENT = 4, INVALID_USAGE = 5, UINT32 = 3, SUM = 0, MAX_RANKS = 8, SLOT_WORDS = 1 << 23 };
enum { GO_ON = 0, SPOIL = -2 };

typedef struct {
  char internal[128];
} UniqueId;

typedef struct {
  _Atomic unsigned arrivals;
  uint32_t slots[MAX_RANKS][SLOT_WORDS];
} Shared;

static Shared *shared;
static int rank, rank_count;
static struct {
  const uint32_t *from;
  uint32_t *to;
  size_t count;
  int sender;
} group;

static const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

static void say(const char *format, ...) {
  static FILE *log;
  if (strcmp(setting("NCCL_DEBUG", ""), "INFO") != 0) return;
  if (!log && !(log = fopen(setting("NCCL_DEBUG_FILE", ""), "w"))) log = stdout;
  va_list values;
  va_start(values, format);
  fprintf(log, "fakehost:%d:%d [0] ", getpid(), getpid());
  vfprintf(log, format, values);
  fputc('\n', log);
  fflush(log);
  va_end(values);
}

static int fault_at(const char *call) {
  int faulty_rank, rest = 0;
  char name[64], action[16];
  const char *fault = setting("FAKE_NCCL_FAULT", "");
  if (sscanf(fault, "%d %63s %15s %n", &faulty_rank, name, action, &rest) < 3) return GO_ON;
  if (faulty_rank != rank || strcmp(name, call) != 0) return GO_ON;
  if (fault[rest]) say("%s", fault + rest);
  while (strcmp(action, "hang") == 0) pause();
  if (strcmp(action, "kill") == 0) raise(SIGKILL);
  return strcmp(action, "wrong") == 0 ? SPOIL : strcmp(action, "nothing") == 0 ? DO_NOTHING : atoi(action);
}

static void wait_for_all(void) {
  unsigned goal = (shared->arrivals++ / rank_count + 1) * rank_count;
  while (shared->arrivals < goal) usleep(200);
}

static int find_interface(void) {
  const char *wanted = setting("NCCL_SOCKET_IFNAME", "fabric7");
  if (strcmp(wanted, "=lo") != 0 && strcmp(wanted, "fabric7") != 0) {
    say("bootstrap.cc:114 NCCL WARN Bootstrap : no socket interface found");
    return INVALID_USAGE;
  }
  say("NCCL INFO Bootstrap: Using %s:192.0.2.77<0>", wanted + (*wanted == '='));
  return 0;
}

EXPORT int ncclGetVersion(int *version) {
  *version = 22809;
  return 0;
}

EXPORT int ncclGetUniqueId(UniqueId *id) {
  TRY(getenv("NCCL_COMM_ID") ? INVALID_USAGE : find_interface());
  // Every byte counts, so that an id which is passed in the wrong way is refused.
  for (size_t at = 0; at < sizeof id->internal; at++) id->internal[at] = ~at;
  sprintf(id->internal, "%09d", getpid());
  return 0;
}

EXPORT int ncclCommInitRank(Shared **communicator, int count, UniqueId id, int own) {
  rank = own, rank_count = count;
  for (size_t at = 10; at < sizeof id.internal; at++)
    if (id.internal[at] != (char)~at) return INVALID_ARGUMENT;
  if (count > MAX_RANKS) return INVALID_ARGUMENT;
  TRY(find_interface());
  TRY(fault_at(__func__));
  char path[4096];
  snprintf(path, sizeof path, "%s/job-%s", setting("FAKE_NCCL_FOLDER", "/nonexistent"), id.internal);
  int file = open(path, O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof *shared) != 0) return INVALID_ARGUMENT;
  *communicator = shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  wait_for_all();
  const char *route = setting("FAKE_NCCL_ROUTE", getenv("NCCL_HOSTID") ? "NET/Socket/0" : "P2P/CUMEM");
  say("NCCL INFO Using network %s", strstr(route, "NET/IB") ? "IB" : "Socket");
  if (count > 1) say("NCCL INFO Channel 00/0 : %d[0] -> %d[1] via %s", rank, (rank + 1) % count, route);
  say("NCCL INFO ncclCommInitRank rank %d nranks %d - Init COMPLETE", rank, count);
  return 0;
}

EXPORT int ncclCommGetAsyncError(Shared *communicator, int *status) {
  *status = fault_at(__func__);
  return 0;
}

static void add_up(uint32_t *to, size_t count) {
  memset(to, 0, count * 4);
  for (int each = 0; each < rank_count; each++)
    for (size_t at = 0; at < count; at++) to[at] += shared->slots[each][at];
}

static void gather(uint32_t *to, size_t count) {
  for (int each = 0; each < rank_count; each++) memcpy(to + each * count, shared->slots[each], count * 4);
}

static void take_from_sender(uint32_t *to, size_t count) { memcpy(to, shared->slots[group.sender], count * 4); }

static int collect(const char *call, const void *from, uint32_t *to, size_t count, void combine(uint32_t *, size_t)) {
  int fault = fault_at(call);
  if (fault > 0 || count > SLOT_WORDS) return fault > 0 ? fault : INVALID_ARGUMENT;
  memcpy(shared->slots[rank], from, count * 4);
  wait_for_all();
  if (fault != DO_NOTHING) combine(to, count);
  if (fault == SPOIL) to[count - 1] ^= 1;
  wait_for_all();
  return 0;
}

EXPORT int ncclAllReduce(const void *from, void *to, size_t count, int type, int op, Shared *communicator, void *stream) {
  if (type != UINT32 || op != SUM || communicator != shared) return INVALID_ARGUMENT;
  return collect(__func__, from, to, count, add_up);
}

EXPORT int ncclAllGather(const void *from, void *to, size_t count, int type, Shared *communicator, void *stream) {
  if (type != UINT32 || communicator != shared) return INVALID_ARGUMENT;
  return collect(__func__, from, to, count, gather);
}

EXPORT int ncclGroupStart(void) {
  memset(&group, 0, sizeof group);
  return 0;
}

EXPORT int ncclSend(const void *from, size_t count, int type, int peer, Shared *communicator, void *stream) {
  group.from = from;
  return type == UINT32 && peer == (rank + 1) % rank_count && communicator == shared ? 0 : INVALID_ARGUMENT;
}

EXPORT int ncclRecv(void *to, size_t count, int type, int peer, Shared *communicator, void *stream) {
  group.to = to, group.count = count, group.sender = peer;
  return type == UINT32 && communicator == shared ? 0 : INVALID_ARGUMENT;
}

EXPORT int ncclGroupEnd(void) { return collect(__func__, group.from, group.to, group.count, take_from_sender); }
