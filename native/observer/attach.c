// Puts the observer's wrappers in front of whichever libcuda the program loads. The observer exports none of the
// driver's names. It changes their addresses in the loaded driver's own symbol table, so the loader chooses every
// library and binds every name as it would have, and exactly what would reach the driver reaches a wrapper.
#include "parts.h"
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__)
// A plain build would bind the versions of glibc 2.34, which older systems refuse.
__asm__(".symver dlsym,dlsym@GLIBC_2.2.5\n.symver dlerror,dlerror@GLIBC_2.2.5\n.symver dlopen,dlopen@GLIBC_2.2.5");
#endif

// The first symbol that was changed in the driver that is watched, with what the driver's file says of it.
static const ElfW(Sym) * mark;
static uintptr_t mark_name, unchanged_value;
static int is_still_loaded;

// A driver that was closed and opened again may lie where it did, but has its file's values.
static void look_for_watched_driver(const Image *image) {
  if (is_driver(image) && mark >= image->symbols && mark < image->symbols + symbol_count(image))
    is_still_loaded = mark->st_value != unchanged_value && mark->st_name == mark_name;
}

// A thin libcuda may leave most names to another that it depends on. As for the loader, the first definition counts.
static void redirect_symbols(const Image *image) {
  EACH_DRIVER_FUNCTION(image, symbol) {
    const char *name = image->names + symbol->st_name;
    const Call *call = call_exported_as(name);
    if (call && *call->real != lacking) continue;
    uintptr_t value = symbol->st_value, base = image->loaded->dlpi_addr;
    void *function = (void *)(base + value);
    if (call) *call->real = function;
    void *wrapper = entrance_for(name, function, call ? call->wrapper : NULL, 0);
    if (wrapper == function) continue;
    if (!overwrite(image, &symbol->st_value, (uintptr_t)wrapper - base)) note_bypass();
    else if (!mark) mark = symbol, mark_name = symbol->st_name, unchanged_value = value;
  }
}

static void replace_references(const Image *image, const char *prefix, void *(*replacement)(const char *, void *)) {
  for (int table = 0; table < 2; table++) {
    const ElfW(Rela) *relocation = image->relocations[table].start;
    for (size_t left = image->relocations[table].count; left > 0; left--, relocation++) {
      const char *name = image->names + image->symbols[ELF64_R_SYM(relocation->r_info)].st_name;
      if (prefix[0] && (name[0] != prefix[0] || strncmp(name, prefix, strlen(prefix)) != 0)) continue;
      void *place = (void *)(image->loaded->dlpi_addr + relocation->r_offset), *present;
      memcpy(&present, place, sizeof present);
      void *next = replacement(name, present);
      if (next && next != present && !overwrite(image, place, (uintptr_t)next)) note_bypass();
    }
  }
}

static void *wrapper_in_place_of(const char *name, void *present) {
  const Call *call = call_exported_as(name);
  return known_entrance(present) ?: (call && present == *call->real ? call->wrapper : NULL);
}

// Whatever was loaded together with the driver has already been given some of its addresses.
static void redirect_references(const Image *image) {
  if (!is_driver(image)) replace_references(image, "cu", wrapper_in_place_of);
}

static void *ours_in_place_of(const char *name, UNUSED void *present) {
  if (strcmp(name, "__cxa_atexit") == 0) return register_for_debugger;
  return strcmp(name, "fwrite") == 0 ? write_for_debugger : NULL;
}

// The driver loads its debugger library only when it has a dump to write.
static void listen_to_debugger(const Image *image) {
  if (strcmp(image->soname, "libcudadebugger.so.1") != 0) return;
  replace_references(image, "", ours_in_place_of);
  note_debugger_loaded();
}

int is_attached(void) {
  is_still_loaded = 0;
  if (mark) each_image(look_for_watched_driver);
  return is_still_loaded;
}

// It runs as a callback of the loader, whose lock keeps other threads out.
static int attach_if_loaded(struct dl_phdr_info *loaded, UNUSED size_t size, UNUSED void *data) {
  static unsigned long long loads_seen;
  if (loaded->dlpi_adds == loads_seen) return 1;
  loads_seen = loaded->dlpi_adds;
  if (settings.takes_dumps) each_image(listen_to_debugger);
  if (is_attached()) return each_image(watch_if_second_driver), 1;
  if (mark) forget_closed_driver();
  mark = NULL;
  forget_calls();
  each_image(redirect_symbols);
  if (mark) each_image(redirect_references);
  return 1;
}

static void (*next_start_hook)(void);

// The start-up code that linkers put into each library calls this name if anything defines it, once the library is
// relocated and before its constructors run. No other hook comes at that moment but the loader's audit interface,
// which slows every call between libraries before glibc 2.35.
EXPORT void __gmon_start__(void) {
  int error = errno;
  dl_iterate_phdr(attach_if_loaded, NULL);
  errno = error;
  if (next_start_hook) next_start_hook();
}

static int (*next_dladdr(void))(const void *, Dl_info *) {
  static void *next;
  if (!PEEK(next)) POKE(next, dlsym(RTLD_NEXT, "dladdr"));
  return PEEK(next);
}

void *load_library(const char *name) { return dlopen(name, RTLD_LAZY) ?: (dlerror(), NULL); }
void *find_symbol(void *library, const char *name) { return dlsym(library ?: RTLD_DEFAULT, name) ?: (dlerror(), NULL); }

void start_attaching(void) {
  // Found now, since dlsym would later clear an error that the program has yet to read.
  next_dladdr();
  next_start_hook = dlsym(RTLD_NEXT, "__gmon_start__");
  dlerror();
  __gmon_start__();
}

// Gives null for an address that is not one of ours.
static void *function_wrapped_at(const void *address, const char **symbol) {
  const Call *call = call_wrapped_by(address);
  return call ? *symbol = call->symbol, *call->real : function_behind(address, symbol);
}

void *unwrapped(const Image *image, const ElfW(Sym) * symbol) {
  void *address = (void *)(image->loaded->dlpi_addr + symbol->st_value);
  return function_wrapped_at(address, &(const char *){NULL}) ?: address;
}

// A program may ask which file a function of the driver is in, to learn where the driver is.
EXPORT int dladdr(const void *address, Dl_info *info) {
  const char *symbol = NULL;
  const void *function = function_wrapped_at(address, &symbol);
  int is_found = next_dladdr()(function ?: address, info);
  if (is_found && function) info->dli_sname = symbol, info->dli_saddr = (void *)address;
  return is_found;
}
