// Notices that a program has opened NVIDIA's link-time stub in place of the driver.
#include "parts.h"
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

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

// A runtime closes the stub as soon as it has given up on it.
EXPORT int dlclose(void *library) {
  static void *next;
  int error = errno;
  if (!PEEK(next)) POKE(next, find_symbol(RTLD_NEXT, "dlclose"));
  look_for_unseen_stub();
  errno = error;
  return ((int (*)(void *))PEEK(next))(library);
}
