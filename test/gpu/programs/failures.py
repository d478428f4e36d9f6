"""Fails in the way that its argument names. A comment of the form "@name" marks a line that the tests expect."""

import ctypes
import fcntl
import os
import sys

WILD_STORE = """extern "C" __global__ void wild_store(float *values, long long far) {
  if (blockIdx.x == 3 && threadIdx.x == 37) values[far] = 1;
}"""


def wild_view(torch):
    """A tensor that claims an address where there is no memory."""
    values = torch.zeros(1024, device="cuda")
    storage = torch._C._construct_storage_from_data_pointer(values.data_ptr() + 2**42, values.device, 4096)
    return values, torch.empty(0, device="cuda").set_(storage)


def wild_store(torch):
    values, wild = wild_view(torch)
    torch.cuda.synchronize()
    wild.fill_(1)  # @wild_store
    for _ in range(50):
        values += 1
    print(values[0].item())


def in_graph(torch):
    values, wild = wild_view(torch)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(10):
            values += 1
        wild.cos_()  # @in_graph
        for _ in range(10):
            values *= 2
    graph.replay()  # @graph_launch
    print(values[0].item())


def embedding(torch):
    table, layer = torch.nn.Embedding(10, 64).cuda(), torch.nn.Linear(64, 64).cuda()
    hidden = table(torch.tensor([1, 2, 10], device="cuda"))  # @embedding
    print(layer(hidden).sum().item())


def second_rank(torch):
    if os.environ["RANK"] == "1":
        embedding(torch)
    print(torch.ones(1, device="cuda").item())


def backward(torch):
    weights = torch.ones(8, 8, device="cuda", requires_grad=True)
    places = torch.zeros(8, 1, dtype=torch.long, device="cuda")
    loss = weights.gather(1, places).sum()
    # Through `data`, autograd does not notice the change.
    places.data[3] = 1000
    torch.cuda.synchronize()
    loss.backward()  # @backward
    print(weights.grad.sum().item())


def out_of_memory(torch):
    held = torch.empty(2**30, dtype=torch.uint8, device="cuda")
    print(held.shape, torch.empty(2**40, dtype=torch.uint8, device="cuda").shape)  # @out_of_memory


def retry(torch):
    try:
        torch.empty(2**40, dtype=torch.uint8, device="cuda")
    except torch.OutOfMemoryError:
        print(torch.ones(2**25, device="cuda")[0].item())


def refused(torch):
    values = torch.zeros(1024, device="cuda")
    kernel = torch.cuda._compile_kernel(WILD_STORE, "wild_store")
    kernel(grid=(1, 1, 1), block=(2048, 1, 1), args=[values, 0])  # @refused


def no_image(torch):
    values = torch.zeros(1024, device="cuda")
    # An extension that was built for another GPU.
    status = ctypes.CDLL(os.environ["OTHER_GPU_LIBRARY"]).launch(ctypes.c_void_p(values.data_ptr()))  # @no_image
    sys.exit(f"status {status}")


def capture(torch):
    values = torch.zeros(8, device="cuda")
    with torch.cuda.graph(torch.cuda.CUDAGraph()):
        values += 1
        torch.cuda.synchronize()  # @capture
        values += 1


def stuck(torch):
    values = torch.zeros(8, device="cuda") + 1
    values[0].item()
    torch.cuda._sleep(120_000_000_000)  # @stuck
    print(values[0].item())  # @wait


def no_start(torch):
    os.environ["CUDA_VISIBLE_DEVICES"] = "7"
    torch.zeros(1, device="cuda")  # @no_start


def profiled(torch):
    values = torch.zeros(8, device="cuda")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        values += 1
        torch.cuda.synchronize()
    print("kernels seen:", sum("elementwise" in event.name for event in profile.events()))


def cupy_fault(cupy):
    values = cupy.zeros(1024, dtype=cupy.float32)
    kernel = cupy.RawKernel(WILD_STORE, "wild_store", options=("-lineinfo",))
    kernel((8,), (64,), (values, cupy.int64(2**40)))  # @cupy_fault
    print(values.get()[0])


def jax_fault(jax):
    # XLA keeps its own indices in range, so the fault is a foreign call's.
    library = ctypes.CDLL(os.environ["FAULTY_LIBRARY"])
    jax.ffi.register_ffi_target("wild", jax.ffi.pycapsule(library.call_from_xla), platform="CUDA")
    values = jax.numpy.zeros(1024).block_until_ready()
    result = jax.ffi.ffi_call("wild", jax.ShapeDtypeStruct((1024,), "float32"))(values)  # @jax_fault
    print(float((result + 1).sum()))


case = sys.argv[1]
framework = __import__(case.split("_")[0] if case.endswith("_fault") else "torch")
# The import is the slow part and does not touch the GPU, so it need not wait.
if turn := os.environ.get("GPU_TURN_FILE"):
    fcntl.flock(os.open(turn, os.O_WRONLY | os.O_CREAT), fcntl.LOCK_EX)
print("buffered output")
try:
    globals()[case](framework)
finally:
    print("the finally block ran")
