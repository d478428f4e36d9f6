// Under `run`, each export of the driver gets a numbered entrance, so that any call's failure is seen where it happens,
// on a driver with no log too. An entrance passes its arguments on as plain words, whatever their types.
#include "parts.h"
#include <string.h>

#if defined(__x86_64__)
#define IN_REGISTERS(F) F(0), F(1), F(2), F(3), F(4), F(5)
#define ON_STACK(F) F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15), F(16), F(17)
enum { REGISTER_WORDS = 6 };
#else
#define IN_REGISTERS(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#define ON_STACK(F) F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15), F(16), F(17)
enum { REGISTER_WORDS = 8 };
#endif
#define DECLARED(n) Word word##n
#define NAMED(n) word##n
#define STORED(n) words[n]
#define STACKED(n) caller[n - REGISTER_WORDS]

typedef int Entrance(IN_REGISTERS(DECLARED));
typedef int Target(IN_REGISTERS(DECLARED), ON_STACK(DECLARED));

typedef struct {
  char symbol[64];
  void *function;
  // The function, or the wrapper that calls.h gives it.
  Target *target;
  const Role *role;
  int default_stream;
  Text text;
} Slot;

enum { MAX_SLOTS = 1536 };
static Slot slots[MAX_SLOTS];
static unsigned slot_count;

static const Role roles[] = {
#define ROW(name, ...) {#name, __VA_ARGS__},
    ROLES(ROW)};
static const Role no_role = {"", NO_JOB, UNGUARDED, NONE, NONE};

static void before_call(Passage *call) {
  enum Job job = call->role->job;
  if (job == SET_DUMPS)
    disable_dumps(strstr(call->symbol, "Global") ? real.cuCoredumpSetAttributeGlobal : real.cuCoredumpSetAttribute, USER_SETTINGS);
  else if (is_launch(job)) before_launch(call);
  else if (job == END_GRAPH) forget_graph(call);
  else before_stream_call(call);
}

static void after_start(int status) {
  static char has_started;
  POKE(trace->called_init, 1);
  if (status != 0 || __atomic_test_and_set(&has_started, __ATOMIC_RELAXED)) return;
  save_variables();
  // Before cuInit, the driver crashes on the call that turns dumps on.
  enable_dumps();
}

static int after_call(Passage *call, int status) {
  switch (call->role->job) {
  case START: after_start(status); break;
  case ASK_VERSION: if (!PEEK(trace->called_init)) save_variables(); break;
  case LAUNCH: case LAUNCH_CONFIGURED: case LAUNCH_GRAPH: return status ?: after_launch(call);
  case END_CAPTURE: case INSTANTIATE: if (status == 0) after_graph_call(call); break;
  case LOAD: case GET_NAMED_KERNEL: case GET_MODULE: case GET_FUNCTION: if (status == 0) note_loaded(call); break;
  case END_CONTEXT: ADD_SHARED(ended_context_count, 1), forget_kernel_names(); break;
  case UNLOAD: forget_kernel_names(); break;
  default: return after_stream_call(call, status);
  }
  return status;
}

static __thread struct { Slot *slot; const Word *caller; } arriving;

// It reads more words of the caller's stack than most calls have, and only passes them on.
__attribute__((noinline, no_sanitize("address", "thread"))) static int pass_through(IN_REGISTERS(DECLARED)) {
  Slot *slot = arriving.slot;
  const Word *caller = arriving.caller;
  const Word words[] = {IN_REGISTERS(NAMED), ON_STACK(STACKED)};
  Thread *thread = this_thread();
  if (!thread) return slot->target(IN_REGISTERS(STORED), ON_STACK(STORED));

  if (PEEK(is_debugger_starting) && !thread->is_inside) wait_for_debugger();
  if (!slot->text) {
    WITH_RECORDS;
    if (records) slot->text = text_of(slot->symbol);
  }
  // Field by field, since a compiler clears a struct of this size with a string instruction that is slow to start.
  Passage call;
  call.symbol = slot->symbol, call.text = slot->text, call.role = slot->role, call.default_stream = slot->default_stream;
  call.arguments = words, call.caller = caller, call.thread = thread;
  call.origin = (Origin){0}, call.kernel = (Kernel){0}, call.launches_before = call.capture = 0, call.context = NULL;
  // The driver may call the program back, and the program the driver.
  uint64_t was_inside = thread->is_inside;
  if (call.role != &no_role) before_call(&call);
  thread->call = call.text, thread->origin = call.origin, thread->is_inside = 1, thread->call_count++;
  int status = slot->target(IN_REGISTERS(STORED), ON_STACK(STORED));
  thread->is_inside = was_inside;
  if (status == 0 && call.role == &no_role) return 0;

  status = after_call(&call, status == 0 && is_launch(call.role->job) ? 0 : status_as_alone(&call, status));
  if (status == 0) note_success(&call);
  else if (status != NOT_READY) note_failure(&call, status);
  return status;
}

