"""Seeded inputs. `trial` holds the generator and the length of the trial in hand."""
import types

import numpy as np

DTYPES = {
    "bool": np.bool_,
    "int8_t": np.int8,
    "uint8_t": np.uint8,
    "int16_t": np.int16,
    "uint16_t": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "int64_t": np.int64,
    "uint64_t": np.uint64,
    "float16_t": np.float16,
    "float": np.float32,
    "double": np.float64,
}
VECTOR_PREFIXES = {
    "bool": "b",
    "int8_t": "i8",
    "uint8_t": "u8",
    "int16_t": "i16",
    "uint16_t": "u16",
    "int": "i",
    "uint": "u",
    "int64_t": "i64",
    "uint64_t": "u64",
    "float16_t": "f16",
    "float": "",
    "double": "d",
}

# How odd floats may be. Each level adds to the one before: NaN and infinities; any normal magnitude; subnormals.
FINITE, UNBOUNDED, EXTREME, ANY_BITS = range(4)

trial = types.SimpleNamespace(random=None, length=0)


def pick(*choices):
    return choices[trial.random.integers(len(choices))]


def between(low, high):
    return int(trial.random.integers(low, high, endpoint=True))


def is_float(values):
    return (values.dtype if isinstance(values, np.ndarray) else np.dtype(values)).kind == "f"


def _integers(dtype, n):
    random, limits = trial.random, np.iinfo(dtype)
    any_bits = random.integers(limits.min, limits.max, n + 1, dtype, endpoint=True)
    return pick(
        lambda: any_bits[1:],
        lambda: any_bits[1:],
        lambda: random.integers(max(limits.min, -5), 6, n),
        lambda: random.integers(0, min(limits.max, 999), n),
        lambda: random.zipf(1.3, n),
        lambda: any_bits[0] ^ (random.integers(0, 256, n) << between(0, limits.bits - 8)).astype(dtype),
    )().astype(dtype)


def _floats(dtype, n, oddness):
    random, limits = trial.random, np.finfo(dtype)
    decades = np.log10(float(limits.max)) - 2 if oddness >= EXTREME else 3
    return pick(
        lambda: random.random(n),
        lambda: random.normal(0, 100, n),
        lambda: random.normal(10000, 1, n),
        lambda: random.integers(-20, 21, n) / 4,
        lambda: random.lognormal(0, 2, n),
        lambda: random.choice([-1, 1], n) * 10 ** random.uniform(-decades, decades, n),
    )().clip(limits.min, limits.max).astype(dtype)


def _special_values(dtype, oddness):
    if not is_float(dtype):
        limits = np.iinfo(dtype)
        return [0, 1, limits.min, limits.min + 1, limits.max - 1, limits.max, -1 if limits.min else 2]
    limits = np.finfo(dtype)
    levels = [[0.0, 1.0], [np.nan, np.inf], [limits.max, limits.tiny], [limits.tiny / 4, limits.smallest_subnormal]]
    return [sign * value for level in levels[: oddness + 1] for value in level for sign in (1, -1)]


def data(dtype, oddness=EXTREME, length=None):
    """Uniform, narrow, skewed, ordered or constant values, at times with special ones among them."""
    random, n = trial.random, trial.length if length is None else length
    if dtype == np.bool_:
        return random.random(n) < pick(0, 0.02, 0.5, 0.5, 1)
    values = _floats(dtype, n, oddness) if is_float(dtype) else _integers(dtype, n)
    arrangement = between(1, 10)
    if arrangement <= 2:
        values = np.sort(values)[:: pick(1, -1)].copy()
    elif arrangement == 3:
        values[random.random(n) < pick(0.9, 1)] = values[:1]
    special = np.array(_special_values(dtype, oddness), dtype)
    places = random.random(n) < pick(0, 0, 2 / (n + 1), 0.05, 0.5, 1)
    values[places] = random.choice(pick(special, special, random.choice(special, 2)), places.sum())
    return values


def vectors(dtype, components, oddness=EXTREME):
    return np.stack([data(dtype, oddness) for _ in range(components)], axis=1)


def indices(dtype, bound, length=None):
    """Values from 0 to below `bound`, as far as the type goes."""
    random, n = trial.random, trial.length if length is None else length
    bound = min(bound, int(np.iinfo(dtype).max) + 1)
    return pick(random.integers(0, bound, n), random.zipf(1.3, n) % bound, np.full(n, bound - 1)).astype(dtype)


def number(dtype, among=()):
    """A finite Lua number that the type holds exactly: one of `among`, if that has any."""
    values = np.asarray(among if len(among) else data(dtype, FINITE, 8))
    values = values[np.isfinite(values) if is_float(dtype) else values <= dtype(min(np.iinfo(dtype).max, 2**63 - 1))]
    return (pick(*values[:64]) if len(values) else dtype(3)).item()


def without_zeros(values):
    """An integer divisor."""
    if isinstance(values, np.ndarray):
        return values if is_float(values) else np.where(values == 0, values.dtype.type(3), values)
    return values or 3


def shift_counts(values):
    """Mostly near the width of a type, and negative where the values are."""
    modulus = pick(None, 9, 70)
    return values if modulus is None else values % modulus - (modulus // 2 if np.min(values, initial=0) < 0 else 0)
