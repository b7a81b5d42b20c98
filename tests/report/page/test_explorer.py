"""Exploring in a real Chromium: searching, choosing, reweighing, and coming back."""

import json

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import NAN, bench, sample

pytestmark = pytest.mark.slow


def weighable(data, **settings):
    return rl.audit(data, only="weights", resamples=20, **settings)


def as_ranked(result):
    """The engine's ranking, to compare with the page's."""
    rows = result.ranking.select("method", "score", "rank").iter_rows()
    return [(method, approx(score, rel=1e-12), rank) for method, score, rank in rows]


@pytest.fixture(scope="module")
def two():
    """A wins with 5 against 5.5, until scenario 1 has 3/7 of the weight."""
    return rl.audit(bench([[1, 9], [5, 6]]), resamples=20)


@pytest.fixture(scope="module")
def three():
    return weighable(bench([[1, 9, 2], [5, 6, 4], [7, 1, 8]], traits={"n": [25, 25, 200]}))


def test_the_winner_changes_as_the_slider_crosses_three_sevenths(reader, two):
    reader.open(two)
    slider = reader.control("Scenarios: 1")
    for _ in range(7):
        slider.press("ArrowLeft")
    assert (float(slider.input_value()), reader.status) == (approx(0.43), "First: A")
    slider.press("ArrowLeft")
    assert reader.status == "First: B"
    reader.type_weight("Scenarios: 1", 25)
    assert reader.scores == approx({"A": 7, "B": 5.75})
    reader.type_weight("Scenarios: 1", 250)
    assert reader.scores == approx({"A": 7, "B": 5.75})
    reader.press("Reset")
    assert reader.scores == approx({"A": 5, "B": 5.5})
    reader.press("Apply the scenario weights at which B draws level")
    assert reader.status in ("Tied for first: A, B", "Tied for first: B, A")
    assert reader.scores == approx({"A": 39 / 7, "B": 39 / 7})


@pytest.mark.parametrize(
    ("n_metrics", "recipe"),
    [
        (2, {}),
        (2, {"combine": "topsis"}),
        (1, {"pool": "geometric_mean"}),
        (1, {"pool": "shifted_geometric_mean", "shift": 3, "anchors": (0.5, 4)}),
        (1, {"pool": "win_rate"}),
        (1, {"pool": "mean_rank", "ties": "dense"}),
    ],
)
def test_the_pages_scores_are_the_engines(reader, n_metrics, recipe):
    values = np.random.default_rng(0).uniform(1, 2, (5, 5, n_metrics))
    values[4] = values[0]
    recipe, traits = dict(recipe), {"n": [25, 25, 25, 200, 200]}
    data = bench(values, "higher", traits=traits, anchors=recipe.pop("anchors", None))
    page = reader.open(weighable(data, **recipe))
    reader.type_weight("By n: 25", 30)
    reader.type_weight("Scenarios: 1", 55)
    reader.leave_out("Scenarios: 5")
    weights = {"scenario_weights": {"1": 0.55, "2": 0.05, "3": 0.05, "4": 0.35, "5": 0}}
    assert page.get_by_label("Metrics: m1", exact=True).count() == (not recipe)
    if not recipe:
        reader.type_weight("Metrics: m1", 80)
        weights["metric_weights"] = {"m1": 0.8, "m2": 0.2}
    assert reader.ranking == as_ranked(rl.rank(data, **recipe, **weights))


def test_under_elo_other_weights_give_the_mean_rank_by_that_name(reader):
    data = bench([[1, 9, 2], [5, 6, 4], [7, 1, 8]])
    page = reader.open(weighable(data, pool="elo"))
    assert reader.ranking == as_ranked(rl.rank(data, pool="elo"))
    reader.type_weight("Scenarios: 2", 80)
    assert reader.scores == approx({"A": 2.6, "B": 2, "C": 1.4})
    by_elo = rl.rank(data, pool="elo", scenario_weights={"1": 1, "2": 8, "3": 1})
    assert reader.methods == by_elo.ranking["method"].to_list()
    shown = page.text_content("#live-ranking")
    assert all(words in shown for words in ("Mean rank", "as the Elo rating does", "Lower scores"))


def test_every_single_change_shows_the_engines_ranking(reader):
    data = bench(np.random.default_rng(2).uniform(1, 2, (4, 5, 2)))
    few = {"combine": ["topsis"], "scale": ["rank"], "metric_weights": [], "pool": ["win_rate"]}
    page = reader.open(rl.audit(data, only="choices", alternatives=few))
    assert page.locator("#recipe option").count() == 4
    for choice in ("combine", "scale", "pool"):
        page.select_option("#recipe", f"{choice}:{few[choice][0]}")
        assert sorted(reader.ranking) == sorted(
            as_ranked(rl.rank(data, **{choice: few[choice][0]}))
        )


