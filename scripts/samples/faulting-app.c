// The program of the `run` samples. On the fake driver of test/commands/run, `wild_store` faults if its offset is not 0.
#include <stdio.h>

int cuInit(unsigned), cuCtxSetCurrent(void *), cuStreamSynchronize(void *);
int cuLibraryGetKernel(void **, const char *, const char *);
int cuLaunchKernel(void *, int, int, int, int, int, int, int, void *, void **, void **);

#define LAUNCH(kernel, offset) cuLaunchKernel(kernel, 8, 1, 1, 64, 1, 1, 0, stream, (void *[]){&(long){offset}}, NULL)

static void *const stream = (void *)0x5000;
static void *scale, *wild_store;

static void update(void) {
  LAUNCH(wild_store, 1L << 40);
  LAUNCH(scale, 0);
}

int main(void) {
  cuInit(0);
  cuCtxSetCurrent((void *)7);
  cuLibraryGetKernel(&scale, "", "_Z5scalePf");
  cuLibraryGetKernel(&wild_store, "", "_Z10wild_storePfl");

  update();
  int status = cuStreamSynchronize(stream);
  if (status) fprintf(stderr, "app: CUDA error %d\n", status);
  return status != 0;
}
