"""What the CuPy, NumPy and PyTorch trials share."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any, Callable

from arrays import synchronize


@dataclass
class Job:
    """lib/tsv.lua describes the fields."""

    case: str
    work: str
    distribution: str
    elements: int
    bins: int
    steps: int
    budget: float
    warm_up: float | None
    samples: int

    @classmethod
    def parse(cls, line):
        case, _, work, distribution, elements, bins, steps, _, budget, *_, warm_up, samples = line.split("\t")
        sizes = int(elements), int(bins), int(steps)
        sampling = float(budget), float(warm_up) if warm_up else None, int(samples)
        return cls(case, work, distribution, *sizes, *sampling)


@dataclass
class Trial:
    run: Callable[[], Any]
    summarise: Callable[[Any], list]  # From what `run` returned to the result's numbers.
    reset: Callable[[], Any] = lambda: None  # Not timed.

    def sample(self):
        """Returns the wall seconds of one run on an idle device, and what the run returned."""
        self.reset()
        synchronize()
        start = time.perf_counter()
        product = self.run()
        if not isinstance(product, (int, float)):  # Reading a number back has already waited.
            synchronize()
        return time.perf_counter() - start, product


def over(make_input, call, summarise):
    """The work that calls `call` on one input."""

    def prepare(job):
        return Trial(partial(call, make_input(job)), summarise)

    return prepare


def scalar_result(scalar):
    return [scalar.item()]
