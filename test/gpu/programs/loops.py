"""Holds GPU memory, and does the kind of work that the last line of standard input named. It answers each line."""

import select
import sys
import time

import torch

torch.set_float32_matmul_precision("highest")
single = torch.randn(8192, 8192, device="cuda")
half = single.bfloat16()
single_out, half_out = torch.empty_like(single), torch.empty_like(half)
source, target = torch.ones(2**28, device="cuda"), torch.empty(2**28, device="cuda")


def repeated(count, work):
    for _ in range(count):
        work()
    torch.cuda.synchronize()


def tensor():
    repeated(20, lambda: torch.mm(half, half, out=half_out))


def starved():
    start = time.perf_counter()
    tensor()
    time.sleep(2 * (time.perf_counter() - start))


loops = {
    "idle": lambda: time.sleep(0.05),
    "fp32": lambda: repeated(4, lambda: torch.mm(single, single, out=single_out)),
    "tensor": tensor,
    "memory": lambda: repeated(50, lambda: torch.add(source, 1, out=target)),
    "starved": starved,
}

# Each takes its workspace now, so that the memory in use stays the same.
for work in loops.values():
    work()

while name := sys.stdin.readline().strip():
    print(name, flush=True)
    while not select.select([sys.stdin], [], [], 0)[0]:
        loops[name]()
