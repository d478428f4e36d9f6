// What `run` makes of each driver call. A call with no row is watched only for the status that it returns.
//
//   X(name without the suffixes of its exports, job, how it shows the GPU's work, place of its stream,
//     place of what else the job needs)
#pragma once

enum Job {
  NO_JOB,
  // These never wait, and no fault makes them fail. A framework asks most of them a dozen times for each launch.
  // The debugger library starts with cuGetExportTable, which must pass while wait_for_debugger holds the other calls.
  UNWATCHED,
  // Their subject is the function, or the graph's executable.
  LAUNCH, LAUNCH_CONFIGURED, LAUNCH_GRAPH,
  // Their subject is the size.
  ALLOCATE, ALLOCATE_ROWS,
  // Returns once its stream's work has ended; asks whether it has; may block for such work, and proves nothing.
  FINISH, POLL, MAY_WAIT,
  // Their subject is the event.
  RECORD_EVENT, FINISH_EVENT, POLL_EVENT, END_EVENT,
  END_STREAM, END_CONTEXT,
  // The subject of the last three is the graph or its executable.
  ASK_CAPTURE, BEGIN_CAPTURE, END_CAPTURE, INSTANTIATE, END_GRAPH,
  // Their subject is the image, or the handle that a kernel is taken from.
  LOAD, GET_NAMED_KERNEL, GET_MODULE, GET_FUNCTION, UNLOAD,
  START, ASK_VERSION, SET_DUMPS,
};

// A call is guarded if the program can learn through it that earlier work has ended. guard.c says why.
enum { UNGUARDED, GUARDED };
enum { NONE = -1, DEFAULT = -2, WHOLE_CONTEXT = -3 };