def test_a_slider_dragged_to_its_end_and_back_loses_nothing(reader, three):
    page = reader.open(three)
    reader.type_weight("Scenarios: 2", 60)
    slider = reader.control("Scenarios: 1")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 5, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, y, steps=2)
    page.mouse.up()
    assert reader.scores == approx({"A": 1, "B": 5, "C": 7})
    reader.type_weight("Scenarios: 1", 20)
    assert reader.scores == approx({"A": 6, "B": 5.4, "C": 3.6})


def test_scenarios_are_left_out_alone_or_by_trait(reader, three):
    reader.open(three)
    reader.leave_out("Scenarios: 2")
    assert reader.scores == approx({"A": 1.5, "B": 4.5, "C": 7.5})
    reader.leave_out("By n: 200")
    assert reader.scores == approx({"A": 1, "B": 5, "C": 7})
    assert not reader.control("Include Scenarios: 3").is_checked()
    reader.leave_out("Scenarios: 1")
    assert "Nothing that has weight is left" in reader.status
    reader.control("Include Scenarios: 2").check()
    assert reader.scores == approx({"A": 9, "B": 6, "C": 1})


def test_the_state_survives_back_a_reload_and_a_link(reader, three):
    page = reader.open(three)
    reader.choose("C")
    reader.type_weight("Scenarios: 2", 60)
    reader.leave_out("Scenarios: 3")
    page.click("nav [href='#done']")
    last = approx({"A": 5.8, "B": 5.6, "C": 3.4})
    page.reload()
    reader.ready()
    assert reader.scores == last
    shared = page.url
    page.go_back()
    page.go_back()
    assert reader.scores == approx({"A": 6, "B": 5.4, "C": 3.6})
    reader.visit(shared + "&without=scenario:gone&weight=7@scenario:1")
    assert (reader.scores, page.text_content("#chosen h3")) == (last, "C")
    assert page.text_content("#unknown").endswith("Ignored: scenario:gone, 7@scenario:1")
    assert page.text_content("nav [aria-current]") == "What was done"
    assert page.locator("nav").bounding_box()["y"] == 0


def test_the_explorer_works_in_a_notebooks_frame(reader, two):
    notebook = reader.folder / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8>{two._repr_html_()}", "utf-8")
    reader.page.goto(notebook.as_uri())
    frame = reader.page.frame_locator("iframe")
    frame.locator("#explorer:not([aria-busy])").wait_for()
    frame.get_by_role("link", name="Explore").click()
    frame.get_by_label("Include Scenarios: 1").uncheck()
    assert frame.locator("#live-winner").text_content() == "First: B"


def test_ten_thousand_methods_can_be_searched_sorted_and_reweighed(reader):
    n = 10_000
    names = [f"modèle {index}" for index in range(n)]
    values = np.column_stack([np.arange(n), (n - np.arange(n)) / 2])
    page = reader.open(weighable(bench(values, methods=names), top=2))
    reader.press("Next")
    assert reader.methods[0] == "modèle 15"
    reader.press("Rank")
    assert reader.methods[0] == "modèle 9999"
    page.fill("#search", "876 MODELE")
    reader.press("Method")
    assert reader.methods[:3] == ["modèle 876", "modèle 1876", "modèle 2876"]
    page.select_option("#column", "scenario:2")
    page.locator("#live-ranking th").last.get_by_role("button").click()
    assert reader.ranking[0] == ("modèle 9876", 4969, 9877)
    reader.leave_out("Scenarios: 1")
    assert (reader.status, reader.ranking[0]) == ("First: modèle 9999", ("modèle 9876", 62, 124))
    reader.choose("modèle 9876")
    assert reader.rows("#results")[0][:3] == ["1", "9877", "9,876"]


def test_a_chosen_method_shows_its_measurements_and_ranges(reader):
    runs = [[[[1, 3]], [[4, 4]]], [[[5, 9]], [[NAN, NAN]]]]
    page = reader.open(rl.audit(bench(runs), missing="worst", resamples=20))
    reader.choose("B")
    # The standard error of 5 and 9 is 2.
    assert [row[-1] for row in reader.rows("#results")] == ["7.0 (2.0)", "failed"]
    assert "Any scenario weights" in page.text_content("#chosen .facts")


