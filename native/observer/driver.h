// The few driver calls that the observer wraps or makes, declared here so that it needs no CUDA headers.
#pragma once
#include "calls.h"
#include "wrapper.h"
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

typedef unsigned long long Address;
typedef struct { int type, id; } Location;
// Both CUmemPoolProps and CUmemAllocationProp start like this.
typedef struct { int type, handle_types; Location location; } Properties;
// The start of CUlaunchConfig.
typedef struct { unsigned grid[3], block[3], shared_bytes; void *stream; } LaunchConfig;

enum { NO_MEMORY = 2, NOT_INITIALIZED = 3, DEINITIALIZED = 4, STUB_LIBRARY = 34 };
enum { NO_BINARY = 209, UNSUPPORTED_PTX_VERSION = 222 };
enum { INVALID_HANDLE = 400, ILLEGAL_STATE = 401, NOT_READY = 600, LAUNCH_FAILED = 719, NOT_SUPPORTED = 801 };
enum { CAPTURE_UNSUPPORTED = 900, CAPTURE_INVALIDATED = 901, CAPTURE_WRONG_THREAD = 908 };
enum { DUMP_ON_EXCEPTION = 1, DUMP_ON_REQUEST = 4, DUMP_FILE, DUMP_PIPE, DUMP_FLAGS };
enum { DUMP_WITHOUT_ABORT = 16, DUMP_WITHOUT_MEMORY = 47, MAP_ON_DEVICE = 2, NON_BLOCKING = 1 };
enum { LOCATION_DEVICE = 1, CAPTURE_RELAXED = 2, DOT_VERBOSE = 1, LEGACY = 1, PER_THREAD = 2 };
enum { POOL_THRESHOLD = 4, POOL_RESERVED, POOL_RESERVED_HIGH, POOL_USED, POOL_USED_HIGH };
enum { GRAPH_USED, GRAPH_USED_HIGH, GRAPH_RESERVED, GRAPH_RESERVED_HIGH };

// The calls that the observer makes and does not watch.
#define OWN_CALLS(X)                                           \
  X(cuDeviceGetUuid, (void *, int))                            \
  X(cuDeviceGetUuid_v2, (void *, int))                         \
  X(cuDevicePrimaryCtxGetState, (int, unsigned *, int *))      \
  X(cuCtxGetCurrent, (void **))                                \
  X(cuCtxGetDevice, (int *))                                   \
  X(cuCtxPushCurrent_v2, (void *))                             \
  X(cuCtxPopCurrent_v2, (void **))                             \
  X(cuStreamGetCtx, (void *, void **))                         \
  X(cuStreamIsCapturing, (void *, int *))                      \
  X(cuThreadExchangeStreamCaptureMode, (int *))                \
  X(cuGraphDebugDotPrint, (void *, const char *, unsigned))    \
  X(cuMemPoolGetAttribute, (void *, int, void *))              \
  X(cuDeviceGetGraphMemAttribute, (int, int, void *))          \
  X(cuCtxGetId, (void *, uint64_t *))                          \
  X(cuCtxSynchronize, (void))                                  \
  X(cuStreamSynchronize, (void *))                             \
  X(cuStreamQuery, (void *))                                   \
  X(cuStreamGetFlags, (void *, unsigned *))                    \
  X(cuStreamGetCaptureInfo, (void *, int *, uint64_t *))       \
  X(cuFuncGetName, (const char **, void *))                    \
  X(cuKernelGetName, (const char **, void *))                  \
  X(cuMemGetInfo_v2, (uint64_t *, uint64_t *))                 \
  X(cuMemHostRegister_v2, (void *, size_t, unsigned))          \
  X(cuCoredumpGetAttributeGlobal, (int, void *, size_t *))     \
  X(cuCoredumpSetAttributeGlobal, (int, void *, size_t *))     \
  X(cuCoredumpSetAttribute, (int, void *, size_t *))           \
  X(cuLibraryGetKernel, (void **, void *, const char *))       \
  X(cuMemHostGetDevicePointer_v2, (Address *, void *, unsigned))                                        \
  X(cuLogsDumpToMemory, (unsigned *, char *, size_t *, unsigned))                                       \
  X(cuLibraryLoadData, (void **, const void *, int *, void **, unsigned, int *, void **, unsigned))     \
  X(cuLaunchKernel,                                                                                     \
    (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **))

typedef struct {
#define WATCHED_MEMBER(name, suffix, version, stream, parameters, ...) int(*name##suffix) PARAMETERS parameters;
#define OWN_MEMBER(name, parameters) int(*name) parameters;
  WATCHED_CALLS(WATCHED_MEMBER) OWN_CALLS(OWN_MEMBER)
} Driver;

#ifndef __cplusplus
#define PROTOTYPE(name, suffix, version, stream, parameters, ...) int name##suffix PARAMETERS parameters;
WATCHED_CALLS(PROTOTYPE)
#endif

// The driver's own functions. Each that it lacks is `lacking`, which only returns NOT_SUPPORTED.
extern Driver real;
int lacking(void);
#define HAS(name) ((void *)real.name != (void *)lacking)

typedef struct {
  const char *symbol;
  void **real;
  // The rest is only for a call that is watched.
  void *wrapper;
  const char *name;
  int version, stream;
} Call;

void forget_calls(void);
// Each gives null if there is no such call.
const Call *call_exported_as(const char *name);
const Call *call_wrapped_by(const void *function);
// The wrapper of the `function` that cuGetProcAddress found under `name`, or null.
void *wrapper_for(const char *name, void *function);

enum { NO_DEVICE = -1 };
void *current_context(void);
int current_device(void);
int read_uuid(unsigned char *uuid, int device);
int device_of_context(void *context);

// Until the end of the block, this thread's calls cannot spoil a capture that any thread has under way. Where the
// driver cannot see to that, they must wait until there is none.
#define CAPTURE_SAFE __attribute__((cleanup(restore_capture_mode))) int capture_mode = relax_capture_mode()
#define WOULD_SPOIL_CAPTURE (capture_mode == NOT_RELAXED && __atomic_load_n(&open_captures, __ATOMIC_RELAXED))
enum { NOT_RELAXED = -1 };
extern uint64_t open_captures;
int relax_capture_mode(void);
void restore_capture_mode(int *mode);
