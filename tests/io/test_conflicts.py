"""Evidence that conflicts is a question: directions, units, curves and spellings."""

import json
import unicodedata

import pytest
from pytest import approx

import ranklens as rl

from helpers import CASES

ERRORS = "dataset,method,{},metric\nx,good,.01,roc_auc\nx,bad,.30,roc_auc\n"
TIMES = "method,task,{},{}\nold,a,900,us\nold,b,800,us\nnew,a,2,ms\nnew,b,3,ms\n"


def means(bench):
    return dict(zip(bench.methods, bench.values.mean((1, 2, 3)), strict=True))


@pytest.mark.parametrize("column", ["metric_error", "loss", "regret", "Test Error", "rank"])
@pytest.mark.parametrize("flags", [[], ["--metric", "roc_auc"]])
def test_a_column_of_errors_outweighs_the_card_of_its_label(save, asked, column, flags):
    message, scores = asked(save(ERRORS.format(column)), *flags)
    assert repr(column) in message
    assert list(scores.items()) == [("good", 0.01), ("bad", 0.3)]


def test_errors_of_several_metrics_in_each_scenario(answered):
    bench = answered(ERRORS.format("error") + "x,good,.1,rmse\nx,bad,.2,rmse\n")
    assert [(m.name, m.better) for m in bench.specs] == [("roc_auc", "lower"), ("rmse", "lower")]


@pytest.mark.parametrize("column", ["normalized_score", "neg_value", "1 - value", "skill"])
def test_a_transformed_value_may_point_either_way(undecided, column):
    assert "--metric roc_auc=lower" in undecided(ERRORS.format(column))


def test_a_column_called_accuracy_may_hold_any_metric(undecided):
    assert "rmse=lower" in undecided(ERRORS.format("accuracy").replace("roc_auc", "rmse"))


@pytest.mark.parametrize(
    ("flag", "against", "along"),
    [("higher_is_better", "False", "True"), ("lower_is_better", 1, 0), ("direction", "min", "max")],
)
def test_a_flag_in_the_table_against_a_card(read, undecided, flag, against, along):
    text = "method,task,metric,value,{0}\nA,x,acc,.1,{1}\nB,x,acc,.2,{1}\n"
    assert f"column {flag!r}" in undecided(text.format(flag, against))
    assert rl.rank(read(text.format(flag, against), metrics={"acc": "lower"})).winners == ("A",)
    assert rl.rank(read(text.format(flag, along))).winners == ("B",)


def test_a_column_that_agrees_with_the_cards_asks_nothing(read):
    for column in ("value", "score", "test metric", "mean"):
        assert rl.rank(read(ERRORS.format(column))).winners == ("bad",)
    assert rl.rank(read(ERRORS.format("error").replace("roc_auc", "rmse"))).winners == ("good",)
    assert read(ERRORS.format("error"), metrics={"roc_auc": "higher"}).specs[0].better == "higher"


@pytest.mark.parametrize(
    "names",
    [("runtime", "unit"), ("real_time", "time_unit"), ("Score", "Units"), ("mean", "timeUnit")],
)
@pytest.mark.parametrize("micro", ["us", "µs", "microseconds"])
def test_times_are_converted_to_seconds(read, names, micro):
    bench = read(TIMES.format(*names).replace(",us", f",{micro}"), better="lower")
    assert means(bench) == approx({"old": 0.00085, "new": 0.0025})
    assert "units_converted" in [finding.code for finding in bench.source.findings]


def test_units_in_other_layouts(read):
    expected = approx({"old": 0.00085, "new": 0.0025})
    assert means(read("method,unit,a,b\nold,us,900,800\nnew,ms,2,3\n", better="lower")) == expected
    for header in ("old (us),new (ms)", "old_us,new_ms"):
        wide = read(f"task,{header}\na,900,2\nb,800,3\n", better="lower")
        assert list(means(wide).values()) == approx([0.00085, 0.0025])
    assert means(read("task,vit_s,vit_h\na,1,2\n", better="lower")) == {"vit_s": 1, "vit_h": 2}
    tidy = "method,metric,value,unit\nA,runtime,9,ms\nB,runtime,2,s\nA,max_rss,5,MB\nB,max_rss,6,MB"
    assert read(tidy).values.ravel() == approx([0.009, 5, 2, 6])
    rates = read("method,score,unit\nA,900,ops/s\nB,2,ops/ms\n", better="higher")
    assert means(rates) == approx({"A": 900, "B": 2000})


def test_errors_are_converted_and_marks_of_failure_are_not(read):
    text = "method,task,runtime,runtime_se,unit\nA,x,900,10,us\nB,x,2,1,ms\nA,y,9999,,us\nB,y,1,1,s"
    bench = read(text, metrics={"runtime": {"failed": [9999]}})
    assert bench.errors[:, 0].ravel() == approx([1e-5, 1e-3])
    assert bench.failed_runs.sum() == 1


