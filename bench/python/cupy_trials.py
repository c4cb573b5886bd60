"""Each work as a CuPy user would write it. A function's name is the work's."""

import subprocess
import sys
import time
from pathlib import Path

import cupy as cp
import numpy as np

import inputs
from trial import Trial, scalar_result

BLOCK_SIZE = 256


def count(job):
    x = inputs.floats(job)
    return Trial(lambda: cp.count_nonzero(x > 0.5), scalar_result)


def float_sum(job):
    return Trial(inputs.floats(job).sum, scalar_result)


def double_sum(job):
    return Trial(inputs.floats(job).astype(np.float64).sum, scalar_result)


def float_max(job):
    return Trial(inputs.floats(job).max, scalar_result)


def histogram(job):
    x = inputs.floats(job)
    return Trial(lambda: cp.histogram(x, bins=job.bins, range=(0.0, 1.0))[0], inputs.ordered_result)


def push(job):
    x = inputs.floats(job)
    return Trial(lambda: x[x > 0.5], inputs.queue_result)


def axpy(job):
    x, first_y = inputs.floats(job), inputs.side_floats(job)
    y = first_y.copy()
    return Trial(lambda: cp.add(y, 2 * x, out=y), inputs.ordered_result, lambda: cp.copyto(y, first_y))


def scan(job):
    terms = inputs.words(job)
    return Trial(lambda: cp.cumsum(terms, dtype=np.uint32), lambda sums: inputs.scan_result(sums, terms))


def sort(job):
    unsorted = inputs.words(job)
    keys = unsorted.copy()
    return Trial(keys.sort, lambda _: inputs.sort_result(keys), lambda: cp.copyto(keys, unsorted))


def raw_kernel(job, parameters, statement):
    """Returns a kernel, its grid and its block. A RawKernel is CuPy's quickest way to launch."""
    source = f"""
        extern "C" __global__ void cell({parameters}) {{
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < {job.elements}) {{ {statement} }}
        }}"""
    return cp.RawKernel(source, "cell"), (-(-job.elements // BLOCK_SIZE),), (BLOCK_SIZE,)


def dispatch_chain(job):
    advance, grid, block = raw_kernel(job, "unsigned *states", "states[i] = states[i] * 3u + 1u;")
    first_states = inputs.words(job)
    states = first_states.copy()

    def run():
        for _ in range(job.steps):
            advance(grid, block, (states,))
        return states

    return Trial(run, inputs.ordered_result, lambda: cp.copyto(states, first_states))


def round_trip(job):
    count_high, grid, block = raw_kernel(
        job, "const float *x, unsigned *counter", "if (x[i] > 0.5f) atomicAdd(counter, 1u);"
    )
    x, counter = inputs.floats(job), cp.zeros(1, dtype=np.uint32)

    def run():
        sum_of_readings = 0
        for _ in range(job.steps):
            count_high(grid, block, (x, counter))
            sum_of_readings += counter.item()
        return [sum_of_readings]

    return Trial(run, list, lambda: counter.fill(0))


class FirstResult:
    """Times a new process until it prints. Its exit is not timed."""

    def __init__(self, job):
        self.command = [sys.executable, Path(__file__).with_name("first_result.py"), str(job.elements)]

    def sample(self):
        start = time.perf_counter()
        with subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
            line = child.stdout.readline()
            seconds = time.perf_counter() - start
        if child.returncode != 0:
            raise subprocess.CalledProcessError(child.returncode, self.command)
        return seconds, line

    def summarise(self, line):
        return [int(line)]


first_result = FirstResult


def upload(job):
    host_words = cp.asnumpy(inputs.words(job))
    return Trial(lambda: cp.asarray(host_words), inputs.ordered_result)


def download(job):
    words = inputs.words(job)
    return Trial(lambda: cp.asnumpy(words), lambda host_words: inputs.ordered_result(cp.asarray(host_words)))
