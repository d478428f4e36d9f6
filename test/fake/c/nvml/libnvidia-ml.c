// NVML. Most calls copy one key of the profile, whose value is either the answer or `!` and a status.
#include "nvml.h"

ON_LOAD("load:nvml")

int is_initialized;

static int copy_text(const Section *section, const char *key, char *buffer, unsigned length) {
  const char *value = text_of(section, key);
  TRY(status_of(value));
  if (strlen(value) >= length) return INSUFFICIENT_SIZE;
  strcpy(buffer, value);
  return 0;
}

static int copy_number(Handle handle, const char *key, unsigned *value) {
  int64_t number;
  TRY(read_numbers(handle, key, &number, 1));
  *value = number;
  return 0;
}

static int copy_pair(Handle handle, const char *key, unsigned *first, unsigned *second) {
  int64_t pair[2];
  TRY(read_numbers(handle, key, pair, 2));
  *first = pair[0], *second = pair[1];
  return 0;
}

// The system

EXPORT int nvmlInit_v2(void) {
#ifdef STUB_STATUS
  puts("\nWARNING: this libnvidia-ml.so is a stub library, good for linking and nothing else.\n");
  fflush(stdout);
  return DRIVER_NOT_LOADED;
#endif
  BEGIN_CALL(NO_GPU);
  is_initialized = number_of(machine(), "moduleLoaded", 0);
  return is_initialized ? 0 : DRIVER_NOT_LOADED;
}

EXPORT int nvmlShutdown(void) {
  BEGIN_SYSTEM_CALL(NO_GPU);
  is_initialized = 0;
  return 0;
}

EXPORT int nvmlSystemGetDriverVersion(char *version, unsigned length) {
  BEGIN_SYSTEM_CALL(NO_GPU);
  return copy_text(machine(), "driverVersion", version, length);
}

EXPORT int nvmlDeviceGetCount_v2(unsigned *count) {
  BEGIN_SYSTEM_CALL(NO_GPU);
  *count = number_of(machine(), "gpuCount", 0);
  return 0;
}

EXPORT int nvmlDeviceGetHandleByIndex_v2(unsigned index, Handle *handle) {
  BEGIN_SYSTEM_CALL(index);
  if (index >= number_of(machine(), "gpuCount", 0)) return INVALID_ARGUMENT;
  TRY(check_handle(FIRST_HANDLE + index));
  *handle = FIRST_HANDLE + index;
  return 0;
}

// Plain properties

#define TEXT_CALL(name, key)                                    \
  EXPORT int name(Handle handle, char *text, unsigned length) { \
    BEGIN_DEVICE_CALL(handle);                                  \
    return copy_text(device_of(handle), key, text, length);     \
  }

#define NUMBER_CALL(name, key)                      \
  EXPORT int name(Handle handle, unsigned *value) { \
    BEGIN_DEVICE_CALL(handle);                      \
    return copy_number(handle, key, value);         \
  }

#define PAIR_CALL(name, key)                                          \
  EXPORT int name(Handle handle, unsigned *first, unsigned *second) { \
    BEGIN_DEVICE_CALL(handle);                                        \
    return copy_pair(handle, key, first, second);                     \
  }

#define MASK_CALL(name, key)                      \
  EXPORT int name(Handle handle, int64_t *mask) { \
    BEGIN_DEVICE_CALL(handle);                    \
    return read_numbers(handle, key, mask, 1);    \
  }

#define CLOCK_CALL(name, graphics, sm, memory)                                               \
  EXPORT int name(Handle handle, unsigned clock, unsigned *megahertz) {                      \
    BEGIN_DEVICE_CALL(handle);                                                               \
    if (clock > 2) return INVALID_ARGUMENT;                                                  \
    return copy_number(handle, clock == 0 ? graphics : clock == 1 ? sm : memory, megahertz); \
  }

