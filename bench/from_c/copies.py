"""usage: copies.py SIZE...

"Needed" is a memcpy between the program's memory and pinned memory, and the device's copy of that.
"""
import statistics
import sys
import time

import cupy
import cupyx
import numpy

SAMPLES = 31


def median(*steps):
    """Milliseconds, after as many runs to warm up."""
    times = []
    for _ in range(2 * SAMPLES):
        start = time.perf_counter()
        for step in steps:
            step()
        cupy.cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[SAMPLES:])


for size in map(int, sys.argv[1:]):
    own = numpy.ones(size, numpy.uint8)
    pinned, device = cupyx.zeros_pinned(size, numpy.uint8), cupy.zeros(size, cupy.uint8)
    needed = (
        median(lambda: numpy.copyto(pinned, own), lambda: device.set(pinned)),
        median(lambda: device.get(out=pinned), lambda: numpy.copyto(own, pinned)),
    )
    pageable = median(lambda: device.set(own)), median(lambda: device.get(out=own))
    for name, (writing, reading) in ("needed", needed), ("cudaMemcpy", pageable):
        print(f"{size}\t{name}\t{writing:.3f}\t{reading:.3f}")
