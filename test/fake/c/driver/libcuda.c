// The driver API. A CUdevice is its ordinal, as in the real driver.
#include "driver.h"
#include "profile.h"
#include "visible-devices.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ATTRIBUTES = 256 };

ON_LOAD("load:libcuda")

#if !defined(STUB_STATUS) && !defined(_WIN32)
// ../libraries.ts writes the installed driver's own JSON over the description.
__attribute__((used, aligned(4), section(".note.cuda.fwd_compatibility"))) static const struct {
  uint32_t owner_size, description_size, type;
  char owner[20], description[128];
} forward_compatibility = {
    19, 128, 0, "NVIDIA Corporation",
    "{\"format\":1,\"CUDA version\":\"13.0\",\"driver\":[580],\"device\":[1,2,7,8,9,10,11,12,13,14]}"
    "                                          "};
#endif

static DeviceList visible;
static int is_initialized;

int check_ordinal(int ordinal) {
  if (!is_initialized) return NOT_INITIALIZED;
  return ordinal >= 0 && ordinal < visible.count ? 0 : INVALID_DEVICE;
}

const Section *device_of(int ordinal) { return device_at(visible.devices[ordinal]); }
static const Section *parent_of(int ordinal) { return device_at(gpu_of(visible.devices[ordinal])); }

#ifndef STUB_STATUS
int gpu_at(int ordinal) { return check_ordinal(ordinal) ? NO_GPU : gpu_of(visible.devices[ordinal]); }
#endif

static int copy_text(char *buffer, int length, const char *text) {
  if (!buffer || length <= 0) return INVALID_VALUE;
  snprintf(buffer, length, "%s", text);
  return 0;
}

static int copy_uuid(unsigned char bytes[16], const Section *device) {
  const char *digits = text_of(device, "uuid") + strlen("GPU-");
  for (int at = 0; at < 16; at++, digits += 2) {
    if (*digits == '-') digits++;
    sscanf(digits, "%2hhx", &bytes[at]);
  }
  return 0;
}

EXPORT int cuDriverGetVersion(int *version) {
  BEGIN_CALL(NO_GPU);
  *version = number_of(machine(), "cudaVersion", 13000);
  return 0;
}

EXPORT int cuInit(unsigned flags) {
  BEGIN_CALL(NO_GPU);
  if (flags != 0) return INVALID_VALUE;
  const char *order = getenv("CUDA_DEVICE_ORDER");
  if (order && strcmp(order, "PCI_BUS_ID") != 0 && strcmp(order, "FASTEST_FIRST") != 0) return INVALID_DEVICE;
  // Stands for any variable that the real driver trips over.
  const char *fatal = getenv("FAKE_CUDA_INIT_FAILS_WITH");
  if (fatal && getenv(fatal)) return INVALID_VALUE;
  if (!is_initialized) TRY(find_visible_devices(&visible));
  is_initialized = 1;
  return 0;
}

EXPORT int cuDeviceGetCount(int *count) {
  BEGIN_CALL(NO_GPU);
  if (!is_initialized) return NOT_INITIALIZED;
  *count = visible.count;
  return 0;
}

EXPORT int cuDeviceGet(int *device, int ordinal) {
  BEGIN_DEVICE_CALL(ordinal);
  *device = ordinal;
  return 0;
}

EXPORT int cuDeviceGetName(char *name, int length, int device) {
  BEGIN_DEVICE_CALL(device);
  return copy_text(name, length, text_of(device_of(device), "cudaName"));
}

EXPORT int cuDeviceGetUuid(unsigned char uuid[16], int device) {
  BEGIN_DEVICE_CALL(device);
  return copy_uuid(uuid, parent_of(device));
}

#ifndef OLD_DRIVER
EXPORT int cuDeviceGetUuid_v2(unsigned char uuid[16], int device) {
  BEGIN_DEVICE_CALL(device);
  return copy_uuid(uuid, device_of(device));
}
#endif

EXPORT int cuDeviceGetPCIBusId(char *address, int length, int device) {
  BEGIN_DEVICE_CALL(device);
  return copy_text(address, length, text_of(parent_of(device), "shortBusId"));
}

EXPORT int cuDeviceTotalMem_v2(uint64_t *bytes, int device) {
  BEGIN_DEVICE_CALL(device);
  *bytes = number_of(device_of(device), "cudaTotalBytes", 0);
  return 0;
}