TEXT_CALL(nvmlDeviceGetUUID, "uuid")
TEXT_CALL(nvmlDeviceGetName, "name")
TEXT_CALL(nvmlDeviceGetSerial, "serial")
TEXT_CALL(nvmlDeviceGetVbiosVersion, "vbiosVersion")
NUMBER_CALL(nvmlDeviceGetNumGpuCores, "cores")
NUMBER_CALL(nvmlDeviceGetMemoryBusWidth, "memoryBusWidthBits")
NUMBER_CALL(nvmlDeviceGetPowerUsage, "powerDrawMilliwatts")
NUMBER_CALL(nvmlDeviceGetEnforcedPowerLimit, "powerLimitMilliwatts")
NUMBER_CALL(nvmlDeviceGetPowerManagementDefaultLimit, "defaultPowerLimitMilliwatts")
NUMBER_CALL(nvmlDeviceGetFanSpeed, "fanPercent")
NUMBER_CALL(nvmlDeviceGetPerformanceState, "performanceState")
NUMBER_CALL(nvmlDeviceGetCurrPcieLinkGeneration, "pcieGeneration")
NUMBER_CALL(nvmlDeviceGetMaxPcieLinkGeneration, "maxPcieGeneration")
NUMBER_CALL(nvmlDeviceGetCurrPcieLinkWidth, "pcieLanes")
NUMBER_CALL(nvmlDeviceGetMaxPcieLinkWidth, "maxPcieLanes")
NUMBER_CALL(nvmlDeviceGetComputeMode, "computeMode")
NUMBER_CALL(nvmlDeviceGetPersistenceMode, "persistenceMode")
NUMBER_CALL(nvmlDeviceGetVirtualizationMode, "virtualizationMode")
NUMBER_CALL(nvmlDeviceGetRetiredPagesPendingStatus, "pageRetirementPending")
PAIR_CALL(nvmlDeviceGetCudaComputeCapability, "computeCapability")
PAIR_CALL(nvmlDeviceGetEccMode, "eccMode")
PAIR_CALL(nvmlDeviceGetDriverModel, "driverModel")
CLOCK_CALL(nvmlDeviceGetClockInfo, "graphicsClockMegahertz", "smClockMegahertz", "memoryClockMegahertz")
CLOCK_CALL(nvmlDeviceGetMaxClockInfo, "maxGraphicsClockMegahertz", "maxSmClockMegahertz", "maxMemoryClockMegahertz")
MASK_CALL(nvmlDeviceGetCurrentClocksThrottleReasons, "throttleMask")
#ifndef OLD_DRIVER
MASK_CALL(nvmlDeviceGetCurrentClocksEventReasons, "throttleMask")
PAIR_CALL(nvmlDeviceGetDriverModel_v2, "driverModel")
#endif

EXPORT int nvmlDeviceGetPciInfo_v3(Handle handle, PciInfo *pci) {
  BEGIN_DEVICE_CALL(handle);
  int64_t numbers[5];
  TRY(read_numbers(handle, "pciNumbers", numbers, 5));
  for (int at = 0; at < 5; at++) pci->numbers[at] = numbers[at];
  TRY(copy_text(device_of(handle), "shortBusId", pci->short_address, sizeof pci->short_address));
  return copy_text(device_of(handle), "longBusId", pci->address, sizeof pci->address);
}

// Health

EXPORT int nvmlDeviceGetUtilizationRates(Handle handle, unsigned percents[2]) {
  BEGIN_DEVICE_CALL(handle);
  return copy_pair(handle, "utilization", &percents[0], &percents[1]);
}

EXPORT int nvmlDeviceGetTemperature(Handle handle, int sensor, unsigned *celsius) {
  BEGIN_DEVICE_CALL(handle);
  return sensor == 0 ? copy_number(handle, "temperatureCelsius", celsius) : INVALID_ARGUMENT;
}

#ifndef OLD_DRIVER
typedef struct {
  unsigned version, sensor, celsius;
} Temperature;

