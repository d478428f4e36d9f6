"""The training job against which the benchmarks measure what our commands cost."""

import torch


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
