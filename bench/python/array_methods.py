"""Each method as a user of CuPy or NumPy would write it. A function's name is the work's."""

from numpy import float32, int32, uint32

import inputs
import method_results as results
from arrays import xp
from method_results import BINS
from trial import Trial, over

sum = over(inputs.floats, lambda x: x.sum().item(), results.number)
mean = over(inputs.floats, lambda x: x.mean().item(), results.number)
std = over(inputs.floats, lambda x: x.std().item(), results.number)
min = over(inputs.floats, lambda x: x.min().item(), results.number)
argmin = over(inputs.floats, lambda x: x.argmin().item(), results.lua_index)
count = new_number = new_name = over(inputs.floats, lambda x: int(xp.count_nonzero(x > 0.5)), results.number)
quantile = over(inputs.floats, lambda x: xp.quantile(x, 0.9).item(), results.number)

filter_few = over(inputs.floats, lambda x: x[x > 0.99], results.digested)
filter_half = over(inputs.floats, lambda x: x[x > 0.5], results.digested)
map = over(inputs.floats, lambda x: x * x, results.digested)
standardize = over(inputs.floats, lambda x: (x - x.mean()) / x.std(), results.probed_scores)
histogram = over(inputs.floats, lambda x: xp.histogram(x, BINS, (0.0, 1.0))[0], results.digested)
histogram_own_range = over(inputs.floats, lambda x: xp.histogram(x, BINS)[0], results.moments)
argsort = over(inputs.floats, lambda x: xp.argsort(x, kind="stable"), results.digested)


def chain(job):
    x = inputs.floats(job)

    def run():
        scaled = x * 3
        kept = scaled[scaled > 1.5]
        return (kept * kept).sum().item()

    return Trial(run, results.number)


def multiply_add(job):
    a, b, c = inputs.floats(job), inputs.side_floats(job), inputs.side_floats(job)
    return Trial(lambda: a * b + c, results.probed)


def histogram_weighted(job):
    x, weights = inputs.floats(job), inputs.side_floats(job)
    return Trial(lambda: xp.histogram(x, BINS, (0.0, 1.0), weights=weights)[0], results.probed)


def bincount(job):
    keys = inputs.bin_indices(job)
    return Trial(lambda: xp.bincount(keys, minlength=job.bins), results.digested)


def scan(job):
    x = inputs.floats(job)
    return Trial(x.cumsum, results.exclusive(results.probed, x))


def scan_ints(job):
    terms = inputs.words(job)
    return Trial(lambda: terms.cumsum(dtype=uint32), results.exclusive(results.digested, terms))


def sorting(make_keys, summarise):
    def prepare(job):
        unsorted = make_keys(job)
        keys = unsorted.copy()
        return Trial(keys.sort, lambda _: summarise(keys), lambda: xp.copyto(keys, unsorted))

    return prepare


sort_floats = sorting(inputs.floats, results.digested)
sort_wide = sorting(inputs.wide_keys, results.digested_wide)
sort_below = sorting(inputs.bin_indices, results.digested)


def sort_pairs(job):
    keys, values = inputs.floats(job), inputs.side_floats(job)

    def run():
        order = xp.argsort(keys, kind="stable")
        return keys[order], values[order]

    return Trial(run, results.digested)


def take(job):
    x, indices = inputs.side_floats(job), inputs.places(job)
    return Trial(lambda: x.take(indices), results.digested)


def top(job):
    x = inputs.floats(job)

    def run():
        indices = xp.argpartition(x, -10)[-10:]
        indices = indices[xp.argsort(-x[indices])]
        return x[indices], indices

    return Trial(run, results.top_of(x))


def counted(keys):
    return xp.unique(keys, return_counts=True)


unique = over(inputs.keys, counted, results.digested)
unique_below = over(inputs.bin_indices, counted, results.digested)
unique_floats = over(inputs.floats, counted, results.digested)


def grouping(make_keys):
    def prepare(job):
        keys, values = make_keys(job), inputs.side_floats(job)

        def run():
            distinct, groups, counts = xp.unique(keys, return_inverse=True, return_counts=True)
            sums = xp.bincount(groups, weights=values)
            least, greatest = (xp.full(distinct.size, worst, dtype=float32) for worst in (xp.inf, -xp.inf))
            xp.minimum.at(least, groups, values)
            xp.maximum.at(greatest, groups, values)
            return distinct, counts, sums, sums / counts, least, greatest

        return Trial(run, results.probed)

    return prepare


group = grouping(inputs.keys)
group_below = grouping(inputs.bin_indices)


def range(job):
    return Trial(lambda: xp.arange(job.elements, dtype=int32), results.digested)


def random(job):
    generator = xp.random.default_rng(1)
    return Trial(lambda: generator.random(job.elements, dtype=float32), results.mean)


def dispatch_run(job):
    counts, steps = xp.zeros(job.elements, dtype=int32), [None] * job.steps

    def run():
        for _ in steps:
            xp.add(counts, 1, out=counts)
        return counts

    return Trial(run, results.digested, lambda: counts.fill(0))


dispatch_one = dispatch_run