#define SIXTEEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) \
  F(n##8) F(n##9) F(n##a) F(n##b) F(n##c) F(n##d) F(n##e) F(n##f)
#define SIXTY_FOUR(F, n, a, b, c, d) SIXTEEN(F, n##a) SIXTEEN(F, n##b) SIXTEEN(F, n##c) SIXTEEN(F, n##d)
#define PAGE(F, n) SIXTY_FOUR(F, n, 0, 1, 2, 3) SIXTY_FOUR(F, n, 4, 5, 6, 7) SIXTY_FOUR(F, n, 8, 9, a, b) SIXTY_FOUR(F, n, c, d, e, f)
#define EACH_SLOT(F) PAGE(F, 0x0) PAGE(F, 0x1) PAGE(F, 0x2) PAGE(F, 0x3) PAGE(F, 0x4) PAGE(F, 0x5)

#define ENTRANCE(n)                                                                                \
  __attribute__((no_sanitize("address", "thread"))) static int entrance_##n(IN_REGISTERS(DECLARED)) { \
    arriving.slot = &slots[n], arriving.caller = __builtin_dwarf_cfa();                            \
    return pass_through(IN_REGISTERS(NAMED));                                                      \
  }
EACH_SLOT(ENTRANCE)

#define LISTED(n) entrance_##n,
static Entrance *const entrances[MAX_SLOTS] = {EACH_SLOT(LISTED)};

static const Role *role_of(const char *symbol) {
  size_t length = strcspn(symbol, "_");
  for (const Role *role = roles; role < roles + sizeof roles / sizeof *roles; role++) {
    if (strncmp(symbol, role->name, length) == 0 && !role->name[length]) return role;
  }
  return &no_role;
}

// The calls of the first texture API pass floats in other registers. The debugger's exports return no status.
static int can_pass_through(const char *symbol) {
  return strncmp(symbol, "cu", 2) == 0 && symbol[2] >= 'A' && symbol[2] <= 'Z' && strlen(symbol) < sizeof slots->symbol &&
         strncmp(symbol, "cuTexRefSetMipmap", 17) != 0 && strcmp(symbol, "cuParamSetf") != 0;
}

#define EACH_USED_SLOT(slot) \
  for (Slot *slot = slots, *end = slots + __atomic_load_n(&slot_count, __ATOMIC_ACQUIRE); slot < end; slot++)

void *known_entrance(const void *function) {
  EACH_USED_SLOT(slot) {
    void *entrance = entrances[slot - slots];
    if (function == slot->function || function == (void *)slot->target || function == entrance) return entrance;
  }
  return NULL;
}

void *entrance_for(const char *symbol, void *function, void *wrapper, int is_per_thread) {
  void *target = wrapper ?: function;
  if (!settings.traces_failures || !can_pass_through(symbol) || role_of(symbol)->job == UNWATCHED) return target;
  static char is_adding;
  while (__atomic_test_and_set(&is_adding, __ATOMIC_ACQUIRE)) {}
  void *entrance = known_entrance(target);
  if (!entrance && slot_count < MAX_SLOTS) {
    Slot *slot = &slots[slot_count];
    is_per_thread |= strstr(symbol, "_ptsz") || strstr(symbol, "_ptds");
    *slot = (Slot){"", function, target, role_of(symbol), is_per_thread ? PER_THREAD : LEGACY, 0};
    strcpy(slot->symbol, symbol);
    entrance = entrances[slot_count];
    RAISE(slot_count);
  }
  __atomic_clear(&is_adding, __ATOMIC_RELEASE);
  if (!entrance) note_bypass();
  return entrance ?: target;
}

void *function_behind(const void *entrance, const char **symbol) {
  EACH_USED_SLOT(slot) if (entrance == (void *)entrances[slot - slots]) return *symbol = slot->symbol, slot->function;
  return NULL;
}

void forget_entrances(void) { slot_count = 0; }

void start_trace_afresh(void) {
  EACH_USED_SLOT(slot) slot->text = 0;
  has_errors = 0;
  forget_threads();
  forget_streams();
  forget_launches();
  forget_images();
  forget_dumps();
  forget_guards();
}
