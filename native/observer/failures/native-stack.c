// Native stacks. Unwinding one costs several launches, so each step of it is remembered: a return address at some place
// of a thread's stack tells where the next one lies. A stack that was seen before is then only read.
#include "parts.h"
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_DEPTH = 64, MAX_STEPS = 1 << 17 };

typedef struct {
  // Frames below this are the observer's.
  const Word *caller;
  int count;
  Word returns[MAX_DEPTH];
  const Word *pointers[MAX_DEPTH];
} Walk;

static struct {
  __typeof__(_Unwind_Backtrace) *walk;
  __typeof__(_Unwind_GetIP) *return_of;
  __typeof__(_Unwind_GetCFA) *pointer_of;
} unwinder;

// The owner of a step is the stack pointer of the next frame out, or null after the last.
static Table steps;

// glibc's own backtrace loads the same library, and does not tell where a frame lies.
RARE static void load_unwinder(void) {
  void *library = load_library("libgcc_s.so.1");
  if (!library) return;
  POKE(unwinder.return_of, find_symbol(library, "_Unwind_GetIP"));
  POKE(unwinder.pointer_of, find_symbol(library, "_Unwind_GetCFA"));
  __atomic_store_n(&unwinder.walk, find_symbol(library, "_Unwind_Backtrace"), __ATOMIC_RELEASE);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
  Walk *walk = data;
  const Word *pointer = (const Word *)PEEK(unwinder.pointer_of)(context);
  Word address = PEEK(unwinder.return_of)(context);
  if (!address || (walk->count == 0 && pointer < walk->caller)) return _URC_NO_REASON;
  walk->returns[walk->count] = address;
  walk->pointers[walk->count] = pointer;
  return ++walk->count < MAX_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// On x86-64 a frame's return address lies just below its caller's stack pointer.
__attribute__((no_sanitize("address", "thread"))) static Word return_below(const Word *pointer) { return pointer[-1]; }

static uint64_t step_key(const Word *pointer) {
  // A thread that is given the stack of one that has ended must not inherit its steps.
  static uint64_t thread_count;
  static __thread uint64_t thread_number;
  if (!thread_number) thread_number = ADD_SHARED(thread_count, 1);
  return mixed(mixed(thread_number, (Word)pointer), return_below(pointer));
}

// Gives 0 where a step is not known.
static uint64_t key_by_known_steps(const Word *pointer) {
  uint64_t key = 0;
  for (int depth = 0; pointer && depth < MAX_DEPTH; depth++) {
    const Entry *step = table_find(&steps, step_key(pointer));
    if (!step) return 0;
    key = mixed(key, return_below(pointer));
    pointer = (const Word *)step->owner;
  }
  return key;
}

static void remember_steps(const Walk *walk) {
  for (int at = 0; at < walk->count; at++) if (return_below(walk->pointers[at]) != walk->returns[at]) return;
  if (steps.count >= MAX_STEPS) table_clear(&steps);
  for (int at = 0; at < walk->count; at++) {
    Word next = at + 1 < walk->count ? (Word)walk->pointers[at + 1] : 0;
    table_put(&steps, (Entry){step_key(walk->pointers[at]), .owner = next});
  }
}

typedef struct {
  Word address, base;
  const char *file;
} Place;

static int find_place(struct dl_phdr_info *loaded, UNUSED size_t size, void *data) {
  Place *place = data;
  if (!contains(&(Image){.loaded = loaded}, (void *)place->address)) return 0;
  place->file = loaded->dlpi_name, place->base = loaded->dlpi_addr;
  return 1;
}

// The loader has no name for the program itself, and a relative one for a library that was opened so.
static Text file_text(const char *name) {
  static char path[2 * PATH_BYTES];
  if (!name) return 0;
  if (name[0] == '/') return text_of(name);
  memset(path, 0, sizeof path);
  if (!name[0]) return readlink("/proc/self/exe", path, PATH_BYTES) > 0 ? text_of(path) : 0;
  return text_of(getcwd(path, PATH_BYTES) ? strncat(strcat(path, "/"), name, PATH_BYTES - 2) : name);
}

// Both the unwinder and the search for files take the loader's lock, so ours is not held then.
RARE static Stack unwind(const Word *caller) {
  static __thread char has_looked;
  if (!has_looked && !PEEK(unwinder.walk)) has_looked = 1, load_unwinder();
  if (!__atomic_load_n(&unwinder.walk, __ATOMIC_ACQUIRE)) return 0;
  Walk walk = {.caller = caller};
  PEEK(unwinder.walk)(add_frame, &walk);
  Place places[MAX_DEPTH];
  for (int at = 0; at < walk.count; at++) {
    places[at] = (Place){.address = walk.returns[at]};
    dl_iterate_phdr(find_place, &places[at]);
  }
  WITH_RECORDS;
  if (!records || walk.count == 0) return 0;
  Stack stack = 0;
  for (Place *place = places + walk.count; place-- > places;) {
    if (!(stack = stack_of((Frame){stack, file_text(place->file), .address = place->address - place->base}))) return 0;
  }
  remember_steps(&walk);
  remember_stack(key_by_known_steps(caller), stack);
  return stack;
}

static Stack known_native_stack(const Word *caller) {
  WITH_RECORDS;
  uint64_t key = records ? key_by_known_steps(caller) : 0;
  return key ? known_stack(key) : 0;
}

Stack native_stack(const Word *caller) { return known_native_stack(caller) ?: (PEEK(trace->is_full) ? 0 : unwind(caller)); }
