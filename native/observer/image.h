// A program or library as the loader has mapped it: its dynamic symbols, and the places where it keeps the addresses
// of other libraries' functions.
#pragma once
#include <link.h>
#include <stdint.h>

#define UNUSED __attribute__((unused))

typedef struct {
  const ElfW(Rela) * start;
  size_t count;
} Relocations;

typedef struct {
  const struct dl_phdr_info *loaded;
  const char *names, *soname;
  ElfW(Sym) * symbols;
  const uint32_t *hash, *gnu_hash;
  // Those of data, and those of calls.
  Relocations relocations[2];
  const ElfW(Dyn) * dynamic;
} Image;

// Calls `visit` for each image, in the order of loading. No library can be unloaded meanwhile.
void each_image(void (*visit)(const Image *));

int contains(const Image *image, const void *address);
size_t symbol_count(const Image *image);

// Whether it is a libcuda, by its soname or its file's name.
int is_driver(const Image *image);
int is_linked_to_driver(const Image *image);

#define EACH_DRIVER_FUNCTION(image, symbol)                                                                         \
  for (ElfW(Sym) *symbol = image->symbols, *end = symbol + (is_driver(image) ? symbol_count(image) : 0); symbol < end; \
       symbol++)                                                                                                    \
    if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)

// Writes one word of the image, also where it is read-only. Gives 0 if the system forbids that.
int overwrite(const Image *image, void *place, uintptr_t value);
