"""Values are checked against their metric's card."""

import pytest

import ranklens as rl
from ranklens.errors import OpenQuestions


def bench(metric, values, **settings):
    methods = list("ABC")[: len(values)]
    return rl.Benchmark.from_array(values, methods=methods, metrics=[metric], **settings)


def question(metric, values, **settings):
    with pytest.raises(OpenQuestions) as caught:
        bench(metric, values, **settings)
    return str(caught.value), caught.value.suggested


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ([[0.83, 0.82], [0.73, 0.74], [53, 52]], "'C' has accuracy = 53 in scenario 'scenario_1'"),
        ([[0.83, 0.82], [73, 74], [53, 52]], "'A' has accuracy = 0.83 in scenario 'scenario_1'"),
        (
            [[0.83, 0.82], [0.73, 74], [0.53, 0.52]],
            "'B' has accuracy = 74 in scenario 'scenario_2'",
        ),
        ([[83, 0.82], [73, 74], [53, 52]], "'A' has accuracy = 0.82 in scenario 'scenario_2'"),
    ],
)
def test_percents_among_fractions(values, place):
    message, suggested = question("accuracy", values)
    assert place in message
    mended = bench("accuracy", values, **suggested)
    assert mended.values.ravel() == pytest.approx([0.83, 0.82, 0.73, 0.74, 0.53, 0.52])
    assert bench("accuracy", values, percent="all").values[:, :, 0, 0].tolist() == values


@pytest.mark.parametrize(
    ("metric", "values"),
    [
        ("accuracy", [[0.1, 0.1], [76, 61], [81, 70]]),
        ("accuracy", [[0.4, 41], [3.5, 61], [12, 70]]),
        ("error_rate", [[0.3, 0.5], [0.8, 0.9], [1.4, 0.7]]),
        ("mcc", [[-12], [40]]),
        ("accuracy", [[1.0000001], [0.5], [0.4]]),
    ],
)
def test_values_that_only_look_mixed(metric, values):
    assert bench(metric, values).values[:, :, 0, 0].tolist() == values


def test_no_conversion_is_suggested_where_a_small_percent_is_likely():
    with pytest.raises(rl.InputError, match=r"'A' has error_rate = 0\.5") as caught:
        bench("error_rate", [[0.5], [12], [20]])
    assert not isinstance(caught.value, OpenQuestions)


@pytest.mark.parametrize(
    ("metric", "values", "better"),
    [("log_loss", [[-0.9], [-0.2]], "higher"), ("precision", [[250], [1e-8]], "lower")],
)
def test_values_outside_the_range(metric, values, better):
    message, suggested = question(metric, values)
    assert f"'A' has {metric} = {values[0][0]}" in message
    assert suggested == {"metrics": {metric: better}}
    stated = rl.Benchmark.from_array(values, methods=["A", "B"], **suggested)
    assert rl.rank(stated).winners == ("B",)


def test_a_value_that_marks_a_failure_is_not_out_of_range():
    with pytest.raises(rl.InputError, match="`failed`"):
        bench("rmse", [[-1, 1], [2, 3]])
    assert bench("rmse", [[-1, 1], [2, 3]], failed=[-1]).failed_runs.sum() == 1


@pytest.mark.parametrize(
    ("values", "better"), [([[0.7], [0.6]], "higher"), ([[0.1], [0.2]], "lower")]
)
def test_c_index_asks(values, better):
    assert question("c_index", values)[1] == {"metrics": {"c_index": better}}
    assert bench("c_index", values, better=better).specs[0].better == better
    assert bench("concordance_index", values).specs[0].better == "higher"


def test_r2_is_spelt_out():
    (metric,) = bench("r2", [[0.7], [0.6]]).specs
    assert (metric.shown_as, metric.direction) == ("R²", "higher is better")
    assert bench("r2", [[0.7], [0.6]], better=["lower"]).specs[0].shown_as is None


@pytest.mark.parametrize("reference", [(), ("C",)])
def test_mixed_percents_are_converted_in_an_excluded_method_too(reference):
    values = [[0.8, float("nan")], [70, 60], [50, 40]]
    settings = {"percent": "mixed", "exclude_methods": "C", "references": reference}
    filled = rl.rank(bench("accuracy", values, fallback="C", **settings))
    assert filled.ranking["score"].to_list() == pytest.approx([(0.7 + 0.6) / 2, (0.8 + 0.4) / 2])
    anchored = bench("accuracy", values, anchors={"accuracy": ("C", 1)}, **settings)
    assert anchored.anchor_values[0].ravel() == pytest.approx([0.5, 0.4])
