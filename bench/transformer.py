"""The training job against which the benchmarks measure what our commands cost."""

import os

import torch

CORES = sorted(os.sched_getaffinity(0))[-4::2]


def keep_to_two_cores():
    """Cores differ in speed by more than what is measured. This moves only the threads that exist by now."""
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), CORES)


def training_step():
    """Builds a small transformer on the GPU, and gives a function that trains it for one step and waits for the loss."""
    layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 6).cuda()
    optimizer = torch.optim.AdamW(model.parameters())
    batch = torch.randn(16, 512, 768, device="cuda")

    def step():
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(batch).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loss.item()

    return step