#define ROLES(X)                                                   \
  X(cuCtxGetCurrent, UNWATCHED, UNGUARDED, NONE, NONE)             \
  X(cuCtxSetCurrent, UNWATCHED, UNGUARDED, NONE, NONE)             \
  X(cuCtxGetDevice, UNWATCHED, UNGUARDED, NONE, NONE)              \
  X(cuDeviceGetAttribute, UNWATCHED, UNGUARDED, NONE, NONE)        \
  X(cuDevicePrimaryCtxGetState, UNWATCHED, UNGUARDED, NONE, NONE)  \
  X(cuKernelGetName, UNWATCHED, UNGUARDED, NONE, NONE)             \
  X(cuGetErrorString, UNWATCHED, UNGUARDED, NONE, NONE)            \
  X(cuGetExportTable, UNWATCHED, UNGUARDED, NONE, NONE)            \
  X(cuInit, START, UNGUARDED, NONE, NONE)                          \
  X(cuDriverGetVersion, ASK_VERSION, UNGUARDED, NONE, NONE)        \
  X(cuCoredumpSetAttribute, SET_DUMPS, UNGUARDED, NONE, NONE)      \
  X(cuCoredumpSetAttributeGlobal, SET_DUMPS, UNGUARDED, NONE, NONE) \
  X(cuLaunchKernel, LAUNCH, UNGUARDED, 8, 0)                       \
  X(cuLaunchCooperativeKernel, LAUNCH, UNGUARDED, 8, 0)            \
  X(cuLaunchKernelEx, LAUNCH_CONFIGURED, UNGUARDED, NONE, 1)       \
  X(cuGraphLaunch, LAUNCH_GRAPH, UNGUARDED, 1, 0)                  \
  X(cuMemAlloc, ALLOCATE, UNGUARDED, NONE, 1)                      \
  X(cuMemAllocManaged, ALLOCATE, UNGUARDED, NONE, 1)               \
  X(cuMemAllocAsync, ALLOCATE, UNGUARDED, NONE, 1)                 \
  X(cuMemAllocFromPoolAsync, ALLOCATE, UNGUARDED, NONE, 1)         \
  X(cuMemCreate, ALLOCATE, UNGUARDED, NONE, 1)                     \
  X(cuMemAllocHost, ALLOCATE, UNGUARDED, NONE, 1)                  \
  X(cuMemHostAlloc, ALLOCATE, UNGUARDED, NONE, 1)                  \
  X(cuMemHostRegister, ALLOCATE, UNGUARDED, NONE, 1)               \
  X(cuMemAllocPitch, ALLOCATE_ROWS, UNGUARDED, NONE, 2)            \
  X(cuCtxSynchronize, FINISH, GUARDED, WHOLE_CONTEXT, NONE)        \
  X(cuStreamSynchronize, FINISH, GUARDED, 0, NONE)                 \
  X(cuMemcpyDtoH, FINISH, GUARDED, DEFAULT, NONE)                  \
  X(cuMemcpyAtoH, FINISH, GUARDED, DEFAULT, NONE)                  \
  X(cuStreamQuery, POLL, UNGUARDED, 0, NONE)                       \
  X(cuMemcpy, MAY_WAIT, GUARDED, DEFAULT, NONE)                    \
  X(cuMemcpyHtoD, MAY_WAIT, GUARDED, DEFAULT, NONE)                \
  X(cuMemcpy2D, MAY_WAIT, GUARDED, DEFAULT, NONE)                  \
  X(cuMemcpy2DUnaligned, MAY_WAIT, GUARDED, DEFAULT, NONE)         \
  X(cuMemcpy3D, MAY_WAIT, GUARDED, DEFAULT, NONE)                  \
  X(cuMemcpyAsync, MAY_WAIT, GUARDED, 3, NONE)                     \
  X(cuMemcpyDtoHAsync, MAY_WAIT, GUARDED, 3, NONE)                 \
  X(cuMemcpyAtoHAsync, MAY_WAIT, GUARDED, 4, NONE)                 \
  X(cuMemcpy2DAsync, MAY_WAIT, GUARDED, 1, NONE)                   \
  X(cuMemcpy3DAsync, MAY_WAIT, GUARDED, 1, NONE)                   \
  X(cuMemcpyHtoDAsync, MAY_WAIT, UNGUARDED, NONE, NONE)            \
  X(cuMemFree, MAY_WAIT, GUARDED, WHOLE_CONTEXT, NONE)             \
  X(cuMemFreeHost, MAY_WAIT, GUARDED, WHOLE_CONTEXT, NONE)         \
  X(cuMemHostUnregister, MAY_WAIT, GUARDED, WHOLE_CONTEXT, NONE)   \
  X(cuCtxRecordEvent, NO_JOB, GUARDED, WHOLE_CONTEXT, NONE)        \
  X(cuLaunchHostFunc, NO_JOB, GUARDED, 0, NONE)                    \
  X(cuStreamAddCallback, NO_JOB, GUARDED, 0, NONE)                 \
  X(cuStreamWriteValue32, NO_JOB, GUARDED, 0, NONE)                \
  X(cuStreamWriteValue64, NO_JOB, GUARDED, 0, NONE)                \
  X(cuStreamBatchMemOp, NO_JOB, GUARDED, 0, NONE)                  \
  X(cuSignalExternalSemaphoresAsync, NO_JOB, GUARDED, 3, NONE)     \
  X(cuGraphicsUnmapResources, NO_JOB, GUARDED, 2, NONE)            \
  X(cuEventRecord, RECORD_EVENT, GUARDED, 1, 0)                    \
  X(cuEventRecordWithFlags, RECORD_EVENT, GUARDED, 1, 0)           \
  X(cuEventSynchronize, FINISH_EVENT, UNGUARDED, NONE, 0)          \
  X(cuEventQuery, POLL_EVENT, UNGUARDED, NONE, 0)                  \
  X(cuEventDestroy, END_EVENT, UNGUARDED, NONE, 0)                 \
  X(cuStreamDestroy, END_STREAM, GUARDED, 0, NONE)                 \
  X(cuCtxDestroy, END_CONTEXT, UNGUARDED, NONE, NONE)              \
  X(cuCtxDetach, END_CONTEXT, UNGUARDED, NONE, NONE)               \
  X(cuGreenCtxDestroy, END_CONTEXT, UNGUARDED, NONE, NONE)         \
  X(cuDevicePrimaryCtxRelease, END_CONTEXT, UNGUARDED, NONE, NONE) \
  X(cuDevicePrimaryCtxReset, END_CONTEXT, UNGUARDED, NONE, NONE)   \
  X(cuStreamIsCapturing, ASK_CAPTURE, UNGUARDED, NONE, NONE)       \
  X(cuStreamGetCaptureInfo, ASK_CAPTURE, UNGUARDED, NONE, NONE)    \
  X(cuStreamBeginCapture, BEGIN_CAPTURE, GUARDED, 0, NONE)         \
  X(cuStreamBeginCaptureToGraph, BEGIN_CAPTURE, GUARDED, 0, NONE)  \
  X(cuStreamEndCapture, END_CAPTURE, UNGUARDED, 0, 1)              \
  X(cuGraphInstantiate, INSTANTIATE, UNGUARDED, NONE, 1)           \
  X(cuGraphInstantiateWithFlags, INSTANTIATE, UNGUARDED, NONE, 1)  \
  X(cuGraphInstantiateWithParams, INSTANTIATE, UNGUARDED, NONE, 1) \
  X(cuGraphDestroy, END_GRAPH, UNGUARDED, NONE, 0)                 \
  X(cuGraphExecDestroy, END_GRAPH, UNGUARDED, NONE, 0)             \
  X(cuGraphExecUpdate, END_GRAPH, UNGUARDED, NONE, 0)              \
  X(cuModuleLoadData, LOAD, UNGUARDED, NONE, 1)                    \
  X(cuModuleLoadDataEx, LOAD, UNGUARDED, NONE, 1)                  \
  X(cuModuleLoadFatBinary, LOAD, UNGUARDED, NONE, 1)               \
  X(cuLibraryLoadData, LOAD, UNGUARDED, NONE, 1)                   \
  X(cuModuleGetFunction, GET_NAMED_KERNEL, UNGUARDED, NONE, 1)     \
  X(cuLibraryGetKernel, GET_NAMED_KERNEL, UNGUARDED, NONE, 1)      \
  X(cuLibraryGetModule, GET_MODULE, UNGUARDED, NONE, 1)            \
  X(cuKernelGetFunction, GET_FUNCTION, UNGUARDED, NONE, 1)         \
  X(cuModuleUnload, UNLOAD, UNGUARDED, NONE, NONE)                 \
  X(cuLibraryUnload, UNLOAD, UNGUARDED, NONE, NONE)

typedef struct {
  const char *name;
  enum Job job;
  int is_guarded, stream, subject;
} Role;
