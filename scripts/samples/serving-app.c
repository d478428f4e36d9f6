// The program of the `pools` and `graph dump` samples, for the fake driver of test/fake. It serves batches of varying
// size, each with a buffer from the default pool and a launch of one graph.
#include <stddef.h>
#include <time.h>

int cuInit(unsigned), cuDevicePrimaryCtxRetain(void **, int), cuCtxSetCurrent(void *);
int cuModuleLoadData(void **, const char *), cuModuleGetFunction(void **, void *, const char *);
int cuStreamCreate(void **, unsigned), cuStreamSynchronize(void *);
int cuStreamBeginCapture_v2(void *, int), cuStreamEndCapture(void *, void **);
int cuGraphInstantiateWithFlags(void **, void *, unsigned long long), cuGraphLaunch(void *, void *);
int cuMemAlloc_v2(void **, size_t), cuMemAllocAsync(void **, size_t, void *), cuMemFreeAsync(void *, void *);
int cuMemsetD32Async(void *, unsigned, size_t, void *);
int cuLaunchKernel(void *, int, int, int, int, int, int, int, void *, void **, void **);

enum { MiB = 1 << 20 };

// The observer calls these two in place of the C library's, so its answer is the same on every run.
int getpid(void) { return 4016; }

static time_t seconds;
int clock_gettime(clockid_t clock, struct timespec *time) {
  *time = (struct timespec){seconds, 0};
  return 0;
}

int main(void) {
  void *context, *stream, *module, *scale, *weights, *graph, *executable;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuStreamCreate(&stream, 0);
  cuModuleLoadData(&module, ".version 6.0 .entry _Z5scalePf()");
  cuModuleGetFunction(&scale, module, "_Z5scalePf");
  cuMemAlloc_v2(&weights, 64 * MiB);

  cuStreamBeginCapture_v2(stream, 0);
  cuMemsetD32Async(weights, 0, 1024, stream);
  for (int layer = 0; layer < 12; layer++) cuLaunchKernel(scale, 8, 1, 1, 128, 1, 1, 0, stream, (void *[]){&weights}, NULL);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiateWithFlags(&executable, graph, 0);

  for (int batch = 0; batch < 20; batch++) {
    void *buffer;
    cuMemAllocAsync(&buffer, (batch % 5 + 1) * 20 * MiB, stream);
    cuGraphLaunch(executable, stream);
    cuMemFreeAsync(buffer, stream);
    cuStreamSynchronize(stream);
    seconds++;
  }
}
