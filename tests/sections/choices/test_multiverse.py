"""Who wins under the other recipes?"""

import polars as pl
import pytest
from pytest import approx
from scipy.stats import kendalltau

import ranklens as rl
from ranklens.core.stages.choices import CHOICES

from helpers import bench, codes, column, rows_by


@pytest.mark.usefixtures("no_tests_by_scenario")
def test_every_recipe_equals_ranking_with_it(messy):
    found = rl.choices(messy)
    # Under skip, B lacks a metric, which only the weighted sum can combine.
    assert found.n_recipes == 4 * 2 * 3 * 4 * 4 * 3 - 2 * 3 * 4 * 3 * 3
    assert set(found.dropped["option"]) == {"topsis", "vikor", "promethee_ii"}
    assert found.recipes["declared"].to_list() == [True] + [False] * (found.n_recipes - 1)
    table, declared = found.multiverse(), column(rl.rank(messy), "rank")
    assert len(table) == 4 * found.n_recipes
    for number in range(1, found.n_recipes + 1, 11):
        rows = table.filter(recipe=number).sort("method")
        result = rl.rank(messy, **{choice: rows[choice][0] for choice in CHOICES})
        assert rows["score"].to_list() == approx(column(result, "score"))
        assert rows["rank"].to_list() == column(result, "rank")
        assert found.recipes["tau"][number - 1] == approx(
            kendalltau(declared, rows["rank"]).statistic
        )
    for method, best, worst, fewest, changes in found.methods.iter_rows():
        own = table.filter(method=method)
        assert (best, worst) == (own["rank"].min(), own["rank"].max())
        won = table.filter(pl.col("rank") == pl.col("rank").min().over("recipe"), method=method)
        assert (fewest, found.wins.get(method, 0)) == (won["changes"].min(), len(won))
        if changes is not None:
            assert method in rl.rank(messy, **dict(c.split(" = ") for c in changes)).winners


def test_choices_that_cannot_matter_are_not_varied():
    found = rl.choices(bench([[1, 1, 1000], [2, 2, 10], [100, 100, 0]]))
    assert found.options == {
        "scale": ("declared", "min_max", "zscore", "rank"),
        "pool": ("mean", "median", "mean_rank"),
    }
    assert rows_by(found.not_varied, "choice")["missing"]["reason"] == "no run failed"
    assert ("pool", "mean_rank", ["A"]) in found.flips.rows()


def test_listed_alternatives_replace_the_defaults_and_may_be_dropped():
    alternatives = {"scale": [], "pool": ["worst_case", "geometric_mean"]}
    found = rl.choices(bench([[0, 9], [5, 6]]), alternatives=alternatives)
    assert (found.n_recipes, found.flips.rows()) == (2, [("pool", "worst_case", ["B"])])
    assert "positive values" in found.dropped["reason"][0]
    assert "option_dropped" in codes(found)
