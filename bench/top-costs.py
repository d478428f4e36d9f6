"""Trains while the process whose id comes on standard input is stopped and continued in turns, and prints the times."""

import json
import os
import signal
import sys
import time

sys.dont_write_bytecode = True
from transformer import keep_to_two_cores, training_step

# Just under top's interval, so that each of its turns holds one sample. All turns together span two of its full reads.
TURN_SECONDS = 0.95
TURNS = 32

step = training_step()


def mean_milliseconds(seconds=TURN_SECONDS):
    """A median would hide the one step that a sample holds up."""
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        step()
        count += 1
    return (time.perf_counter() - start) / count * 1000


step()
keep_to_two_cores()
mean_milliseconds()
print(mean_milliseconds(), flush=True)
watcher = int(sys.stdin.readline())

stopped, running = [], []
for _ in range(TURNS):
    os.kill(watcher, signal.SIGSTOP)
    stopped.append(mean_milliseconds())
    os.kill(watcher, signal.SIGCONT)
    running.append(mean_milliseconds())
print(json.dumps({"stopped": stopped, "running": running}), flush=True)
