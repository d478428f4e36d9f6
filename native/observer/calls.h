// The driver calls that the observer watches. Each is one row, from which its wrapper is generated:
//
//   X(name, suffix of its export, the version for which cuGetProcAddress gives that export, kind of default stream,
//     (type, name, type, name, ...), a statement to run before the call, the value to return after it)
//
// The last may use the driver's `status`. Each list's wrappers are generated in the file that has its helpers.
#pragma once

// For a call that has a second export for programs with per-thread default streams.
#define BOTH_STREAMS(X, name, suffix, version, ...) \
  X(name, suffix, version, LEGACY, __VA_ARGS__) X(name, suffix##_ptsz, version, PER_THREAD, __VA_ARGS__)

#define START_CALLS(X)                                                                                              \
  X(cuInit, , 2000, LEGACY, (unsigned, flags), , started(status))                                                   \
  X(cuDriverGetVersion, , 2020, LEGACY, (int *, version), , note_if_stub(status))                                   \
  X(cuGetProcAddress, , 11030, LEGACY, (const char *, name, void **, function, int, version, uint64_t, flags), ,    \
    swap_function(status, name, function, flags))                                                                   \
  X(cuGetProcAddress, _v2, 12000, LEGACY,                                                                           \
    (const char *, name, void **, function, int, version, uint64_t, flags, void *, result), ,                       \
    swap_function(status, name, function, flags))

#define GRAPH_CALLS(X)                                                                                              \
  X(cuGraphInstantiate, , 10000, LEGACY, (void **, made, void *, graph, void **, node, char *, log, size_t, size), , \
    instantiated(status, made, graph))                                                                              \
  X(cuGraphInstantiate, _v2, 11000, LEGACY,                                                                         \
    (void **, made, void *, graph, void **, node, char *, log, size_t, size), , instantiated(status, made, graph))  \
  X(cuGraphInstantiateWithFlags, , 11040, LEGACY, (void **, made, void *, graph, unsigned long long, flags), ,      \
    instantiated(status, made, graph))                                                                              \
  BOTH_STREAMS(X, cuGraphInstantiateWithParams, , 12000, (void **, made, void *, graph, void *, parameters), ,      \
    instantiated(status, made, graph))                                                                              \
  BOTH_STREAMS(X, cuGraphLaunch, , 10000, (void *, executable, void *, stream), , launched(status, executable))

#define CAPTURE_CALLS(X)                                                                                            \
  BOTH_STREAMS(X, cuStreamBeginCapture, , 10000, (void *, stream), before_capture(), begun(status))                 \
  BOTH_STREAMS(X, cuStreamBeginCapture, _v2, 10010, (void *, stream, int, mode), before_capture(), begun(status))   \
  BOTH_STREAMS(X, cuStreamBeginCaptureToGraph, , 12030,                                                             \
    (void *, stream, void *, graph, void *, nodes, void *, edges, size_t, count, int, mode),                        \
    before_capture(), begun(status))                                                                                \
  BOTH_STREAMS(X, cuStreamEndCapture, , 10000, (void *, stream, void **, graph), , ended(status))

// Whatever ends is accounted for before the call: once it returns, another thread can be given the same handle.
#define PLAIN_MEMORY_CALLS(X)                                                                                       \
  X(cuMemAlloc, _v2, 3020, LEGACY, (Address *, address, size_t, bytes), , allocated(status, address, bytes))        \
  X(cuMemAllocPitch, _v2, 3020, LEGACY,                                                                             \
    (Address *, address, size_t *, pitch, size_t, width, size_t, height, unsigned, element_bytes), ,                \
    allocated(status, address, (status == 0 ? *pitch : width) * height))                                            \
  X(cuMemAllocManaged, , 6000, LEGACY, (Address *, address, size_t, bytes, unsigned, flags), ,                      \
    allocated(status, address, bytes))                                                                              \
  X(cuMemCreate, , 10020, LEGACY,                                                                                   \
    (Address *, handle, size_t, bytes, const Properties *, properties, unsigned long long, flags), ,                \
    created(status, handle, bytes, properties))                                                                     \
  X(cuMemRelease, , 10020, LEGACY, (Address, handle), before_release(handle), status)                               \
  X(cuMemMap, , 10020, LEGACY,                                                                                      \
    (Address, address, size_t, bytes, size_t, offset, Address, handle, unsigned long long, flags), ,                \
    mapped(status, address, bytes, handle))                                                                         \
  X(cuMemUnmap, , 10020, LEGACY, (Address, address, size_t, bytes), before_unmap(address, bytes), status)           \
  X(cuMemRetainAllocationHandle, , 11000, LEGACY, (Address *, handle, void *, address), , retained(status, handle)) \
  X(cuCtxDestroy, _v2, 4000, LEGACY, (void *, context), , context_ended(status, context, NO_DEVICE))                \
  X(cuDevicePrimaryCtxRetain, , 7000, LEGACY, (void **, context, int, device), ,                                    \
    primary_retained(status, context, device))                                                                      \
  X(cuDevicePrimaryCtxRelease, , 7000, LEGACY, (int, device), , primary_released(status, device))                   \
  X(cuDevicePrimaryCtxRelease, _v2, 11000, LEGACY, (int, device), , primary_released(status, device))               \
  X(cuDevicePrimaryCtxReset, , 7000, LEGACY, (int, device), , context_ended(status, NULL, device))                  \
  X(cuDevicePrimaryCtxReset, _v2, 11000, LEGACY, (int, device), , context_ended(status, NULL, device))

#define POOL_CALLS(X)                                                                                               \
  BOTH_STREAMS(X, cuMemAllocAsync, , 11020, (Address *, address, size_t, bytes, void *, stream),                    \
    Allocation call = before_allocation(NULL, EXPLICIT(stream)), allocated(call, status, address, bytes))           \
  BOTH_STREAMS(X, cuMemAllocFromPoolAsync, , 11020,                                                                 \
    (Address *, address, size_t, bytes, void *, pool, void *, stream),                                              \
    Allocation call = before_allocation(pool, EXPLICIT(stream)), allocated(call, status, address, bytes))           \
  X(cuMemFree, _v2, 3020, LEGACY, (Address, address),                                                               \
    Free call = before_free(address), freed(call, status, address))                                                 \
  BOTH_STREAMS(X, cuMemFreeAsync, , 11020, (Address, address, void *, stream),                                      \
    Free call = before_free(address), freed(call, status, address))                                                 \
  X(cuMemPoolTrimTo, , 11020, LEGACY, (void *, pool, size_t, kept_bytes), , trimmed(status, pool))                  \
  X(cuMemPoolCreate, , 11020, LEGACY, (void **, pool, const Properties *, properties), ,                            \
    pool_created(status, pool, properties))                                                                         \
  X(cuMemPoolDestroy, , 11020, LEGACY, (void *, pool), before_pool_ends(pool), status)                              \
  X(cuDeviceGetDefaultMemPool, , 11020, LEGACY, (void **, pool, int, device), ,                                     \
    learn_pool(status, DEFAULT_POOL, device, pool))                                                                 \
  X(cuDeviceGetMemPool, , 11020, LEGACY, (void **, pool, int, device), ,                                            \
    learn_pool(status, DEFAULT_POOL, device, pool))

#define STREAM_CALLS(X)                                                                                             \
  X(cuStreamDestroy, _v2, 4000, LEGACY, (void *, stream), forget_stream_pools(), status)                            \
  X(cuDeviceSetMemPool, , 11020, LEGACY, (int, device, void *, pool), , pool_changed(status))                       \
  X(cuMemSetMemPool, , 13000, LEGACY, (Location *, place, int, type, void *, pool), , pool_changed(status))

#define WATCHED_CALLS(X) \
  START_CALLS(X) GRAPH_CALLS(X) CAPTURE_CALLS(X) PLAIN_MEMORY_CALLS(X) POOL_CALLS(X) STREAM_CALLS(X)
