"""The inputs and digests as CuPy or NumPy arrays. lua/inputs.glsl explains them."""

from numpy import float32, int32, int64, uint8, uint32, uint64

from arrays import xp

PROBE_COUNT = 128


def scramble(h):
    h = (h ^ (h >> uint32(16))) * uint32(0x85EBCA6B)
    h = (h ^ (h >> uint32(13))) * uint32(0xC2B2AE35)
    return h ^ (h >> uint32(16))


def indices(count):
    return xp.arange(count, dtype=uint32)


def words(job):
    if job.distribution == "equal":
        return xp.full(job.elements, uint32(0xC0000000), dtype=uint32)
    h = scramble(indices(job.elements))
    if job.distribution == "uniform":
        return h
    octave = xp.left_shift(uint32(1), (h >> uint32(20)) % uint32(20))
    return (octave | (h & (octave - uint32(1)))) * uint32(0x9E3779B1)


def fraction_of(word):
    return (word >> uint32(8)).astype(float32) * float32(2**-24)


def floats(job):
    return fraction_of(words(job))


def side_floats(job):
    return fraction_of(scramble(~indices(job.elements)))


def byte_values(job, dtype=uint8):
    return (words(job) >> uint32(24)).astype(dtype)


def words_below(job, bound):
    return (words(job).astype(uint64) * uint64(bound) >> uint64(32)).astype(int32)


def bin_indices(job):
    return words_below(job, job.bins)


def places(job):
    return words_below(job, job.elements)


def wide_keys(job):
    high = words(job)
    return (high.astype(uint64) << uint64(32) | scramble(high).astype(uint64)).view(int64)


def keys(job):
    return scramble(bin_indices(job).view(uint32)).view(int32)


def as_words(array):
    """The bits of 4-byte elements; the values of wider ones, which are counts."""
    return array.view(uint32) if array.itemsize == 4 else array.astype(uint32)


def weighted_digest(values, positions):
    weights = scramble(positions + uint32(1)) - scramble(positions)
    return int((as_words(values).astype(int64) * weights.astype(int64)).sum())


def unordered_digest(array):
    return int(scramble(as_words(array)).astype(int64).sum())


def ordered_result(array):
    return [weighted_digest(array, indices(array.size))]


def probed_result(array):
    """The last element, the first, then scattered ones."""
    positions = scramble(indices(PROBE_COUNT - 1)) % uint32(array.size)
    return array[-1:].tolist() + array[positions.astype(int64)].tolist()


def queue_result(items):
    return [items.size, unordered_digest(items)]


def scan_result(inclusive_sums, terms):
    """Both libraries scan inclusively; the difference is made up off the clock."""
    return [ordered_result(as_words(inclusive_sums) - terms)[0] & 0xFFFFFFFF]


def sort_result(sorted_words):
    descents = (sorted_words[:-1] > sorted_words[1:]).astype(int64).sum()
    return [unordered_digest(sorted_words), int(descents)]
