"""Each work as a PyTorch user would write it. A function's name is the work's.

Inputs and digests are CuPy's, which shares device memory with PyTorch. Words go in as int32, because few
of PyTorch's operations take uint32.
"""

import cupy as cp
import numpy as np
import torch

import inputs
from trial import Trial, scalar_result

SIGN_BIT = np.uint32(1 << 31)
RUN_LENGTH = 100


def tensor(array):
    return torch.as_tensor(array, device="cuda")


def ordered_result(values):
    return inputs.ordered_result(cp.asarray(values))


def count(job):
    x = tensor(inputs.floats(job))
    return Trial(lambda: torch.count_nonzero(x > 0.5), scalar_result)


def float_sum(job):
    return Trial(tensor(inputs.floats(job)).sum, scalar_result)


def double_sum(job):
    return Trial(tensor(inputs.floats(job).astype(np.float64)).sum, scalar_result)


def float_max(job):
    return Trial(tensor(inputs.floats(job)).max, scalar_result)


def histogram(job):
    """Not torch.histc: it counts in floats, which are not exact past 2^24."""
    x = tensor(inputs.floats(job))
    return Trial(lambda: torch.bincount((x * job.bins).int(), minlength=job.bins), ordered_result)


def byte_histogram(job):
    values = tensor(inputs.byte_values(job))
    return Trial(lambda: torch.bincount(values, minlength=256), ordered_result)


def weighted_histogram(job):
    bins, weights = tensor(inputs.byte_values(job, np.int32)), tensor(inputs.side_floats(job))
    return Trial(lambda: torch.bincount(bins, weights=weights, minlength=256), lambda sums: sums.tolist())


def sums_by_key(job, keys, bin_count):
    keys, weights = tensor(keys), tensor(inputs.side_floats(job))
    sums = torch.zeros(bin_count, device="cuda")
    return Trial(
        lambda: sums.index_add_(0, keys, weights),
        lambda totals: inputs.probed_result(cp.asarray(totals)),
        sums.zero_,
    )


def sorted_sums(job):
    keys = cp.arange(job.elements, dtype=np.int32) // np.int32(RUN_LENGTH)
    return sums_by_key(job, keys, (job.elements - 1) // RUN_LENGTH + 1)


def reproducible_scatter(job):
    """Deterministic mode is global, so it is on only for the run."""
    trial = sums_by_key(job, inputs.bin_indices(job), job.bins)

    def run():
        torch.use_deterministic_algorithms(True)
        try:
            return trial.run()
        finally:
            torch.use_deterministic_algorithms(False)

    return Trial(run, trial.summarise, trial.reset)


def push(job):
    x = tensor(inputs.floats(job))
    return Trial(lambda: x[x > 0.5], lambda kept: inputs.queue_result(cp.asarray(kept)))


def axpy(job):
    x, first_y = tensor(inputs.floats(job)), tensor(inputs.side_floats(job))
    y = first_y.clone()
    return Trial(lambda: y.add_(x, alpha=2), ordered_result, lambda: y.copy_(first_y))


def scan(job):
    words = inputs.words(job)
    terms = tensor(words.view(np.int32))
    return Trial(
        lambda: torch.cumsum(terms, 0, dtype=torch.int32),
        lambda sums: inputs.scan_result(cp.asarray(sums), words),
    )


def sort(job):
    """With the sign bit flipped, signed order is the words' order. torch.sort always sorts indices too."""
    keys = tensor((inputs.words(job) ^ SIGN_BIT).view(np.int32))
    return Trial(
        lambda: torch.sort(keys)[0],
        lambda ordered: inputs.sort_result(inputs.as_words(cp.asarray(ordered)) ^ SIGN_BIT),
    )


def group_by(job):
    keys = tensor(inputs.keys(job))

    def summarise(groups):
        distinct, counts = map(cp.asarray, groups)
        return [inputs.weighted_digest(counts, inputs.as_words(distinct))]

    return Trial(lambda: torch.unique(keys, return_counts=True), summarise)
