// Notices that a program has opened NVIDIA's link-time stub in place of the driver.
#include "parts.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__)
// As in attach.c.
__asm__(".symver dlinfo,dlinfo@GLIBC_2.3.3");
#endif

static __thread int is_stub_loaded, is_driver_linked;

static int imports_nothing(const Image *image) {
  for (size_t at = symbol_count(image); at > 1; at--)
    if (image->symbols[at - 1].st_shndx == SHN_UNDEF) return 0;
  return 1;
}

static void look_for_stub(const Image *image) {
  is_driver_linked |= is_linked_to_driver(image);
  // A libcuda that refers to nothing outside itself can do nothing, so asking it changes nothing.
  if (!is_driver(image) || !imports_nothing(image)) return;
  EACH_DRIVER_FUNCTION(image, symbol) {
    if (strcmp(image->names + symbol->st_name, "cuDriverGetVersion") == 0)
      is_stub_loaded |= ((int (*)(int *))unwrapped(image, symbol))(&(int){0}) == STUB_LIBRARY;
  }
}

// A stub that came with a library that is linked to it was wrapped in time, and may never have been used.
int has_opened_stub(void) {
  is_stub_loaded = is_driver_linked = 0;
  each_image(look_for_stub);
  return is_stub_loaded && !is_driver_linked;
}

static int is_libcuda(void *library) {
  struct link_map *map;
  return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && strstr(map->l_name, "libcuda.so");
}

// A runtime closes the stub as soon as it has given up on it. The look takes a lock of the loader that dlclose alone
// may not need, so no other library pays for it.
EXPORT int dlclose(void *library) {
  static void *next;
  int error = errno, cancel_state;
  if (!PEEK(next)) POKE(next, find_symbol(RTLD_NEXT, "dlclose"));
  if (is_libcuda(library)) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    look_for_unseen_stub();
    pthread_setcancelstate(cancel_state, NULL);
  }
  errno = error;
  return ((int (*)(void *))PEEK(next))(library);
}
