"""A claim that is false as declared: what would make it true, and how sure its gap is."""

import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.text import phrases

from helpers import NAN, bench, rows_by

BOOSTING = [0.74, 0.81, 0.82, 0.87, 0.75, 0.97]
FOREST = [0.77, 0.84, 0.83, 0.85, 0.70, 0.94]
LINEAR = [0.78, 0.85, 0.76, 0.82, NAN, 0.77]


def classifiers(**settings):
    data = bench(
        [BOOSTING, FOREST, LINEAR],
        "higher",
        methods=["boosting", "forest", "linear"],
        traits={"size": ["small"] * 3 + ["large"] * 3},
    )
    return rl.audit(data, claim="forest", beats="boosting", resamples=20, **settings)


def check_text(audit, name):
    return rows_by(audit.verdict.checks, "id")[name]["text"]


def test_every_output_says_what_would_make_it_true(tmp_path):
    audit = classifiers()
    # The forest leads by 0.07 in all on the small datasets, and trails by 0.1 on the large ones.
    assert audit.weights.by_trait.filter(level="small")["weight"].item() == approx(10 / 17)
    assert audit.weights.scenario.tilt == approx(10 / 7)
    # Without dataset 6, the two are level.
    assert audit.influence.without.filter("flips")["label"].to_list() == ["5", "6"]
    assert audit.influence.fewest_scenarios == ("5",)
    # The medians are 0.835 and 0.815. Leaving out the failed run changes neither mean.
    assert "median" in audit.choices.flips["option"]
    assert "skip" not in audit.choices.flips["option"]
    audit.save(tmp_path / "report.md", tmp_path / "report.html", tmp_path / "audit.json")
    for path in tmp_path.iterdir():
        text = path.read_text("utf-8")
        assert "carries 59% of the weight" in text, path.name
        assert "he claim would hold without scenario 5" in text, path.name
        assert "is within the noise between scenarios" in text, path.name
    assert "forest draws level with boosting without scenario 6" in check_text(
        audit, "scenario_removal"
    )


def test_its_gap_gets_the_test_of_the_reverse_claim():
    p = phrases.p_value(stats.ttest_rel(BOOSTING, FOREST).pvalue)
    assert f"lead over forest is within the noise between scenarios ({p}" in check_text(
        classifiers(), "scenario_sampling"
    )


@pytest.mark.parametrize(
    ("equivalence", "words"),
    [
        (0, "exceeds the noise"),
        (0.5, "is clearly more than 0.5"),
        (1, "is not clearly more than 1"),
    ],
)
def test_its_gap_is_set_against_the_margin_of_equivalence(equivalence, words):
    data = bench([[1, 2, 3, 4, 5, 6, 7, 8], [2.1, 2.9, 4.2, 4.8, 6, 7.1, 7.9, 9]])
    audit = rl.audit(data, claim="B", beats="A", equivalence=equivalence)
    assert f"That gap {words}" in audit.verdict.headline
    assert "A is at least as good as B in every scenario" in audit.weights.statements[0]


def test_with_several_rivals_the_subject_must_catch_all_but_those_it_may_lose_to():
    # With x on the first scenario, C's loss is 8 - 6x. It meets B's 4 at 2/3, and A's 3 at 5/6.
    data = bench([[3, 3], [4, 4], [2, 8], [9, 9]])
    for claim, weight, rival in (
        ({"within": 1}, 5 / 6, "A"),
        ({"within": 2}, 2 / 3, "B"),
        ({"beats": ["A", "B", "D"]}, 5 / 6, "A"),
        ({"beats": ["A", "B"], "within": 2}, 2 / 3, "B"),
    ):
        flips = rl.weights(data, claim="C", **claim).scenario
        assert flips.tipping.row(0) == ("1", approx(weight), rival, 0.5)
        assert (flips.shift, flips.tilt) == approx((weight - 0.5, weight / (1 - weight)))


def test_it_holds_without_either_rival_that_is_ahead():
    found = rl.influence(bench([[1, 1], [2, 2], [3, 3], [4, 4]]), claim="C", within=2)
    assert found.without.filter("flips")["label"].to_list() == ["A", "B"]


def test_a_claim_that_is_level_lists_only_what_makes_it_true():
    found = rl.influence(bench([[1, 2, 6], [2, 3, 4]]), claim="A", beats="B")
    assert found.without.filter("flips")["label"].to_list() == ["3"]


def test_an_anchor_and_a_penalty_flip_it_where_they_flip_its_reverse():
    data = bench([[[0, 0]], [[1, 40]], [[3, 10]]], anchors=(0, 100))
    anchors = rl.scaling(data, claim="B", beats="C").anchors.filter(metric="m2", side="high")
    assert anchors.select("value", "rival").row(0) == (approx(1500), "C")
    found = rl.failures(bench([[0, 0], [1, NAN], [3, 4]], penalty=5), claim="C", beats="B")
    assert "just under 6, the claim fails; just over, it holds" in found.statements[1]


def test_a_ranking_is_given_where_the_claim_has_become_empty():
    data = bench([[1, 9], [5, 6]])
    assert rl.rank(data, beats="B", scenario_weights={"1": 0, "2": 1}).winners == ("B",)
    assert rl.rank(data, claim="A", scenario_weights={"1": 0, "2": 1}).winners == ("B",)
    assert rl.audit(data, beats="B").manifest.witness_settings == {"claim": "A"}
