"""What enki's calls should give, in NumPy's terms. Every dtype is explicit, so NumPy 1 and 2 agree."""
import numpy as np

from inputs import is_float


class Raises(Exception):
    """The call raises this kind of error, by the next wait."""


class Near:
    """A value that may be off by `slack`. With a slack of 0, only the sign of a zero is free."""

    def __init__(self, value, slack=0):
        self.value, self.slack = value, slack


def require(condition, kind="argument"):
    if not condition:
        raise Raises(kind)


def widened(dtype):
    """Halves are added up, and binned, as floats."""
    return np.float32 if dtype == np.float16 else dtype


def precision(values):
    """The error of a sum, relative to the size of its terms."""
    return 1e-6 if widened(values.dtype) == np.float32 else 1e-12


def doubles(values):
    return values.astype(np.float64)


def widest(values):
    """The type to add in. NumPy adds many things one at a time, which a double is too short for."""
    return np.longdouble if is_float(values) else np.uint64 if values.dtype.kind in "ub" else np.int64


def _common_type(a, b):
    """NumPy 2's rule, under which a number or a list of them is weak."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return np.promote_types(a.dtype, b.dtype)
    vec, weak = (a, b) if isinstance(a, np.ndarray) else (b, a)
    if is_float(vec):
        require(vec.dtype != np.float16 or (np.isfinite(weak) == np.isfinite(np.float16(weak))).all())
        return vec.dtype
    if is_float(np.array(weak)):
        return np.dtype(np.float64)
    dtype = np.dtype(np.int64) if vec.dtype == np.bool_ else vec.dtype
    # Any Lua integer is the bits of a uint64_t.
    limits = np.iinfo(np.int64 if dtype == np.uint64 else dtype)
    require(limits.min <= int(np.min(weak)) and int(np.max(weak)) <= limits.max)
    return dtype


def _shift(values, counts, leftwards):
    """Lua's shift, within the width of the type."""
    width, bits = 8 * values.itemsize, values.view(f"u{values.itemsize}")
    distances = np.abs(doubles(counts))
    steps = np.minimum(distances, width - 1).astype(bits.dtype)
    shifted = np.where((counts >= 0) == leftwards, bits << steps, bits >> steps)
    return np.where(distances < width, shifted, bits.dtype.type(0)).astype(values.dtype)


_ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    # Lua floors the rounded quotient, so 1 // 0.1 is 10 where NumPy's is 9.
    "//": lambda a, b: np.floor(a.astype(widened(a.dtype)) / b).astype(a.dtype) if is_float(a) else a // b,
    "%": np.mod,
    "^": lambda a, b: np.power(doubles(a), doubles(b)).astype(a.dtype),
}
_BITWISE = {
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "~": np.bitwise_xor,
    "<<": lambda a, b: _shift(a, b, True),
    ">>": lambda a, b: _shift(a, b, False),
}


def operate(a, operator, b):
    """Lua's operator on two arrays, or on one and a number or a list. A row of a 2D array is a vector."""
    dtype = _common_type(a, b)
    if operator in ("/", "^") and not is_float(dtype):
        dtype = np.dtype(np.float64)
    require(operator in _ARITHMETIC or not is_float(dtype))
    has_vectors = any(isinstance(x, list) or np.ndim(x) == 2 for x in (a, b))
    a, b = (x[:, None] if has_vectors and isinstance(x, np.ndarray) and x.ndim == 1 else x for x in (a, b))
    a, b = np.broadcast_arrays(np.array(a).astype(dtype), np.array(b).astype(dtype))
    require(operator not in ("//", "%") or is_float(dtype) or b.all(), "arithmetic")
    return {**_ARITHMETIC, **_BITWISE}[operator](a.copy(), b.copy())


def _is_subnormal(values):
    return (values != 0) & (np.abs(values) < np.finfo(values.dtype).tiny)


def operated(a, operator, b):
    """The same, with what a device may do otherwise: flush a subnormal, and estimate a power."""
    result = operate(a, operator, b)
    if not is_float(result):
        return result
    if result.dtype == np.float16:  # which no device flushes
        slack = np.abs(doubles(np.spacing(result))) if operator == "^" else 0
        return Near(result, slack) if operator in ("^", "%", "//") else result
    least = float(np.finfo(result.dtype).tiny)
    if operator == "^":
        return Near(result, np.abs(doubles(result)) * (3e-5 if result.dtype == np.float32 else 1e-12) + least)
    if operator == "//":
        return Near(result, _is_subnormal(operate(a, "/", b)))
    is_flushed = _is_subnormal(result)
    return Near(result, is_flushed * least) if operator == "%" or is_flushed.any() else result


def total(values):
    """`sum`, as a number or a list."""
    sums = values.sum(axis=0, dtype=widest(values))
    if not is_float(values):
        return sums.tolist()
    return Near(doubles(sums).tolist(), precision(values) * np.abs(doubles(values)).sum(axis=0))


def mean(values):
    require(len(values) > 0)
    means = doubles(values.mean(axis=0, dtype=np.longdouble))
    return Near(means.tolist(), precision(values) * np.abs(doubles(values)).mean(axis=0))


def std(values, has_float64):
    require(len(values) > 0)
    spread, size = doubles(values).std(), np.abs(doubles(values)).mean()
    rounding = 1e-7 if widened(values.dtype) == np.float32 else 1e-14
    return Near(spread.item(), 10 * (precision(values) if has_float64 else 1e-6) * spread + rounding * size)


def extreme(which, values):
    """`min` or `max`, which skip NaN."""
    require(len(values) > 0)
    return Near({"min": np.fmin, "max": np.fmax}[which].reduce(values, axis=0).tolist())


def place_of_extreme(which, values):
    return int(np.argmax(values == np.array(extreme(which, values).value, values.dtype))) + 1


def order(values, descending=False):
    """A stable order, with NaN last either way."""
    if descending:
        values = -values if is_float(values) else ~values
    return np.argsort(values, kind="stable").astype(np.int32)


def totals(places, count, weights):
    """The weights added up by place."""
    sums, sizes = np.zeros(count, widest(weights)), np.zeros(count)
    np.add.at(sums, places, weights.astype(sums.dtype))
    if not is_float(weights):
        return sums
    np.add.at(sizes, places, np.abs(doubles(weights)))
    return Near(sums.astype(widened(weights.dtype)), precision(weights) * sizes)


def histogram(values, bins, low, high, weights=None):
    values = values.astype(widened(values.dtype))
    edges = np.linspace(float(low), float(high), bins + 1).astype(values.dtype if is_float(values) else np.float64)
    if weights is None:
        return np.histogram(values, edges)[0].astype(np.uint32)
    # NumPy's own would subtract running sums, and lose digits.
    inside = (values >= edges[:1]) & (values <= edges[-1:])
    return totals(np.searchsorted(edges[1:-1], values[inside], "right"), bins, weights[inside])
