"""Prints the TFLOPS that PyTorch sustains in a BF16 product of side 8192, over as many seconds as its argument says."""

import sys
import time

import torch

SIDE = 8192
left, right = (torch.randn(SIDE, SIDE, device="cuda", dtype=torch.bfloat16) for _ in range(2))
result = left @ right
torch.cuda.synchronize()
count, start = 0, time.perf_counter()
while time.perf_counter() - start < float(sys.argv[1]):
    for _ in range(50):
        torch.matmul(left, right, out=result)
    torch.cuda.synchronize()
    count += 50
print(2 * SIDE**3 * count / (time.perf_counter() - start) / 1e12)
