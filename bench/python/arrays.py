"""The array library of the runner that main.py was given: NumPy for itself, and CuPy for the two on a GPU."""

import importlib
import sys

ON_GPU = sys.argv[1] != "numpy"

xp = importlib.import_module("cupy" if ON_GPU else "numpy")
synchronize = xp.cuda.runtime.deviceSynchronize if ON_GPU else lambda: None
