// Fails in the way that its argument names. A comment of the form "@name" marks a line that the tests expect.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

__global__ void healthy(float *values) { values[threadIdx.x] += 1; }

__global__ void wild_store(float *values, long far) {
  if (blockIdx.x == 3 && threadIdx.x == 37) values[far] = 1; // @wild-source
}

// A thread runs on after its fault, and a dump lacks one that has ended. The sleep keeps it there.
__global__ void misaligned_read(float *values, int shift) {
  if (blockIdx.x != 2 || threadIdx.x != 5) return;
  values[0] = *(float *)((char *)values + shift); // @misaligned-source
  __nanosleep(1000000);
}

__global__ void asserting(int limit) {
  assert(blockIdx.x != 1 || threadIdx.x != limit); // @assertion-source
}

__global__ void trapping() { __trap(); }

// It ends by itself, so that a test that goes wrong leaves nothing running.
__global__ void slow(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {} // @stuck-source
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("failed: %s\n", cudaGetErrorName(status));
  void *more;
  printf("afterwards: %s\n", cudaGetErrorName(cudaMalloc(&more, 16)));
  exit(3);
}

static void say_goodbye() { puts("the exit handler ran"); }

static void launch_healthy(float *values, int count, cudaStream_t stream) {
  for (int launch = 0; launch < count; launch++) healthy<<<1, 64, 0, stream>>>(values);
}

int main(int, char **words) {
  auto is = [&](const char *name) { return strcmp(words[1], name) == 0; };
  const long far = 1L << 40;
  const char *turn = getenv("GPU_TURN_FILE");
  if (turn && flock(open(turn, O_WRONLY | O_CREAT, 0600), LOCK_EX) != 0) return perror(turn), 2;
  atexit(say_goodbye);
  puts("buffered output");
  if (is("no-start")) setenv("CUDA_VISIBLE_DEVICES", "7", 1);

  float *values;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  check(cudaMalloc(&values, 4096)); // @no-start
  check(cudaStreamCreate(&stream));
  wild_store<<<8, 64, 0, stream>>>(values, 0); // @no-image
  check(cudaGetLastError());
  launch_healthy(values, 1, stream);
  check(cudaStreamSynchronize(stream));

  if (is("wild-store") || is("wild-store-last")) {
    wild_store<<<8, 64, 0, stream>>>(values, far); // @wild-store
    launch_healthy(values, is("wild-store") ? 50 : 0, stream);
  }
  if (is("then-copy")) {
    float first;
    wild_store<<<8, 64>>>(values, far); // @then-copy
    check(cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost));
    puts("copied");
  }
  if (is("other-stream")) {
    wild_store<<<8, 64>>>(values, far); // @other-stream
    check(cudaMemsetAsync(values, 0, 4, stream));
  }
  if (is("then-event")) {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    wild_store<<<8, 64, 0, stream>>>(values, far); // @then-event
    check(cudaEventRecord(event, stream));
    check(cudaLaunchHostFunc(stream, [](void *) { puts("the host function ran"); }, nullptr));
    check(cudaEventSynchronize(event));
    puts("waited");
  }
  if (is("keeps-launching") || is("fills-queue")) {
    wild_store<<<8, 64, 0, stream>>>(values, far); // @keeps-launching
    for (int round = 0; round < 50000; round++) {
      launch_healthy(values, is("fills-queue") ? 100 : 1, stream);
      check(cudaGetLastError());
      if (is("keeps-launching")) usleep(200);
    }
  }
  if (is("two-contexts")) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *other;
    float *others;
    ((int (*)(void **, unsigned, int))dlsym(driver, "cuCtxCreate_v2"))(&other, 0, 0);
    check(cudaMalloc(&others, 4096));
    launch_healthy(others, 1, nullptr);
    check(cudaDeviceSynchronize());
    ((int (*)(void **))dlsym(driver, "cuCtxPopCurrent_v2"))(&other);
    wild_store<<<8, 64, 0, stream>>>(values, far); // @two-contexts
    printf("the first: %s\n", cudaGetErrorName(cudaStreamSynchronize(stream)));
    ((int (*)(void *))dlsym(driver, "cuCtxPushCurrent_v2"))(other);
    launch_healthy(others, 100, nullptr);
    printf("the second: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    exit(3);
  }
  if (is("two-launches")) {
    wild_store<<<8, 64, 0, stream>>>(values, 0); // @first-of-two
    wild_store<<<8, 64, 0, stream>>>(values, far); // @second-of-two
  }
  if (is("in-graph")) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_healthy(values, 10, stream);
    wild_store<<<8, 64, 0, stream>>>(values, far); // @in-graph
    launch_healthy(values, 10, stream);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&executable, graph));
    check(cudaGraphLaunch(executable, stream)); // @graph-launch
  }
  if (is("misaligned")) misaligned_read<<<4, 32, 0, stream>>>(values, 1); // @misaligned
  if (is("assertion")) asserting<<<2, 32, 0, stream>>>(9); // @assertion
  if (is("trap")) trapping<<<1, 1, 0, stream>>>(); // @trap
  if (is("out-of-memory")) check(cudaMalloc(&values, 1L << 40)); // @out-of-memory
  if (is("retry") && cudaMalloc(&values, 1L << 40) != cudaSuccess) check(cudaMalloc(&values, 1 << 24));
  if (is("large-block")) {
    healthy<<<1, 2048, 0, stream>>>(values); // @large-block
    check(cudaGetLastError());
  }
  if (is("shared-memory")) {
    healthy<<<1, 64, 100000, stream>>>(values); // @shared-memory
    check(cudaGetLastError());
  }
  if (is("capture") || is("capture-thread")) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_healthy(values, 1, stream);
    float *more;
    if (is("capture")) cudaMalloc(&more, 1 << 24); // @capture
    else std::thread([&] { cudaMalloc(&more, 1 << 24); puts("allocated"); }).join(); // @capture-thread
    launch_healthy(values, 1, stream);
    check(cudaStreamEndCapture(stream, &graph));
  }
  if (is("stuck")) {
    launch_healthy(values, 3, stream);
    slow<<<1, 32, 0, stream>>>(120000000000LL); // @stuck
    launch_healthy(values, 3, stream);
  }
  check(cudaStreamSynchronize(stream)); // @wait
  puts("finished");
}
