"""Runs the jobs on standard input, and prints each with its outcome. usage: main.py cupy|torch|numpy"""

import importlib
import statistics
import sys
import time

LARGE, LARGE_WARM_UP = 1 << 24, 0.25  # As in lua/sampling.lua.
METHODS = {"cupy": "array_methods", "numpy": "array_methods", "torch": "torch_methods"}


def measure(trial, job):
    """Returns the median seconds of a step, after a warm-up, and the last run's result."""
    trial.sample()
    usual_warm_up = LARGE_WARM_UP if job.elements >= LARGE else 0
    warm = time.perf_counter() + (usual_warm_up if job.warm_up is None else job.warm_up)
    while time.perf_counter() < warm:
        trial.sample()
    times, deadline = [], time.perf_counter() + job.budget
    while not times or (len(times) < job.samples and time.perf_counter() < deadline):
        product = None  # The library's pool gets the last run's memory back before the next asks for it.
        seconds, product = trial.sample()
        times.append(seconds)
    return statistics.median(times) / job.steps, trial.summarise(product)


def outcome_of(line, library):
    """The value, result and error columns. A library that does not load is each of its jobs' error."""
    try:
        job = importlib.import_module("trial").Job.parse(line)
        is_method = job.case.startswith(("methods/", "glsl/"))
        trials = importlib.import_module(METHODS[library] if is_method else f"{library}_trials")
        seconds, result = measure(getattr(trials, job.work)(job), job)
        return repr(seconds), " ".join(map(str, result)), ""
    except Exception as failure:
        return "", "", " ".join(f"{type(failure).__name__}: {failure}".split())


if __name__ == "__main__":
    for job_line in sys.stdin.read().splitlines():
        print(job_line, *outcome_of(job_line, sys.argv[1]), sep="\t", flush=True)