EXPORT int nvmlDeviceGetTemperatureV(Handle handle, Temperature *query) {
  BEGIN_DEVICE_CALL(handle);
  if (query->version != VERSION_WORD(Temperature, 1)) return ARGUMENT_VERSION_MISMATCH;
  return query->sensor == 0 ? copy_number(handle, "temperatureCelsius", &query->celsius) : INVALID_ARGUMENT;
}
#endif

EXPORT int nvmlDeviceGetTotalEccErrors(Handle handle, unsigned is_uncorrected, unsigned is_lifetime, int64_t *count) {
  BEGIN_DEVICE_CALL(handle);
  if (is_uncorrected > 1 || is_lifetime > 1) return INVALID_ARGUMENT;
  int64_t counts[4];
  TRY(read_numbers(handle, "eccErrors", counts, 4));
  *count = counts[2 * is_lifetime + is_uncorrected];
  return 0;
}

EXPORT int nvmlDeviceGetRemappedRows(Handle handle, unsigned *correctable, unsigned *uncorrectable, unsigned *pending,
                                     unsigned *failed) {
  BEGIN_DEVICE_CALL(handle);
  int64_t rows[4];
  TRY(read_numbers(handle, "remappedRows", rows, 4));
  *correctable = rows[0], *uncorrectable = rows[1], *pending = rows[2], *failed = rows[3];
  return 0;
}

typedef struct {
  unsigned char cluster_uuid[16];
  unsigned status, clique;
  unsigned char state;
} FabricInfo;

EXPORT int nvmlDeviceGetGpuFabricInfo(Handle handle, FabricInfo *fabric) {
  BEGIN_DEVICE_CALL(handle);
  unsigned state, status;
  TRY(copy_pair(handle, "fabric", &state, &status));
  *fabric = (FabricInfo){.state = state, .status = status};
  return 0;
}

typedef struct {
  unsigned is_supported, count;
  struct {
    unsigned code, is_licensed;
    char rest[276];
  } features[3];
} Licences;

EXPORT int nvmlDeviceGetGridLicensableFeatures_v4(Handle handle, Licences *licences) {
  BEGIN_DEVICE_CALL(handle);
  memset(licences, 0, sizeof *licences);
  if (!text_of(device_of(handle), "vgpuLicensed")) return 0;
  licences->is_supported = licences->count = 1;
  return copy_number(handle, "vgpuLicensed", &licences->features[0].is_licensed);
}

// Memory

enum { TOTAL, RESERVED, USED };

typedef struct {
  uint64_t total, free, used;
} Memory;

EXPORT int nvmlDeviceGetMemoryInfo(Handle handle, Memory *memory) {
  BEGIN_LIVE_CALL(handle);
  int64_t bytes[3];
  TRY(read_numbers(handle, "memory", bytes, 3));
  uint64_t taken = bytes[RESERVED] + bytes[USED];
  *memory = (Memory){bytes[TOTAL], bytes[TOTAL] - taken, taken};
  return 0;
}

#ifndef OLD_DRIVER
typedef struct {
  unsigned version;
  uint64_t total, reserved, free, used;
} MemoryV2;

EXPORT int nvmlDeviceGetMemoryInfo_v2(Handle handle, MemoryV2 *memory) {
  BEGIN_LIVE_CALL(handle);
  if (memory->version != VERSION_WORD(MemoryV2, 2)) return ARGUMENT_VERSION_MISMATCH;
  int64_t bytes[3];
  TRY(read_numbers(handle, "memory", bytes, 3));
  uint64_t taken = bytes[RESERVED] + bytes[USED];
  *memory = (MemoryV2){memory->version, bytes[TOTAL], bytes[RESERVED], bytes[TOTAL] - taken, bytes[USED]};
  return 0;
}
#endif

EXPORT int nvmlDeviceGetBAR1MemoryInfo(Handle handle, Memory *memory) {
  BEGIN_LIVE_CALL(handle);
  int64_t total_and_used[2];
  TRY(read_numbers(handle, "bar1", total_and_used, 2));
  *memory = (Memory){total_and_used[0], total_and_used[0] - total_and_used[1], total_and_used[1]};
  return 0;
}

