"""Trains beside top, and prints the time that each of top's samples took from the training.

Standard input gives top's process id on a line, and then a byte for each frame that top prints.
"""

import json
import os
import select
import signal
import sys
import time

sys.dont_write_bytecode = True
from transformer import keep_to_two_cores, training_step

INTERVAL_SECONDS = 1
# Together they span one of top's full reads.
SAMPLES = 32

step = training_step()


def train_until(is_over):
    """Gives the seconds and the count of the steps. One more follows, for what top does after it has printed."""
    start, count = time.perf_counter(), 1
    while not is_over(time.perf_counter() - start):
        step()
        count += 1
    step()
    return time.perf_counter() - start, count


def mean_step(span):
    seconds, count = train_until(lambda elapsed: elapsed >= span)
    return seconds / count


def has_new_frame():
    return bool(select.select([0], [], [], 0)[0] and os.read(0, 4096))


step()
keep_to_two_cores()
mean_step(1)
print(mean_step(1), flush=True)
watcher = int(sys.stdin.buffer.raw.readline())

# The machine's speed drifts by several percent from one second to the next. So top is stopped until its next sample is
# due, and the few steps during that sample are compared with those just before.
steps, losses = [], []
for _ in range(SAMPLES):
    os.kill(watcher, signal.SIGSTOP)
    mean_step(0.8 * INTERVAL_SECONDS)
    steps.append(mean_step(0.2 * INTERVAL_SECONDS))
    has_new_frame()
    os.kill(watcher, signal.SIGCONT)
    seconds, count = train_until(lambda elapsed: has_new_frame() or elapsed > 10 * INTERVAL_SECONDS)
    losses.append(seconds - count * steps[-1])
print(json.dumps({"steps": steps, "losses": losses}), flush=True)