@pytest.mark.parametrize("units", [("ops/s", "us/op"), ("MB", "GB"), ("ms", "")])
def test_other_units_that_differ_are_asked_about(read, refusal, units):
    text = "method,score,unit\nA,900,{}\nB,2,{}\n".format(*units)
    message = refusal(text, better="lower")
    assert all(f"column 'unit': {unit!r}" in message for unit in units)
    assert means(read(text, better="lower", ignore_columns="unit")) == {"A": 900, "B": 2}


def test_a_unit_is_applied_only_to_its_own_column(read, refusal):
    text = "method,acc,calls,real_time,{}\nA,.9,5,900,us\nB,.8,7,2,ms\n"
    assert means(read(text.format("unit"), metrics="acc")) == {"A": 0.9, "B": 0.8}
    assert means(read(text.format("time_unit"), metrics={"calls": "lower"})) == {"A": 5, "B": 7}
    assert "'calls_unit'" in refusal(text.format("unit"), metrics={"calls": "lower"})
    assert means(read("method,runtime,unit\nA,9,ms\nB,2,ms\n")) == {"A": 9, "B": 2}


def test_a_rate_conflicts_with_the_card_of_a_time(refusal):
    assert "runtime=higher" in refusal("method,runtime,unit\nA,9,ops/s\nB,2,ops/s\n")


def curves(name, steps):
    scores = {"A": [0.1, 0.9, 0.8], "B": [0.7, 0.6, 0.7]}
    return json.dumps([{"method": m, name: steps, "acc": scores[m]} for m in scores])


@pytest.mark.parametrize("name", ["tokens", "x", "iteration", "elapsed"])
@pytest.mark.parametrize("steps", [[1, 2, 3], [0.5, 1e3, 2e6]])
def test_a_list_that_only_rises_makes_a_curve(read, refusal, name, steps):
    settings = {"metrics": "acc", "replicate_rows": True}
    message = refusal(curves(name, steps), **settings)
    assert "learning curve" in message
    assert repr(name) in message
    assert read(curves(name, steps), keep=name, **settings).n_replicates == 3


@pytest.mark.parametrize(
    ("name", "values"), [("seeds", [0, 1, 2]), ("x", [1, 3, 2]), ("layers", [64, 128])]
)
def test_other_lists_make_no_curve(read, name, values):
    assert read(curves(name, values), metrics="acc", replicate_rows=True).n_replicates == 3


def test_a_curve_in_a_file_for_each_method(save, tmp_path):
    for method in "AB":
        save(json.dumps({"tokens": [100, 200, 400], "acc": [0.1, 0.9, 0.8]}), f"{method}.json")
    with pytest.raises(rl.InputError, match="'tokens' only rises"):
        rl.read(tmp_path / "{method}.json", metrics="acc", replicate_rows=True)


def test_numbered_rows_are_runs(read):
    text = "method,i,acc\nA,1,.1\nA,2,.2\nB,1,.3\nB,2,.4\n"
    assert read(text, metrics="acc", replicate_rows=True).n_replicates == 2


@pytest.mark.parametrize(
    ("usual", "odd", "shown"),
    [
        ("iris", "**iris**", "'iris' and '**iris**'"),
        ("iris", "IRIS", "'iris' and 'IRIS'"),
        ("café", unicodedata.normalize("NFD", "café"), r"'caf\xe9' and 'cafe\u0301'"),
    ],
)
def test_one_label_spelt_in_two_ways_is_named(read, refusal, usual, odd, shown):
    text = f"method,dataset,acc\nA,{usual},.9\nB,{odd},.8\nA,wine,.5\nB,wine,.55\n"
    assert shown in refusal(text)
    assert shown in refusal(text, missing="common")
    assert read(text + f"C,{usual},.1\nC,{odd},.2", keep=usual).scenarios == (usual, odd, "wine")
    in_one_run = (
        f"method,dataset,seed,acc\nA,{usual},1,.9\nB,{usual},1,.8\nA,{odd},2,.5\nB,{odd},2,.6"
    )
    assert shown in refusal(in_one_run)


def test_a_match_for_each_fold(ranked):
    flags = [CASES / "elo_by_fold.csv", "--pool", "elo"]
    assert next(iter(ranked(*flags))) == "B"
    by_fold = ["--scenario", "task", "--scenario", "fold", "--groups", "task", "--clusters", "task"]
    # A wins 9 of 12, and odds of 3 to 1 are 190.8 points.
    assert ranked(*flags, *by_fold) == approx({"A": 1095.4, "B": 904.6}, abs=0.05)