// Processes

// Each revision of the entry is a prefix of this one, which early R535 drivers wrote whole.
typedef struct {
  unsigned pid;
  uint64_t used_bytes;
  unsigned gpu_instance, compute_instance;
  uint64_t protected_bytes;
} Process;

enum { NUMBERS_A_PROCESS = 4, V1_STRIDE = 16 };

static int copy_processes(Handle handle, const char *key, size_t stride, unsigned *count, char *entries) {
  const char *value = text_of(device_of(handle), key);
  TRY(status_of(value));
  size_t most_numbers = strlen(value) / 2 + 1;
  int64_t *numbers = malloc(most_numbers * sizeof *numbers);
  unsigned capacity = *count;
  *count = parse_numbers(value, numbers, most_numbers) / NUMBERS_A_PROCESS;
  for (unsigned at = 0; *count <= capacity && at < *count; at++) {
    const int64_t *fields = numbers + at * NUMBERS_A_PROCESS;
    Process process;
    memset(&process, 0, sizeof process);
    process.pid = fields[0], process.used_bytes = fields[1];
    process.gpu_instance = fields[2], process.compute_instance = fields[3];
    memcpy(entries + at * stride, &process, stride);
  }
  free(numbers);
  return *count <= capacity ? 0 : INSUFFICIENT_SIZE;
}

#define PROCESS_CALL(name, key, stride)                            \
  EXPORT int name(Handle handle, unsigned *count, char *entries) { \
    BEGIN_LIVE_CALL(handle);                                       \
    return copy_processes(handle, key, stride, count, entries);    \
  }

#ifdef OLD_DRIVER
#define PROCESS_CALLS(name, key) PROCESS_CALL(name, key, V1_STRIDE)
#else
#define PROCESS_CALLS(name, key)                                          \
  PROCESS_CALL(name, key, V1_STRIDE)                                      \
  PROCESS_CALL(name##_v2, key, number_of(machine(), "processStride", 24)) \
  PROCESS_CALL(name##_v3, key, number_of(machine(), "processStride", 24))
#endif

PROCESS_CALLS(nvmlDeviceGetComputeRunningProcesses, "computeProcesses")
PROCESS_CALLS(nvmlDeviceGetGraphicsRunningProcesses, "graphicsProcesses")
PROCESS_CALLS(nvmlDeviceGetMPSComputeRunningProcesses, "mpsProcesses")

// MIG

PAIR_CALL(nvmlDeviceGetMigMode, "migMode")
NUMBER_CALL(nvmlDeviceGetMaxMigDeviceCount, "maxMigCount")
NUMBER_CALL(nvmlDeviceGetGpuInstanceId, "gpuInstanceId")
NUMBER_CALL(nvmlDeviceGetComputeInstanceId, "computeInstanceId")

EXPORT int nvmlDeviceGetMigDeviceHandleByIndex(Handle handle, unsigned index, Handle *instance) {
  BEGIN_DEVICE_CALL(handle);
  unsigned first, count;
  TRY(copy_pair(handle, "migDevices", &first, &count));
  if (index >= number_of(device_of(handle), "maxMigCount", 0)) return INVALID_ARGUMENT;
  if (index >= count) return NOT_FOUND;
  *instance = FIRST_HANDLE + first + index;
  return 0;
}

typedef struct {
  unsigned counts[8];
  uint64_t memory_mebibytes;
} MigAttributes;

EXPORT int nvmlDeviceGetAttributes_v2(Handle handle, MigAttributes *attributes) {
  BEGIN_DEVICE_CALL(handle);
  int64_t numbers[9];
  TRY(read_numbers(handle, "migAttributes", numbers, 9));
  for (int at = 0; at < 8; at++) attributes->counts[at] = numbers[at];
  attributes->memory_mebibytes = numbers[8];
  return 0;
}
