"""Failures as harnesses record them."""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import column

SOLVERS = """solver,problem,runtime,status,timeout
A,p1,10,ok,1000
A,p2,0.1,error,1000
A,p3,30,ok,1000
B,p1,12,ok,1000
B,p2,200,ok,1000
B,p3,35,ok,1000
"""
KEYS = {"method": "solver", "scenario": "problem"}
FLAGS = ("--method", "solver", "--scenario", "problem", "--metric", "runtime", "--scale", "none")


def test_a_crash_counts_as_the_time_limit(save, ranked):
    told = ("--failed-where", "status!=ok", "--penalty", "runtime=timeout")
    assert ranked(save(SOLVERS), *FLAGS, *told) == approx({"B": 247 / 3, "A": 1040 / 3})


def test_each_run_takes_the_penalty_in_its_own_row(read):
    table = SOLVERS.replace("A,p2,0.1,error,1000", "A,p2,crashed,error,500")
    bench = read(table, **KEYS, failed_where="status=error,timeout", penalty="timeout")
    assert bench.metrics == ("runtime",)
    assert column(rl.rank(bench, scale="none"), "score") == approx([540 / 3, 247 / 3])


def test_a_penalty_column_follows_the_metric_of_its_row(read):
    rows = [("A", "rmse", "", 9), ("A", "mae", 1, 7), ("B", "rmse", 2, 9), ("B", "mae", "", 7)]
    table = "method,dataset,metric,value,limit\n"
    table += "".join(f"{method},d,{metric},{x},{limit}\n" for method, metric, x, limit in rows)
    cells = rl.rank(read(table, penalty="limit")).cells
    assert cells.sort("method", "metric")["value"].to_list() == [1, 9, 7, 2]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("status", "ok", "error"),
        ("outcome", "SAT", "SEGFAULT"),
        ("message", "", "out of memory"),
        ("success", "True", "False"),
        ("crashed", "false", "true"),
    ],
)
def test_a_status_beside_a_result_asks(save, asked, name, good, bad):
    table = SOLVERS.replace("status", name).replace(",ok,", f",{good},").replace("error", bad)
    error, scores = asked(save(table), *FLAGS)
    assert f"row 3, column {name!r}" in error
    # The crash takes the worst result on its problem.
    assert scores == approx({"A": 240 / 3, "B": 247 / 3})


def test_a_status_decides_nothing_beside_a_blank_or_when_it_is_ignored(read):
    assert read(SOLVERS.replace("0.1", ""), **KEYS, metrics="runtime").failed_runs.sum() == 1
    assert read(SOLVERS, **KEYS, metrics="runtime", ignore_columns="status").values[0, 1] == 0.1


def test_a_condition_that_misses_the_failures_still_asks(refusal):
    assert "Did runs" in refusal(SOLVERS, **KEYS, metrics="runtime", failed_where="status=timeout")
    assert "never 'eror'" in refusal(SOLVERS, **KEYS, metrics="runtime", failed_where="status=eror")


@pytest.mark.parametrize(
    ("cell", "settings", "failed"),
    [
        (",ok", {}, 0),
        ("OOM,ok", {"failed_text": "OOM"}, 2),
        ("3,error", {"failed_where": "status!=ok"}, 2),
    ],
)
def test_a_marked_replicate_is_failed_even_if_nobody_has_it(read, cell, settings, failed):
    table = f"method,seed,rmse,status\nA,1,1,ok\nB,1,2,ok\nA,2,{cell}\nB,2,{cell}\n"
    bench = read(table, **settings)
    assert bench.failed_runs.sum() == failed
    assert np.nanmax(bench.values) == 2


def test_filters_add_to_those_of_a_plan(save, ranked):
    save(
        "method,dataset,rmse,control\n"
        + "".join(
            f"{method},{dataset},{value},{method == 'oracle'}\n"
            for dataset in "xyz"
            for method, value in (("A", 2), ("B", 3), ("C", 4), ("oracle", 0), ("leak", 1))
        )
    )
    plan = save(
        '[data]\nfiles = "results.csv"\nwhere = "control=False"\nexclude_methods = "leak"', "p.toml"
    )
    assert ranked(plan, "--where", "dataset!=x", "--exclude-method", "C") == {"A": 2, "B": 3}


TIMEOUT = "method,task,{},status\nA,x,1,ok\nB,x,2,ok\nA,y,60,timeout\nB,y,3,ok\n"


def test_a_timeout_is_not_priced_below_its_limit_unasked(save, undecided, ranked):
    table = TIMEOUT.format("runtime")
    assert "--penalty" in undecided(table, failed_where="status=timeout")
    marked = (save(table), "--failed-where", "status=timeout", "--scale", "none")
    assert ranked(*marked, "--penalty", "runtime=60") == approx({"B": 2.5, "A": 30.5})
    assert ranked(*marked, "--missing", "worst") == approx({"A": 2, "B": 2.5})


def test_a_timeout_is_a_plain_failure_if_no_time_is_ranked(save, asked):
    assert asked(save(TIMEOUT.format("rmse")))[1] == approx({"A": 2, "B": 2.5})
