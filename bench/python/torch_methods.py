"""Each method as a PyTorch user would write it. A function's name is the work's."""

import torch
from numpy import int32

import inputs
import method_results as results
from method_results import BINS
from torch_trials import tensor
from trial import Trial, over

MOST_FOR_QUANTILE = 1 << 24


def tensor_of(make_array):
    return lambda job: tensor(make_array(job))


floats, side_floats = tensor_of(inputs.floats), tensor_of(inputs.side_floats)
small_keys, spread_keys = tensor_of(inputs.bin_indices), tensor_of(inputs.keys)

sum = over(floats, lambda x: x.sum().item(), results.number)
mean = over(floats, lambda x: x.mean().item(), results.number)
std = over(floats, lambda x: x.std(correction=0).item(), results.number)
min = over(floats, lambda x: x.min().item(), results.number)
argmin = over(floats, lambda x: x.argmin().item(), results.lua_index)
count = new_number = new_name = over(floats, lambda x: torch.count_nonzero(x > 0.5).item(), results.number)

filter_few = over(floats, lambda x: x[x > 0.99], results.digested)
filter_half = over(floats, lambda x: x[x > 0.5], results.digested)
map = over(floats, lambda x: x * x, results.digested)
standardize = over(floats, lambda x: (x - x.mean()) / x.std(correction=0), results.probed_scores)
histogram = over(floats, lambda x: torch.histc(x, BINS, 0, 1), results.digested_counts)
histogram_own_range = over(floats, lambda x: torch.histc(x, BINS), results.moments)

sort_floats = over(floats, lambda keys: keys.sort()[0], results.digested)
sort_wide = over(tensor_of(inputs.wide_keys), lambda keys: keys.sort()[0], results.digested_wide)
sort_below = over(small_keys, lambda keys: keys.sort()[0], results.digested)
argsort = over(floats, lambda x: x.argsort(stable=True), results.digested)


def chain(job):
    x = floats(job)

    def run():
        scaled = x * 3
        kept = scaled[scaled > 1.5]
        return (kept * kept).sum().item()

    return Trial(run, results.number)


def multiply_add(job):
    a, b, c = floats(job), side_floats(job), side_floats(job)
    return Trial(lambda: a * b + c, results.probed)


def histogram_weighted(job):
    """torch.histogram, which takes weights, does not run on a GPU."""
    x, weights = floats(job), side_floats(job)
    return Trial(lambda: torch.bincount((x * BINS).int(), weights, BINS), results.probed)


def bincount(job):
    keys = small_keys(job)
    return Trial(lambda: torch.bincount(keys, minlength=job.bins), results.digested)


def scan(job):
    x = floats(job)
    return Trial(lambda: x.cumsum(0), results.exclusive(results.probed, x))


def scan_ints(job):
    terms = tensor(inputs.words(job).view(int32))
    return Trial(lambda: terms.cumsum(0, dtype=torch.int32), results.exclusive(results.digested, terms))


def sort_pairs(job):
    keys, values = floats(job), side_floats(job)

    def run():
        ordered, order = keys.sort(stable=True)
        return ordered, values[order]

    return Trial(run, results.digested)


def take(job):
    x, indices = side_floats(job), tensor(inputs.places(job))
    return Trial(lambda: x.index_select(0, indices), results.digested)


def top(job):
    x = floats(job)
    return Trial(lambda: x.topk(10), results.top_of(x))


def quantile(job):
    """torch.quantile sorts, and refuses a long tensor. For those this does the same by hand."""
    x = floats(job)
    if job.elements <= MOST_FOR_QUANTILE:
        return Trial(lambda: x.quantile(0.9).item(), results.number)
    below, share = divmod(0.9 * (job.elements - 1), 1)

    def run():
        low, high = x.sort()[0][int(below) : int(below) + 2].tolist()
        return low + (high - low) * share

    return Trial(run, results.number)


def counted(keys):
    return torch.unique(keys, return_counts=True)


unique = over(spread_keys, counted, results.digested)
unique_below = over(small_keys, counted, results.digested)
unique_floats = over(floats, counted, results.digested)


def grouping(make_keys):
    def prepare(job):
        keys, values = make_keys(job), side_floats(job)

        def run():
            distinct, groups, counts = torch.unique(keys, return_inverse=True, return_counts=True)
            sums = torch.bincount(groups, values)
            least, greatest = (
                torch.empty_like(sums).scatter_reduce_(0, groups, values, which, include_self=False)
                for which in ("amin", "amax")
            )
            return distinct, counts, sums, sums / counts, least, greatest

        return Trial(run, results.probed)

    return prepare


group = grouping(spread_keys)
group_below = grouping(small_keys)


def range(job):
    return Trial(lambda: torch.arange(job.elements, dtype=torch.int32, device="cuda"), results.digested)


def random(job):
    torch.manual_seed(1)
    return Trial(lambda: torch.rand(job.elements, device="cuda"), results.mean)


random_kernel = random


def dispatch_run(job):
    counts, steps = torch.zeros(job.elements, dtype=torch.int32, device="cuda"), [None] * job.steps

    def run():
        for _ in steps:
            counts.add_(1)
        return counts

    return Trial(run, results.digested, counts.zero_)


dispatch_one = dispatch_run
