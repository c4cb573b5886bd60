"""Prints tables of CPU time and of memory. NumPy is told each file's separator and types, which enki has to find."""

import os
import subprocess
import tempfile
import time
import timeit

import numpy as np

HERE = os.path.dirname(os.path.abspath(__file__))
random = np.random.default_rng(1)
CITIES = np.array(["Oslo", "Lima", "Nairobi", "New York", "Kyoto", "Perth", "Quito", "Riga"])


def integers(rows, columns):
    return random.integers(0, 10**6, (rows, columns))


def with_text(rows):
    table = np.empty(rows, "U8,i8,f8")
    table["f0"], table["f1"], table["f2"] = random.choice(CITIES, rows), np.arange(rows), random.normal(10, 8, rows)
    return table


def with_ids(rows):
    table = np.empty(rows, "U12,i8")
    table["f0"], table["f1"] = np.char.mod("user%d", np.arange(rows)), integers(rows, 1).ravel()
    return table


def with_late_fraction(rows):
    table = integers(rows, 4).astype(float)
    table[-1] += 0.5
    return table


# The name, the table, the format and the separator.
CASES = [
    ("1,000,000 x 4 integers", lambda: integers(10**6, 4), "%d", ","),
    ("4,000,000 x 1 integers", lambda: integers(4 * 10**6, 1), "%d", ","),
    ("1,000,000 x 4 integers in quotes", lambda: integers(10**6, 4), '"%d"', ","),
    ("1,000,000 x 4 floats, 2 decimals", lambda: random.normal(0, 100, (10**6, 4)), "%.2f", ","),
    ("1,000,000 x 4 floats, 17 digits", lambda: random.normal(size=(10**6, 4)), "%.17g", ","),
    ("1,000,000 x 4 floats, as `savetxt` writes", lambda: random.normal(size=(10**6, 4)), "%.18e", " "),
    ("1,000,000 x (text, integer, float)", lambda: with_text(10**6), ["%s", "%d", "%.3f"], ","),
    ("1,000,000 x (text that never repeats, integer)", lambda: with_ids(10**6), ["%s", "%d"], ","),
    ("4,000 x 1,000 floats, 4 decimals", lambda: random.random((4000, 1000)), "%.4f", ","),
    ("1,000,000 x 4, whole until the last row", lambda: with_late_fraction(10**6), "%.9g", ","),
    ("100 x 4 floats, 17 digits", lambda: random.normal(size=(100, 4)), "%.17g", ","),
]

print("| File | MB | `read_csv` | `loadtxt` | Ratio |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "table.csv")
    for name, make, format, separator in CASES:
        table = make()
        np.savetxt(path, table, format, separator)
        size = os.path.getsize(path)
        repeats = 7 if size > 10**6 else 200
        ours = float(subprocess.check_output(["lua5.4", f"{HERE}/read.lua", path, str(repeats)]))
        quote = '"' if '"' in format else None
        timer = timeit.Timer(lambda: np.loadtxt(path, table.dtype, delimiter=separator, quotechar=quote), timer=time.process_time)
        theirs = min(timer.repeat(repeats, 1))
        print(f"| {name} | {size / 1e6:.3g} | {1e3 * ours:.3g} ms | {1e3 * theirs:.3g} ms | {ours / theirs:.2f} |", flush=True)

    print("\n| Rows of 4 floats | MB of vecs | MB besides |\n|---|---|---|")
    np.savetxt(path, random.normal(0, 100, (10**5, 4)), "%.2f", ",")
    with open(path, "rb") as file:
        block = file.read()
    for blocks in (1, 10, 100, 300):
        with open(path, "wb") as file:
            file.writelines([block] * blocks)
        sizes = subprocess.check_output(["lua5.4", f"{HERE}/memory.lua", path], text=True)
        print(f"| {blocks * 10**5:,} | {sizes.strip()} |", flush=True)
