"""Times PyTorch in processes that take turns: alone, under the command in its arguments, and with launches that block."""

import itertools
import json
import os
import resource
import statistics
import subprocess
import sys
import time

# One step differs from the next by a tenth. Over 20 rounds, two processes that run the same code lie 4% apart.
ROUNDS = {"step": 100, "launch": 4, "replay": 10}
# Where a process's memory comes to lie changes its speed too, so there are several of each.
PAIRS = 4


def serve():
    import torch

    sys.dont_write_bytecode = True
    from transformer import keep_to_two_cores, training_step

    step, tiny = training_step(), torch.zeros(8, device="cuda")

    # Where a graph and its data come to lie changes a replay by some percent, so there are several.
    graphs = [(torch.cuda.CUDAGraph(), torch.zeros(2**19, device="cuda")[:8]) for _ in range(10)]
    for graph, values in graphs:
        with torch.cuda.graph(graph):
            for _ in range(1000):
                values.add_(1)
    turns = itertools.cycle(graph for graph, _ in graphs)

    def replay():
        next(turns).replay()
        torch.cuda.synchronize()

    step()
    keep_to_two_cores()
    loops = {"step": (step, 1), "launch": (lambda: tiny.add_(1), 10_000), "replay": (replay, 30)}
    for line in sys.stdin:
        work, count = loops[line.strip()]
        work()
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(count):
            work()
        torch.cuda.synchronize()
        print((time.perf_counter() - start) / count * 1e6, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, flush=True)


def compare(wrapper):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    def start(*words):
        return subprocess.Popen([*words, sys.executable, os.path.abspath(__file__)], **pipes)

    def turn(servers, loop):
        for server in servers:
            print(loop, file=server.stdin, flush=True)
        return [[float(figure) for figure in server.stdout.readline().split()] for server in servers][0]

    pairs = [(start(), start(*wrapper)) for _ in range(PAIRS)]
    blocking = start("env", "CUDA_LAUNCH_BLOCKING=1")
    servers = [*itertools.chain(*pairs), blocking]
    figures, peaks = {}, []
    for loop, rounds in ROUNDS.items():
        # It warms them up.
        turn(servers, loop)
        alone, ratios = [], {pair: [] for pair in pairs}
        for round in range(rounds):
            for pair in pairs:
                # The machine's speed drifts, so a ratio is of two turns in a row, in either order.
                seen = {server: turn([server], loop) for server in (pair if round % 2 else reversed(pair))}
                alone.append(seen[pair[0]][0])
                ratios[pair].append(seen[pair[1]][0] / alone[-1])
            if loop == "launch":
                peaks.append(seen[pair[1]][1])
        usual, blocked = statistics.median(alone), statistics.median(turn([blocking], loop)[0] for _ in range(5))
        figures[loop] = {"microseconds": usual, "pairs": [*map(statistics.median, ratios.values())], "blocking": blocked / usual}
    for server in servers:
        server.stdin.close()
    for server in servers:
        server.wait()
    print(json.dumps({**figures, "growth": peaks[-1] / peaks[0]}))


compare(sys.argv[1:]) if sys.argv[1:] else serve()
