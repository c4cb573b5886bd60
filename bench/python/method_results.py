"""From what a method returned, in any of the libraries, to the numbers of lua/method_trials.lua."""

from numpy import float64, uint32

import inputs
from arrays import xp

BINS = 256
STANDARD_OFFSET = 4


def number(value):
    return [value]


def lua_index(index):
    return [index + 1]


def digested(arrays):
    """The length and ordered digest of an array, or of each in a tuple."""
    each = map(xp.asarray, arrays if isinstance(arrays, tuple) else (arrays,))
    return [part for array in each for part in (array.size, *inputs.ordered_result(array))]


def digested_counts(counts):
    return digested(xp.asarray(counts).astype(uint32))


def digested_wide(keys):
    return [len(keys), *inputs.ordered_result(xp.asarray(keys).view(uint32))]


def probed(arrays):
    each = map(xp.asarray, arrays if isinstance(arrays, tuple) else (arrays,))
    return [value for array in each for value in inputs.probed_result(array)]


def probed_scores(scores):
    return [score + STANDARD_OFFSET for score in probed(scores)]


def moments(counts):
    return [sum(count * bin**order for bin, count in enumerate(counts.tolist(), 1)) for order in range(3)]


def exclusive(summarise, terms):
    """The libraries scan inclusively; the difference is made up off the clock."""
    return lambda sums: summarise(xp.asarray(sums) - xp.asarray(terms))


def top_of(x):
    return lambda top: top[0].tolist() + x[top[1]].tolist()


def mean(values):
    return [float(xp.asarray(values).astype(float64).mean())]
