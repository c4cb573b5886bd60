"""What the CuPy and PyTorch trials share."""

import time
from dataclasses import dataclass
from typing import Any, Callable

import cupy as cp


@dataclass
class Job:
    """lib/tsv.lua describes the fields."""

    work: str
    distribution: str
    elements: int
    bins: int
    steps: int
    budget: float

    @classmethod
    def parse(cls, line):
        _, _, work, distribution, elements, bins, steps, _, budget, *_ = line.split("\t")
        return cls(work, distribution, int(elements), int(bins), int(steps), float(budget))


@dataclass
class Trial:
    run: Callable[[], Any]
    summarise: Callable[[Any], list]  # From what `run` returned to the result's numbers.
    reset: Callable[[], Any] = lambda: None  # Not timed.

    def sample(self):
        """Returns the wall seconds of one run on an idle device, and what the run returned."""
        self.reset()
        cp.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        product = self.run()
        cp.cuda.runtime.deviceSynchronize()
        return time.perf_counter() - start, product


def scalar_result(scalar):
    return [scalar.item()]
