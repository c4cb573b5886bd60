"""The shortest useful CuPy program: prints how many of 1, 2, ..., N are above 10."""

import sys

import cupy as cp

values = cp.asarray(list(range(1, int(sys.argv[1]) + 1)), dtype=cp.float32)
print(int(cp.count_nonzero(values > 10)), flush=True)
