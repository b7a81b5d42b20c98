"""The library leaves the process that hosts it alone."""

import subprocess
import sys
from pathlib import Path

import pytest


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=100)


FORKING = """
import multiprocessing, os, numpy, polars

def threads():
    return {open(f"/proc/self/task/{id}/comm").read() for id in os.listdir("/proc/self/task")}

before = threads()
from ranklens import *
import pkgutil, ranklens
for module in pkgutil.walk_packages(ranklens.__path__, "ranklens."):
    if not module.name.endswith(("__main__", "cluster")):
        __import__(module.name)
print(sorted(threads() - before))

def winners(_):
    return rank(polars.DataFrame({"method": ["A", "B"], "rmse": [2, 1]})).winners

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map_async(winners, [0]).get(60)[0])
"""


@pytest.mark.slow
def test_importing_starts_no_threads_so_a_forked_worker_can_rank(require):
    require(Path("/proc/self/task").is_dir(), "threads cannot be listed here")
    assert printed_by(FORKING) == "[]\nB\n"


# With SciPy 1.17, HiGHS prints a line of its own for each of these.
SOLVING = """
import numpy as np
from ranklens.core.stats.attainable import most_behind

for seed in (20, 34, 69):
    rng = np.random.default_rng(seed)
    gaps = rng.normal(size=(5, 12)) * np.exp(2 * rng.normal(size=(5, 12)))
    most_behind(gaps, strictly=True, nodes=100)
"""
PRINTING_MEANWHILE = """
import ctypes, scipy.optimize
from ranklens.core.stats.solver import solved

def milp(*_, **__):
    print("the caller's", flush=True)
    ctypes.CDLL(None).printf(b"HighsMipSolverData::solve noise\\n")

scipy.optimize.milp = milp
solved([], [], [], 1)
print("answer")
"""


@pytest.mark.slow
def test_the_solver_prints_nothing():
    assert printed_by(SOLVING) == ""


@pytest.mark.slow
def test_what_others_print_while_the_solver_runs_is_kept():
    assert printed_by(PRINTING_MEANWHILE) == "the caller's\nanswer\n"