EXPORT int cuDeviceGetAttribute(int *value, int attribute, int device) {
  BEGIN_DEVICE_CALL(device);
  // Callers ask one device for everything before the next, so keeping the last one parsed is enough.
  static int64_t ids_and_values[2 * MAX_ATTRIBUTES];
  static size_t count;
  static int parsed_device = -1;
  if (device != parsed_device) {
    count = parse_numbers(text_of(device_of(device), "attributes"), ids_and_values, 2 * MAX_ATTRIBUTES);
    parsed_device = device;
  }
  for (size_t at = 0; at < count; at += 2) {
    if (ids_and_values[at] != attribute) continue;
    *value = ids_and_values[at + 1];
    return 0;
  }
  return INVALID_VALUE;
}

// Device memory is the host's.
static __thread int current = -1, pushed_over = -1;

static int retains[64];

int current_device(void) { return current; }

EXPORT int cuDevicePrimaryCtxRetain(uintptr_t *context, int device) {
  BEGIN_DEVICE_CALL(device);
  __atomic_add_fetch(&retains[device], 1, __ATOMIC_RELAXED);
  *context = device + 1;
  return 0;
}

EXPORT int cuDevicePrimaryCtxRelease_v2(int device) {
  BEGIN_DEVICE_CALL(device);
  __atomic_sub_fetch(&retains[device], 1, __ATOMIC_RELAXED);
  current = -1;
  return 0;
}

EXPORT int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
  BEGIN_DEVICE_CALL(device);
  *flags = 0;
  *is_active = retains[device] > 0;
  return 0;
}

// The low half of a context's handle is its device's ordinal plus one.
EXPORT int cuCtxCreate_v2(uintptr_t *context, unsigned flags, int device) {
  BEGIN_DEVICE_CALL(device);
  if (flags > 0xff) return INVALID_VALUE;
  *context = 0x100000000 + device + 1;
  current = device;
  return 0;
}

EXPORT int cuCtxDestroy_v2(uintptr_t context) {
  BEGIN_DEVICE_CALL((int)context - 1);
  return 0;
}

EXPORT int cuCtxSetCurrent(uintptr_t context) {
  BEGIN_DEVICE_CALL((int)context - 1);
  current = context - 1;
  return 0;
}

// The stack holds one context.
EXPORT int cuCtxPushCurrent_v2(uintptr_t context) {
  BEGIN_DEVICE_CALL((int)context - 1);
  pushed_over = current;
  current = context - 1;
  return 0;
}

EXPORT int cuCtxPopCurrent_v2(uintptr_t *context) {
  BEGIN_CONTEXT_CALL();
  *context = current + 1;
  current = pushed_over;
  return 0;
}

EXPORT int cuDevicePrimaryCtxReset_v2(int device) {
  BEGIN_DEVICE_CALL(device);
  return 0;
}

EXPORT int cuCtxGetCurrent(uintptr_t *context) {
  BEGIN_CALL(NO_GPU);
  *context = current + 1;
  return 0;
}

EXPORT int cuCtxGetDevice(int *device) {
  BEGIN_CONTEXT_CALL();
  *device = current;
  return 0;
}

EXPORT int cuCtxSynchronize(void) {
  BEGIN_CONTEXT_CALL();
  release_pools_to_threshold();
  return 0;
}

EXPORT int cuModuleLoadData(char **module, const char *image) {
  BEGIN_CONTEXT_CALL();
  if (!strstr(image, ".version")) return INVALID_IMAGE;
  *module = strdup(image);
  return 0;
}

EXPORT int cuModuleGetFunction(const char **kernel, const char *module, const char *name) {
  BEGIN_CONTEXT_CALL();
  *kernel = strstr(module, name);
  return *kernel ? 0 : NOT_FOUND;
}

EXPORT int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) {
  BEGIN_CONTEXT_CALL();
  memcpy(to, from, bytes);
  return 0;
}

EXPORT int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
  BEGIN_CONTEXT_CALL();
  memcpy(to, from, bytes);
  return 0;
}

EXPORT int cuLaunchKernel(const char *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                          unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments,
                          void **extra) {
  BEGIN_CONTEXT_CALL();
  if (kernel && strncmp(kernel, "burn_", 5) == 0) return launch_burn(kernel, grid_x, arguments);
  if (!kernel || shared_bytes || extra || grid_y * grid_z * block_y * block_z != 1) return INVALID_VALUE;
  return submit(stream, (Work){KERNEL, .to = *(void **)arguments[0], .grid = grid_x, .block = block_x, .kernel = kernel});
}
