"""Runs the NumPy side of properties, and hands each trial to Lua: as a table in trials.lua, with its arrays in data."""
import warnings

import numpy as np

from expected import Near, Raises
from inputs import DTYPES, VECTOR_PREFIXES, trial

_NAMES = {np.dtype(dtype): name for name, dtype in DTYPES.items()}
_inputs = []


def given(*values):
    """Makes these the arguments of the Lua side, and returns them. An array becomes a vec."""
    _inputs[:] = values
    return values[0] if len(values) == 1 else values


def _store(array, data):
    return f"{{at = {data.tell()}, size = {data.write(array.tobytes())}}}"


def _to_lua(value, data, slack=None):
    if isinstance(value, Near):
        return _to_lua(value.value, data, np.broadcast_to(value.slack, np.shape(value.value)).astype(np.float64))
    if isinstance(value, np.ndarray):
        scalar = _NAMES[value.dtype]
        name = scalar if value.ndim == 1 else f"{VECTOR_PREFIXES[scalar]}vec{value.shape[1]}"
        stored = _store(value.astype(np.uint32) if scalar == "bool" else value, data)
        slack = "nil" if slack is None else _store(slack, data)
        return f"{{vec = '{name}', scalar = '{scalar}', length = {len(value)}, bytes = {stored}, slack = {slack}}}"
    if isinstance(value, (list, tuple)):
        parts = (_to_lua(part, data, None if slack is None else slack[i]) for i, part in enumerate(value))
        return "{" + ", ".join(parts) + "}"
    if slack is not None:
        return f"{{near = {_to_lua(value, data)}, slack = {_to_lua(float(slack), data)}}}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return hex(value % 2**64)
    return {"nan": "0/0", "inf": "1/0", "-inf": "-1/0"}.get(value.hex(), value.hex())


def _run(reference, type_names, data):
    try:
        results = reference(trial.length, *(DTYPES[name] for name in type_names))
        outcome = "results = " + _to_lua(results if isinstance(results, tuple) else [results], data)
    except Raises as error:
        outcome = f"raises = '{error}'"
    return f"{{length = {trial.length}, count = {len(_inputs)}, inputs = {_to_lua(_inputs, data)}, {outcome}}}"


def record(cases):
    """A case is a reference, the names of its types, a seed, and the length of each trial."""
    warnings.simplefilter("ignore", RuntimeWarning)
    with open("trials.lua", "w") as out, open("data", "wb") as data:
        out.write("return {\n")
        for reference, type_names, seed, lengths in cases:
            trial.random = np.random.default_rng(seed)
            out.write("{\n")
            for trial.length in lengths:
                out.write(_run(reference, type_names, data) + ",\n")
            out.write("},\n")
        out.write("}\n")