def test_two_methods_show_their_gaps_and_where_they_swap(reader, three):
    page = reader.open(three)
    reader.choose("A", "B")
    assert reader.rows("#gaps") == [
        ["1", "4.00", "", "1.000", "5.000"],
        ["2", "-3.00", "", "9.000", "6.000"],
        ["3", "2.00", "", "2.000", "4.000"],
    ]
    assert page.text_content("#tally") == "A is ahead in 2, level in 0 and behind in 1."
    # A leads by 4, -3 and 2. So 3 (1 - w) = 3 w for scenario 2, and 4 w = (1 - w) / 2 for 1.
    assert [row[:3] for row in reader.rows("#swaps")] == [
        ["scenario 2", "33.33%", "50%"],
        ["scenario 1", "33.33%", "11.11%"],
    ]
    page.locator("#swaps").get_by_role("button").last.click()
    assert {method: rank for method, _, rank in reader.ranking} == {"C": 1, "A": 2.5, "B": 2.5}


def test_the_swaps_are_the_engines_tipping_weights(reader):
    values = sample((2, 6, 3), step=0)
    values[1] += values[0].mean() - values[1].mean() + 0.05
    audit = weighable(bench(values, anchors={"*": (-3, 3)}))
    reader.open(audit, "#explore&method=A&method=B")
    tipping = {
        f"{noun} {row['label']}": approx(100 * row["weight"], abs=0.005)
        for noun in ("scenario", "metric")
        for row in getattr(audit.weights, noun).tipping.drop_nulls("weight").to_dicts()
    }
    assert len(tipping) >= 4
    assert {row[0]: float(row[2][:-1]) for row in reader.rows("#swaps")} == tipping


def test_the_page_shows_no_score_that_it_cannot_sum(reader):
    page = reader.open(weighable(bench([[1, 2, 9], [5, 4, 6]]), pool="median"))
    assert page.locator("[type=range]").count() == 0
    reader.leave_out("Scenarios: 1")
    assert "The page holds no result" in reader.status
    assert [row[:3] for row in reader.rows("#live-ranking")] == [["–", "A", "–"], ["–", "B", "–"]]


@pytest.fixture(scope="module")
def tiered():
    """A and B take turns to win. Both always beat C, which always beats D."""
    steps = np.array([[0, 1] * 4, [1.1, 0] * 4, [5] * 8, [9] * 8])
    return bench(10 + steps + sample((4, 8), step=0) / 100)


def test_tiers_and_the_diagram_show_the_pairs_that_survive(reader, tiered):
    page = reader.open(rl.audit(tiered, resamples=20))
    assert [row[0] for row in reader.rows("#leaders")] == ["1", "", "2", "3"]
    assert ["".join(row[-3:]) for row in reader.rows("#order")] == ["·●●", "2●●", "3●", "D4"]
    reader.choose("C")
    assert page.locator("#standing li").all_text_contents() == [
        "A beats C under every check.",
        "Among the leaders, it beats D under every check.",
        "It loses to A, B under every check.",
    ]
    reader.choose("B")
    assert page.text_content("#standing") == "B beats C under every check."


def test_a_claims_subject_is_shown_far_down_the_board(reader):
    values = np.arange(25)[:, None] + np.array([[0, 0.1]])
    values[22] = 20.5, 23.6
    page = reader.open(weighable(bench(values), claim="W", beats="V"))
    assert [row[0] for row in reader.rows("#leaders")] == ["1", "2", "3", "22", "23"]
    assert (reader.status, page.text_content("#where h2")) == (
        "First: A. Rank of W: 23",
        "Where does W lose?",
    )
    reader.press("Apply the scenario weights at which V is level with W")
    assert reader.status == "First: A. Rank of W: 22.5"


@pytest.mark.parametrize("stored_by_0_2", [False, True])
def test_a_range_of_a_trait_is_named_without_an_equals_sign(reader, stored_by_0_2):
    traits = {"p": [str(p) for p in range(1, 13)], "kind": [*"xy" * 6]}
    audit = weighable(bench([[1] * 6 + [9] * 6, [5] * 6 + [6] * 6], traits=traits))
    if stored_by_0_2:
        stored = audit.to_dict()
        for trait in stored["sliders"]["traits"]:
            del trait["ranges"]
        (reader.folder / "a.json").write_text(json.dumps(stored))
        audit = rl.Audit.load(reader.folder / "a.json")
    page = reader.open(audit, "#explore&method=A&method=B")
    assert {"p ≤ 6", "p > 6"} <= {row[0] for row in reader.rows("#swaps")}
    reader.type_weight("By p: ≤ 6", 20)
    reader.type_weight("By kind: x", 30)
    departures = page.text_content("#departures")
    assert "Weight of p ≤ 6: 20%" in departures
    assert "Weight of kind = x: 30%" in departures
