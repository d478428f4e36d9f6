// The kernels of `burn`, at the speeds of an H100. A launch takes no time, and says how long it would have taken.
//   FAKE_BURN_WRONG="KERNEL N"  multiprocessor N gets one value wrong in each launch of that kernel
//   FAKE_BURN_CLOCKS="A B ..."  each device's clock in MHz
//   FAKE_BURN_PERCENT=N         the share of its peak that a multiprocessor does in a clock
#include "driver.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 32, WARPS = 8, HEADER_BYTES = 128, MAX_BLOCKS = 1024 };

EXPORT int cuFuncSetAttribute(const char *kernel, int attribute, int value) {
  BEGIN_CONTEXT_CALL();
  return kernel && attribute == 8 && value > 0 ? 0 : INVALID_VALUE;
}

#ifdef STUB_STATUS
int launch_burn(const char *kernel, unsigned block_count, void **arguments) { return !kernel + block_count + !arguments; }
#else
static int is(const char *kernel, const char *name) { return strncmp(kernel + strlen("burn_"), name, strcspn(name, " ")) == 0; }

static int wrong_multiprocessor(const char *kernel) {
  const char *wrong = getenv("FAKE_BURN_WRONG");
  return wrong && is(kernel, wrong) ? atoi(strchr(wrong, ' ')) : -1;
}

// No memory is touched: a block remembers the pattern that it was last given.
static int sweep(const char *kernel, uint64_t **arguments) {
  static struct { uint64_t start, step, offset; } blocks[MAX_BLOCKS];
  uint64_t start = *arguments[0], count = (*arguments[1] - start) / 8, *tally = (uint64_t *)*arguments[2];
  int at = 0, wrong = wrong_multiprocessor(kernel);
  while (blocks[at].start && blocks[at].start != start) at++;
  tally[0] += (start / 8 * count + count / 2 * (count - 1)) * blocks[at].step + count * blocks[at].offset + count / 2;
  if (blocks[at].step != *arguments[3] || blocks[at].offset != *arguments[4]) tally[1] += count;
  if (wrong >= 0 && at == 0) tally[1]++, tally[2] = start, tally[3] = 4, ((uint32_t *)(tally + 4))[wrong] = 1;
  blocks[at].start = start, blocks[at].step = *arguments[5], blocks[at].offset = *arguments[6];
  return 0;
}

static double small_float(unsigned bits, int exponent_bits, int fraction_bits) {
  int exponent = (bits >> fraction_bits & ((1 << exponent_bits) - 1)) - ((1 << (exponent_bits - 1)) - 1);
  double size = (1 + (bits & ((1 << fraction_bits) - 1)) / (double)(1 << fraction_bits)) * (1 << exponent);
  return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

typedef struct { const char *name; int bytes, per_clock; } Type;
static const Type types[] = {{"fp32", 4, 256},  {"fp64", 8, 256}, {"tf32", 4, 2048}, {"fp16", 2, 4096},
                             {"bf16", 2, 4096}, {"fp8", 1, 8192}, {"int8", 1, 8192}};

static double value_at(const Type *type, const void *operands, size_t place) {
  if (type->bytes > 2) return type->bytes == 8 ? ((double *)operands)[place] : ((float *)operands)[place];
  if (type->bytes == 2) return type->name[0] == 'f' ? small_float(((uint16_t *)operands)[place], 5, 10) : small_float(((uint16_t *)operands)[place], 8, 7);
  return type->name[0] == 'f' ? small_float(((uint8_t *)operands)[place], 4, 3) : ((int8_t *)operands)[place];
}

static int declared(const char *kernel, const char *name) { return strstr(kernel, name) ? atoi(strstr(kernel, name) + strlen(name)) : 0; }

// It knows the plain multiply-add and the tensor instructions of 16 rows and 32 bytes along k, or 8 values of FP64.
int launch_burn(const char *kernel, unsigned block_count, void **arguments) {
  if (is(kernel, "memory")) return sweep(kernel, (uint64_t **)arguments);
  const Type *type = types;
  while (!is(kernel, type->name)) type++;
  const void *operands = *(void **)arguments[0];
  char *results = *(char **)arguments[1];
  int is_plain = strstr(kernel, "fma.rn") != NULL, word_bytes = type->bytes == 8 ? 8 : 4, packed = word_bytes / type->bytes;
  int a_count = declared(kernel, "%a<") / 4, sum_count = declared(kernel, "%d<"), words = is_plain ? 1 : 8;
  int across = sum_count / a_count, b_count = is_plain ? across : 2 * across;

  size_t warp_bytes = HEADER_BYTES + sum_count * LANES * word_bytes;
  for (int slot = 0; slot < sum_count * LANES; slot++) {
    int lane = slot % LANES, sum = slot / LANES, tile = is_plain ? sum : sum / 4;
    double total = 0;
    // Every step is taken: twice the first two, and once the two that take them away.
    for (int step = 0; step < 6; step++) for (int word = 0; word < words; word++) for (int part = 0; part < packed; part++) {
      int a_register = is_plain ? tile / across : tile / across * 4 + sum % 4 / 2 + word / 4 * 2;
      int b_register = is_plain ? tile % across : tile % across * 2 + word / 4;
      int a_lane = is_plain ? lane : lane / 4 * 4 + word % 4, b_lane = is_plain ? lane : (lane % 4 * 2 + sum % 2) * 4 + word % 4;
      total += value_at(type, operands, ((step % 4 * a_count + a_register) * LANES + a_lane) * packed + part) *
               value_at(type, operands, ((4 * a_count + step % 4 * b_count + b_register) * LANES + b_lane) * packed + part);
    }
    char *place = results + HEADER_BYTES + slot * word_bytes;
    if (word_bytes == 8) *(double *)place = total;
    else if (type->name[0] == 'i') *(int32_t *)place = total;
    else *(float *)place = total;
  }

  int64_t megahertz[64] = {0};
  parse_numbers(getenv("FAKE_BURN_CLOCKS") ?: "", megahertz, 64);
  double operations = (2 + 8.0 * *(uint32_t *)arguments[2]) * 2 * sum_count * WARPS * LANES * words * packed;
  uint64_t clocks = operations / type->per_clock * 100 / atoi(getenv("FAKE_BURN_PERCENT") ?: "98");
  ((uint32_t *)results)[0] = *(uint32_t *)arguments[3];
  ((uint64_t *)results)[1] = clocks, ((uint64_t *)results)[2] = clocks * 1000 / (megahertz[current_device()] ?: 1980);
  for (unsigned warp = block_count * WARPS; warp-- > 0;) {
    char *own = memmove(results + warp * warp_bytes, results, warp_bytes);
    ((uint32_t *)own)[1] = warp / WARPS;
    if ((int)warp == wrong_multiprocessor(kernel) * WARPS + 1) own[HEADER_BYTES + word_bytes - 2] ^= 0x40;
  }
  return 0;
}
#endif
