#include "image.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const ElfW(Phdr) * segment_with(const struct dl_phdr_info *loaded, unsigned type, uintptr_t address) {
  for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
    uintptr_t offset = address - loaded->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == type && (!address || offset < segment->p_memsz)) return segment;
  }
  return NULL;
}

static uintptr_t value_of(const ElfW(Dyn) * entry, long tag) {
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has turned these offsets into addresses, unless the table is read-only.
static void *address_of(const struct dl_phdr_info *loaded, const ElfW(Dyn) * table, long tag) {
  uintptr_t value = value_of(table, tag);
  return (void *)(!value || segment_with(loaded, PT_LOAD, value) ? value : loaded->dlpi_addr + value);
}

static int visit_loaded(struct dl_phdr_info *loaded, UNUSED size_t size, void *visit) {
  const ElfW(Phdr) *dynamic = segment_with(loaded, PT_DYNAMIC, 0);
  if (!dynamic) return 0;
  const ElfW(Dyn) *table = (void *)(loaded->dlpi_addr + dynamic->p_vaddr);
  const char *names = address_of(loaded, table, DT_STRTAB);
  const ElfW(Rela) *of_data = address_of(loaded, table, DT_RELA), *of_calls = address_of(loaded, table, DT_JMPREL);
  // These come first, are most of a large library's, and name no symbol.
  size_t relative = value_of(table, DT_RELACOUNT);
  Image image = {
      .loaded = loaded,
      .dynamic = table,
      .names = names,
      .soname = names ? names + value_of(table, DT_SONAME) : "",
      .symbols = address_of(loaded, table, DT_SYMTAB),
      .hash = address_of(loaded, table, DT_HASH),
      .gnu_hash = address_of(loaded, table, DT_GNU_HASH),
  };
  size_t data_count = value_of(table, DT_RELASZ) / sizeof *of_data;
  if (of_data) image.relocations[0] = (Relocations){of_data + relative, data_count - relative};
  if (of_calls) image.relocations[1] = (Relocations){of_calls, value_of(table, DT_PLTRELSZ) / sizeof *of_calls};
  if (image.names && image.symbols) ((void (*)(const Image *))visit)(&image);
  return 0;
}

void each_image(void (*visit)(const Image *)) { dl_iterate_phdr(visit_loaded, visit); }

int contains(const Image *image, const void *address) {
  return address && segment_with(image->loaded, PT_LOAD, (uintptr_t)address);
}

int is_driver(const Image *image) {
  const char *slash = strrchr(image->loaded->dlpi_name, '/');
  return strcmp(image->soname, "libcuda.so.1") == 0 || (slash && strncmp(slash, "/libcuda.so", 11) == 0);
}

int is_linked_to_driver(const Image *image) {
  for (const ElfW(Dyn) *entry = image->dynamic; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && strncmp(image->names + entry->d_un.d_val, "libcuda.so", 10) == 0) return 1;
  return 0;
}

// Only the hash tables tell how many symbols there are. In GNU's, the last is at the end of the last chain.
size_t symbol_count(const Image *image) {
  if (!image->gnu_hash) return image->hash ? image->hash[1] : 0;
  uint32_t bucket_count = image->gnu_hash[0], first_hashed = image->gnu_hash[1], last = 0;
  const uint32_t *buckets = image->gnu_hash + 4 + image->gnu_hash[2] * (sizeof(uintptr_t) / sizeof(uint32_t));
  for (uint32_t at = 0; at < bucket_count; at++) last = buckets[at] > last ? buckets[at] : last;
  if (last < first_hashed) return first_hashed;
  while (!(buckets[bucket_count + last - first_hashed] & 1)) last++;
  return last + 1;
}

int overwrite(const Image *image, void *place, uintptr_t value) {
  uintptr_t page_bytes = getpagesize(), address = (uintptr_t)place, page = address & -page_bytes;
  const ElfW(Phdr) *segment = segment_with(image->loaded, PT_LOAD, address);
  if (!segment) return 0;
  // The loader has made each page read-only whose last byte is in this segment.
  int is_writable = segment->p_flags & PF_W && !segment_with(image->loaded, PT_GNU_RELRO, page + page_bytes - 1);
  int usual = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
  if (!is_writable && mprotect((void *)page, page_bytes, usual | PROT_WRITE) != 0) return 0;
  memcpy(place, &value, sizeof value);
  if (!is_writable) mprotect((void *)page, page_bytes, usual);
  return 1;
}
