"""What the verdict says."""

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens.text import phrases

from helpers import (
    NAN,
    bench,
    sample,
)


def test_the_verdict_says_where_the_winner_loses():
    text = rl.audit(bench([[2, 8], [5, 6]])).verdict.text
    assert "A ranks first, with 5 against 5.5 for B" in text
    assert "B is better in scenario 2" in text


def long_table(values, method="model", scenario="task", labels=None):
    rows = [
        (name, labels[s] if labels else f"t{s}", value)
        for name, row in zip("ABCD", values, strict=False)
        for s, value in enumerate(row)
    ]
    return pl.DataFrame(rows, schema=[method, scenario, "acc"], orient="row")


def test_the_verdict_uses_the_users_own_nouns():
    verdict = rl.audit(
        long_table([[0.9, 0.5, 0.7], [0.6, 0.7, 0.6]], scenario="dataset_id")
    ).verdict
    assert verdict.headline.startswith("A has the highest mean accuracy (0.7) and leads B")
    assert "noise between datasets" in verdict.headline
    assert "Under these 3 datasets" in verdict.text


def test_labels_that_are_whole_prompts_are_shortened():
    prompts = [
        f"Please write a very long and careful answer about the history of topic {n}" for n in "xyz"
    ]
    text = rl.audit(long_table([[0.9, 0.5, 0.7], [0.6, 0.7, 0.6]], labels=prompts)).verdict.text
    assert "“Please write a very … topic y”" in text
    assert "careful answer" not in text


def test_the_headline_says_how_an_ambiguous_metric_was_read():
    table = long_table([[0.9, 0.8], [0.6, 0.7]]).rename({"acc": "r2"})
    assert "R², higher is better" in rl.audit(table).verdict.headline


@pytest.mark.slow
def test_a_headline_has_at_most_sixty_words_and_the_text_names_every_other_winner():
    names = [f"the rather wordy method number {n} of ours" for n in range(5)]
    for seed in range(8):
        few = {"combine": ["vikor"], "metric_weights": []}
        audit = rl.audit(
            bench(sample((5, 4, 2), seed, 0.1), methods=names), resamples=20, alternatives=few
        )
        assert len(audit.verdict.headline.split()) <= 60
        however = " ".join(audit.verdict.said("however"))
        for winner, *tied in audit.choices.flips["winners"]:
            assert tied or however.count(f"{winner} is first") == 1


def test_failed_runs_reach_the_headline_only_when_they_matter():
    values = sample((3, 8, 1, 6), step=5)
    values[0, 0, 0, 0] = NAN
    verdict = rl.audit(bench(values)).verdict
    assert "fail" not in verdict.headline
    assert "There was 1 failed run" in verdict.text
    deciding = rl.audit(bench([[9, NAN], [5, 9], [1, 1]], "higher"), missing="worst").verdict
    assert "A is first under other ways of counting failed runs" in deciding.headline


def test_the_paragraph_carries_a_warning_that_could_change_the_conclusion():
    text = rl.audit(bench([[1, 2, 1], [4, 6, 5]], anchors=(0, 5))).verdict.text
    assert "Scaled values below 0 or above 1 were not clipped" in text


def test_shares_read_as_shares():
    assert phrases.percents_of_whole([0.335, 0.335, 0.33]) == ["34%", "33%", "33%"]
    assert phrases.percents_of_whole([0.999, 0.001, 0]) == ["100%", "under 1%", "0%"]
    assert list(map(phrases.share_of_lead, (0.4, -188.58))) == ["40%", "−189 times"]


def test_recipes_that_tie_all_methods_do_not_count_as_agreeing():
    said = rl.choices(bench(np.array([[1, 9], [5, 6]]))).said("agreement")
    assert said == ("Of the other recipes, 10 tie all methods. The rest give the declared order.",)


def test_a_rank_in_one_scenario_is_not_called_by_the_metrics_name():
    headline = rl.audit(bench([[0.9], [0.8]], "higher"), pool="mean_rank").verdict.headline
    assert headline.startswith("A has the lowest mean rank (1)")


def test_a_rival_that_passes_is_not_said_to_draw_level():
    audit = rl.audit(bench([[1, 1, 6], [2, 3, 4], [3, 2, 5], [5, 5, 1]]), claim="B")
    assert "C and D draw level with or pass B without scenario 1" in " ".join(
        audit.influence.statements
    )


def test_within_a_bound_the_worst_scenario_is_the_nearest_to_it():
    data = bench([[0.01, 0.049, 0.03], [0.1, 0.2, 0]], None, metrics={"size": {"at_most": 0.05}})
    assert rl.rank(data).worst_scenarios.select("scenario", "value").rows() == [
        ("2", 0.049),
        ("2", 0.2),
    ]


def test_a_rival_that_cannot_affect_the_claim_is_no_doubt():
    values = [[1, 5, 6, 5, 6, 5, 6, 5], [np.nan, 6, 5, 4, 5, 6, 5, 5], [20] * 8, [30] * 8]
    assert "cannot be told apart from B" in rl.audit(bench(values)).verdict.headline
    assert "told apart" not in rl.audit(bench(values), claim="A", within=2).verdict.headline


def test_the_headline_does_not_count_a_required_check_that_could_not_run_as_survived():
    data = bench(np.arange(10) + np.array([np.zeros(10), np.linspace(5, 6, 10)]))
    assert "survives every check." in rl.audit(data).verdict.headline
    verdict = rl.audit(data, require=["replicate_noise"]).verdict
    assert not verdict.passed
    assert "survives every check that could be run." in verdict.headline
